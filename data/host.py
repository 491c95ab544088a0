"""The host's settings, which are environment variables."""

import os

from data.errors import DataError
from text.message import say


def host_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip()
    if text and not text.isdecimal():
        raise DataError(
            say("The host's setting {variable} must be a whole number.", variable=variable)
        )
    return int(text) if text else default
