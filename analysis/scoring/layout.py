"""What a study's file says about how a new one is to be read."""

from analysis import settings as S
from analysis.cache import cached
from analysis.study import Study
from data.matching import Known, Layout, holds_marks
from data.missing_codes import split_code
from data.shaping import names_in
from data.table import Table


def layout_of(study: Study) -> Layout:
    return _layout(study.table, study.settings.names(S.MISSING_CODES), study.whole.target)


@cached
def _layout(table: Table, missing: tuple[str, ...], target: str) -> Layout:
    codes = [split_code(table.columns, text) for text in missing]
    shows_mark = any(map(holds_marks, table.columns.values()))
    headless = table.placement if table.dialect.header_row == 0 else None
    columns = {
        name: Known(
            in_file=in_file,
            codes=tuple(code for column, code in codes if column in (None, name)),
            mark=table.columns[name].mark if shows_mark else None,
            position=headless.columns[name] if headless else None,
        )
        for in_file, name in names_in(table).items()
    }
    return Layout(
        key=f"{table.key} {target!r}",
        columns=columns,
        dialect=table.dialect,
        width=headless.width if headless else None,
        target_position=columns[target].position if target else None,
    )


def own_features(study: Study) -> tuple[str, ...]:
    """Those that come from the file, unlike noise columns."""
    noise = study.noise_features
    return tuple(name for name in study.data.feature_names if name not in noise)
