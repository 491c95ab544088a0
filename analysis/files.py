"""A file's bytes and the reading settings → a Table."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from analysis import settings as S
from analysis.cache import cached
from analysis.settings.kinds import Settings
from data.reading.file import read_table
from data.samples import SAMPLES, sample_csv
from data.table import Dialect, Table


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True)
class NewFile:
    """Rows to score. It is no setting, so neither it nor its sheet's name can enter a link."""

    file: File
    sheet: str | None = None


def sample_file(settings: Settings) -> File:
    name = settings[S.DATA]
    recipe = (settings[S.SIZE], settings[S.NOISE], settings[S.SEED]) if SAMPLES[name].points else ()
    return _sample_file(name, *recipe)


@cached
def _sample_file(name: str, *recipe: Any) -> File:
    return File(f"{name}.csv", sample_csv(name, *recipe))


def table_of(file: File, settings: Settings) -> Table:
    encoding, separator, decimal = (
        None if settings[each] == "auto" else settings[each]
        for each in (S.ENCODING, S.SEPARATOR, S.DECIMAL)
    )
    wanted = Dialect(
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header_row=settings[S.HEADER_ROW],
        header_rows=settings[S.HEADER_ROWS],
        sheet=settings[S.SHEET],
    )
    return _read(file, wanted)


@cached
def _read(file: File, dialect: Dialect) -> Table:
    return read_table(file.content, dialect)
