"""Where in a file the table lies."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from data.errors import DataError
from text.lists import quoted
from text.message import Message, say, sentences


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The format once unpacked, and the sheet: `Dialect.sheet` may name an archive's file."""

    format: Literal["text", "workbook", "parquet"] = "text"
    sheet: str | None = None


class SheetError(DataError):
    """One sheet, or one file of an archive, was refused. Another may do."""

    def __init__(self, message: Message, sheet: str, sheets: tuple[str, ...]) -> None:
        super().__init__(message)
        self.sheet, self.sheets = sheet, sheets


@contextmanager
def one_among(sheet: str, sheets: tuple[str, ...]) -> Iterator[None]:
    """A refusal says that there are others to choose from."""
    try:
        yield
    except DataError as error:
        if sheets == (sheet,):
            raise
        advice = say("Another sheet can be chosen in place of {sheet}.", sheet=quoted(sheet))
        is_advised = isinstance(error, SheetError) or sheet not in sheets
        message = error.message if is_advised else sentences(error.message, advice)
        raise SheetError(message, sheet, sheets) from None
