"""A new file's bytes → a Table. The model's columns settle what the file alone leaves open."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from logitlab.errors import DataError
from logitlab.features.scoring.matching import ColumnLayout, Layout, find_columns, holds_marks, holds_zero_or_one
from logitlab.kit import settings as S
from logitlab.kit.files import File, dialect_of
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import AnyStudy
from logitlab.limits.cache import cached
from logitlab.preparing.feature import Feature
from logitlab.preparing.shaping import names_in, split_code
from logitlab.reading.file import read_table
from logitlab.reading.header import ExpectedHeader
from logitlab.reading.rows import SheetError
from logitlab.reading.table import Dialect, Table

SMALL_BYTES = 200_000  # a larger file says enough about itself, and is slow to read again
LIKELY_ENCODINGS = ("cp949", "cp1252")


def layout_of(study: AnyStudy) -> Layout:
    return _layout(study.table, study.settings.names(S.MISSING_CODES), study.target)


@cached
def _layout(table: Table, missing: tuple[str, ...], target: str) -> Layout:
    codes = [split_code(table.columns, text) for text in missing]
    shows_mark = any(map(holds_marks, table.columns.values()))
    headless = table.placement if table.dialect.header_row == 0 else None
    columns = {
        name: ColumnLayout(
            in_file=in_file,
            codes=tuple(code for column, code in codes if column in (None, name)),
            mark=table.columns[name].mark if shows_mark else None,
            position=headless.columns[name] if headless else None,
            is_zero_or_one=holds_zero_or_one(table.columns[name]),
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


def own_features(study: AnyStudy) -> tuple[str, ...]:
    """The names of the model's features that come from the file, unlike noise columns."""
    noise = study.noise_features
    return tuple(name for name in study.data.feature_names if name not in noise)


def table_to_score(study: AnyStudy, file: File, reading: Settings | None = None) -> Table:
    """The file as a Table, even if it is one row or column. `reading` overrides the guesses."""
    own = own_features(study)
    features = tuple(feature for feature in study.data.features if feature.name in own)
    return read_for(file, dialect_of(reading or Settings({})), layout_of(study), features)


def new_table(study: AnyStudy) -> Table:
    """The Table of the file that the study's visitor is scoring."""
    assert study.new_file
    sheet = Settings({S.SHEET.key: study.new_file.sheet})
    return table_to_score(study, study.new_file.file, sheet)


@cached
def read_for(file: File, wanted: Dialect, layout: Layout, features: Sequence[Feature]) -> Table:
    """The file, read in the first way that fits the model, or else in the nearest way."""
    first = layout.dialect
    expected = ExpectedHeader(
        names=tuple(layout.columns[feature.name].in_file for feature in features),
        header_rows=1 if first.header_rows is None else first.header_rows,
    )

    def attempt(dialect: Dialect) -> Table | DataError:
        try:
            return read_table(file.content, dialect, expected)
        except DataError as error:
            return error

    def misfit(found: Table | DataError) -> tuple[int, int]:
        if isinstance(found, DataError):
            return len(features) + 1, 0
        return _misfit(found, layout, features, by_levels=not _is_unicode(found) and is_small)

    is_small, best = len(file.content) <= SMALL_BYTES, attempt(wanted)
    others = [*_other_sheets(best, wanted)]
    if is_small:
        others += _other_ways(best, wanted, first, len(features))
    for dialect in dict.fromkeys(others):
        if misfit(best) == (0, 0):
            break
        best = min(best, attempt(dialect), key=misfit)
    if isinstance(best, DataError):
        raise best
    return best


def _other_sheets(found: Table | DataError, wanted: Dialect) -> Iterator[Dialect]:
    if wanted.sheet is None and isinstance(found, Table | SheetError):
        yield from (replace(wanted, sheet=sheet) for sheet in found.sheets)


def _other_ways(
    found: Table | DataError, wanted: Dialect, first: Dialect, columns: int
) -> Iterator[Dialect]:
    if wanted.encoding is None and not (isinstance(found, Table) and _is_unicode(found)):
        yield from (replace(wanted, encoding=each) for each in (first.encoding, *LIKELY_ENCODINGS))
    if wanted.separator is None:
        yield replace(wanted, separator=first.separator)
        if columns == 1:
            yield replace(wanted, separator="tab")  # so that no comma or space parts a lone column
    if wanted.header_row is None and wanted.header_rows is None and (first.header_rows or 0) > 1:
        yield replace(wanted, header_row=first.header_row, header_rows=first.header_rows)


def _is_unicode(table: Table) -> bool:
    return not table.encoding_note


def _misfit(
    table: Table, layout: Layout, features: Sequence[Feature], *, by_levels: bool
) -> tuple[int, int]:
    """How many columns it lacks, and how many cells hold a level that the model lacks."""
    try:
        found = find_columns(table, layout, (feature.name for feature in features))
    except DataError:
        return len(features), 0
    categories = [each for each in features if by_levels and each.levels and each.name in found]
    unseen = sum(int((each.read(found[each.name]) == each.unseen).sum()) for each in categories)
    return len(features) - len(found), unseen
