"""How much data is accepted. A host sets each limit through an environment variable."""

from collections.abc import Callable
from dataclasses import dataclass

from logitlab.errors import DataError
from logitlab.limits import jobs, memory
from logitlab.limits.host import host_number
from logitlab.text.message import Message, say


@dataclass(frozen=True)
class Limit:
    """A size limit, and the environment variable that overrides its default."""

    variable: str
    default: int | Callable[[], int]

    @property
    def value(self) -> int:
        return host_number(
            self.variable, self.default() if callable(self.default) else self.default
        )

    def check(self, amount: float, refusal: Callable[[int], Message]) -> None:
        """Raises `DataError` if the amount is over the limit, worded by `refusal(limit)`."""
        if amount > self.value:
            raise DataError(refusal(self.value))


def _readable_megabytes() -> int:
    """Returns the largest file that an idle server has the memory to read, from 1 to 100 MB."""
    room = memory.FOR_UPLOADS * memory.budget() - IDLE_BYTES
    return min(max(int(room / READING_BYTES_PER_BYTE / 1e6), 1), 100)


MEGABYTES = Limit("LOGITLAB_MAX_MB", _readable_megabytes)
ROWS = Limit("LOGITLAB_MAX_ROWS", 1_000_000)
COLUMNS = Limit("LOGITLAB_MAX_COLUMNS", 1_000)
TERMS = Limit("LOGITLAB_MAX_FEATURES", 2_000)
CLASSES = Limit("LOGITLAB_MAX_CLASSES", 50)
MILLION_VALUES = Limit("LOGITLAB_MAX_MILLION_VALUES", 100)
TREES = Limit("LOGITLAB_MAX_TREES", 20_000)  # this and the next two limit a trained model
NODES = Limit("LOGITLAB_MAX_NODES", 2_000_000)
DEPTH = Limit("LOGITLAB_MAX_DEPTH", 100)
READING_BYTES_PER_BYTE = 10
IDLE_BYTES = 500e6  # a server that has compiled its kernels, with room for a few visitors
SHEET_ROWS = 2**20  # Excel may write them all, however few are filled


def check_file_size(size: int) -> None:
    """Refuses a file that is too large, and claims the memory to read one that is not."""
    MEGABYTES.check(
        size / 1e6,
        lambda limit: say("This file is larger than the limit of {limit:,} MB.", limit=limit),
    )
    jobs.claim_memory_up_to(READING_BYTES_PER_BYTE * size)


def check_model_columns(columns: int) -> None:
    TERMS.check(
        columns,
        lambda limit: say("This model has more than the limit of {limit:,} columns.", limit=limit),
    )


def check_file_rows(rows: int) -> None:
    ROWS.check(
        rows, lambda limit: say("This file has more than the limit of {limit:,} rows.", limit=limit)
    )


def check_file_lines(lines: int) -> None:
    """Refuses too many lines, empty ones included.

    It allows an empty line after each row, and a whole sheet of them besides.
    """
    if lines > 2 * ROWS.value + SHEET_ROWS:
        raise DataError(
            say(
                "Most of this file's first {count:,} lines are empty or hold no data; delete those"
                " lines.",
                count=lines,
            )
        )


def check_file_columns(columns: int) -> None:
    COLUMNS.check(
        columns,
        lambda limit: say("This file has more than the limit of {limit:,} columns.", limit=limit),
    )


def check_unpacked_size(size: int) -> None:
    """Like `check_file_size`, for the content of a compressed file."""
    MEGABYTES.check(
        size / 1e6,
        lambda limit: say(
            "Unpacked, this file is larger than the limit of {limit:,} MB.", limit=limit
        ),
    )
    jobs.claim_memory_up_to(READING_BYTES_PER_BYTE * size)


def check_spelt_out(size: int) -> None:
    """Refuses a workbook whose shared strings are too large once every cell has its own copy."""
    MEGABYTES.check(
        size / 1e6,
        lambda limit: say(
            "Written out in every cell, this workbook's text would be {size:,.0f} MB, more than the"
            " limit of {limit:,} MB; delete the columns of long text.",
            size=size / 1e6,
            limit=limit,
        ),
    )
