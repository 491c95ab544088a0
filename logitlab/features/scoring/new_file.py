"""A new file's bytes → a Table. Of several ways to read it, one with the model's columns wins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from logitlab.errors import DataError
from logitlab.features.scoring.matching import (
    ColumnLayout,
    Layout,
    find_columns,
    holds_marks,
    holds_zero_or_one,
)
from logitlab.features.scoring.scales import Scale, with_factors
from logitlab.kit import settings as S
from logitlab.kit.files import File, dialect_of
from logitlab.kit.setting_types import Changes, Settings
from logitlab.kit.study import AnyStudy
from logitlab.limits.cache import cached
from logitlab.preparing.feature import Feature
from logitlab.preparing.filtering import conditions_of
from logitlab.preparing.labelling import LabelledColumn
from logitlab.preparing.shaping import file_column, names_in, split_code
from logitlab.reading.file import read_table
from logitlab.reading.header import ExpectedHeader
from logitlab.reading.rows import SheetError
from logitlab.reading.table import Dialect, Table

SMALL_BYTES = 200_000  # a larger file says enough about itself, and is slow to read again
LIKELY_ENCODINGS = ("cp949", "cp1252")


def layout_of(study: AnyStudy) -> Layout:
    codes, features = study.settings.names(S.MISSING_CODES), study.whole.features
    if study.trained:
        codes = tuple(each for each in codes if each not in study.trained.own_codes)
    return _layout(study.table, codes, study.target, features)


@cached
def _layout(
    table: Table, missing: tuple[str, ...], target: str, features: tuple[Feature, ...]
) -> Layout:
    numbers = [each.name for each in features if not (each.levels or each.is_date)]
    dates = [each.name for each in features if each.is_date]
    dates += [source for each in features if (source := file_column(table, each.name)) != each.name]
    codes = [split_code(table.columns, text) for text in missing]
    dates += [each.column for each in conditions_of(table).values() if each.feature.is_date]
    shows_mark = any(map(holds_marks, table.columns.values()))
    headless = table.placement if table.dialect.header_row == 0 else None
    columns = {
        name: ColumnLayout(
            in_file=in_file,
            codes=tuple(code for column, code in codes if column in (None, name)),
            mark=column.mark if shows_mark else None,
            position=headless.columns[name] if headless else None,
            is_zero_or_one=holds_zero_or_one(table.columns[name]),
            scale=Scale.of(column.numbers) if name in numbers else None,
            date_order=(column.date_order or column.dates.shown_order) if name in dates else None,
            labels=column.pairs
            if isinstance(column, LabelledColumn) and name not in numbers
            else (),
        )
        for in_file, name in names_in(table).items()
        for column in [table.columns[name]]
    }
    return Layout(
        key=f"{table.key} {target!r} {numbers!r} {dates!r}",
        columns=columns,
        dialect=table.dialect,
        width=headless.width if headless else None,
        target_position=columns[target].position if target else None,
    )


def own_features(study: AnyStudy) -> tuple[str, ...]:
    """The names of the file's columns that the model's features are read from."""
    names = (name for name in study.data.feature_names if name not in study.noise_features)
    return tuple(dict.fromkeys(file_column(study.table, name) for name in names))


def table_to_score(study: AnyStudy, file: File, reading: Settings | None = None) -> Table:
    """The file as a Table, even if it is one row or column. `reading` overrides the guesses."""
    known, reading = {each.name: each for each in study.data.features}, reading or Settings({})
    features = tuple(known.get(name, Feature(name)) for name in own_features(study))
    return read_for(file, dialect_of(reading), layout_of(study), features)


def new_table(study: AnyStudy) -> Table:
    """The Table of the file that the study's visitor is scoring."""
    new = study.new_file
    assert new
    answers: Changes = {S.SHEET: new.sheet, S.DATE_ORDER: new.date_order}
    return with_factors(table_to_score(study, new.file, Settings().changed(answers)), new.factors)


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
