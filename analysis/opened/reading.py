"""A file's bytes → a Table, when all that is known of its columns is what a model calls them."""

import re
from dataclasses import replace

from analysis.cache import cached
from analysis.files import File
from analysis.scoring.reading import LIKELY_ENCODINGS, SMALL_BYTES, dialect_of
from analysis.settings.kinds import Settings
from analysis.shaping import shaped
from data.errors import DataError
from data.reading.awaited import Awaited
from data.reading.file import read_table
from data.table import Dialect, Table
from data.trained.model import Trained
from data.trained.schema import schema_with


def table_for(trained: Trained, file: File, settings: Settings) -> Table:
    """As `table_of`, but also right for a row or two, which say little of how they are written."""
    wanted = dialect_of(settings)
    prefixes = (name[: cut.start()] for name in trained.names for cut in re.finditer("[_=]", name))
    awaited = Awaited(names=(*trained.names, *prefixes), header_rows=1)
    try:
        first = _read(file, wanted, awaited)
    except DataError as error:
        wanted = _for_lone_column(trained, file, wanted, awaited, error)
        first = _read(file, wanted, awaited)
    others: list[Dialect] = []
    if wanted.encoding is None and first.encoding_note and len(file.content) <= SMALL_BYTES:
        others = [replace(wanted, encoding=each) for each in LIKELY_ENCODINGS]

    def misfit(dialect: Dialect) -> float:
        """Labels that are misread are added to the model's own levels."""
        try:
            table = shaped(_read(file, dialect, awaited), settings)
            return sum(len(each.levels) for each in schema_with(trained, table).features)
        except DataError:
            return float("inf")

    best = min([wanted, *others], key=misfit) if others else wanted
    return _read(file, best, awaited)


@cached
def _read(file: File, dialect: Dialect, awaited: Awaited) -> Table:
    return read_table(file.content, dialect, awaited)


def _for_lone_column(
    trained: Trained, file: File, wanted: Dialect, awaited: Awaited, refusal: DataError
) -> Dialect:
    """A file with no separator is refused, unless its one column is all that the model needs."""
    lone = replace(wanted, separator=wanted.separator or "tab")
    try:
        schema_with(trained, _read(file, lone, awaited))
    except DataError:
        raise refusal from None
    return lone
