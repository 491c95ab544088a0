"""How much data is accepted. A host sets each limit through an environment variable."""

import os
from dataclasses import dataclass

from data.errors import DataError


def host_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip()
    if text and not text.isdecimal():
        raise DataError(f"The host's setting {variable} must be a whole number.")
    return int(text) if text else default


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        return host_number(self.variable, self.default)

    def check(self, amount: float, subject: str, advice: str = "") -> None:
        if amount > self.value:
            ending = f"; {advice}." if advice else "."
            raise DataError(f"{subject} more than the limit of {self.value:,} {self.unit}{ending}")


MEGABYTES = Limit("LOGITLAB_MAX_MB", 100, "MB")
ROWS = Limit("LOGITLAB_MAX_ROWS", 1_000_000, "rows")
COLUMNS = Limit("LOGITLAB_MAX_COLUMNS", 1_000, "columns")
ENCODED_FEATURES = Limit("LOGITLAB_MAX_FEATURES", 2_000, "encoded features")
CLASSES = Limit("LOGITLAB_MAX_CLASSES", 50, "classes")
MILLION_VALUES = Limit("LOGITLAB_MAX_MILLION_VALUES", 100, "million values")


def check_file_size(size: int) -> None:
    MEGABYTES.check(size / 1e6, "This file is")
