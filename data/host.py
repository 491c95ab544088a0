"""The host's settings, which are environment variables."""

import os
from collections.abc import Iterator

from data.errors import DataError
from text.message import Message, say

PREFIX, STORE = "LOGITLAB_", "LOGITLAB_STORE"  # all but the store are numbers


def host_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip()
    if text and not text.isdecimal():
        raise DataError(
            say("The host's setting {variable} must be a whole number.", variable=variable)
        )
    return int(text) if text else default


def mistakes() -> Iterator[Message]:
    for variable in os.environ:
        try:
            if variable.startswith(PREFIX) and variable != STORE:
                host_number(variable, 0)
        except DataError as error:
            yield error.message
