"""Refusing, or asking before, work that would take minutes; and ending it if it overruns."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from core import progress
from logitlab.errors import DataError, StoppedError
from logitlab.limits import memory
from logitlab.limits.host import host_number
from logitlab.text.message import Message, say

UNASKED_SECONDS = 45.0
LOOK_SECONDS = 1.0

_agreed: ContextVar[float] = ContextVar("agreed", default=float("inf"))


class LongWorkError(DataError):
    def __init__(self, message: Message, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


@contextmanager
def asking_beyond(seconds: float) -> Iterator[None]:
    token = _agreed.set(seconds)
    try:
        yield
    finally:
        _agreed.reset(token)


def longest_minutes() -> int:
    return host_number("LOGITLAB_MAX_MINUTES", 15)


@contextmanager
def on_the_clock() -> Iterator[None]:
    """Estimates can be far out, so work is also ended when it passes the host's limits.

    A clock that is already running goes on.
    """
    start = looked = time.monotonic()

    def guard() -> None:
        nonlocal looked
        now = time.monotonic()
        if now < looked + LOOK_SECONDS:
            return
        looked = now
        if now > start + 60 * (limit := longest_minutes()):
            raise StoppedError(
                say(
                    "The work was stopped at this host's limit of {limit} min; use fewer features"
                    " or a smaller model.",
                    limit=limit,
                )
            )
        if not memory.is_within(1):
            raise StoppedError(memory.RAN_OUT)

    with progress.guarded(guard):
        yield


def check(seconds: float, work: Message, advice: Message) -> None:
    """`work` names the work, and `advice` is a clause that says how to lessen it."""
    limit = longest_minutes()
    values = {"work": work, "minutes": max(1, round(seconds / 60)), "advice": advice}
    if seconds > 60 * limit:
        raise DataError(
            say(
                "{work} would take roughly {minutes:,} min, more than the limit of {limit};"
                " {advice}.",
                limit=limit,
                **values,
            )
        )
    if seconds > _agreed.get():
        raise LongWorkError(
            say("{work} would take roughly {minutes:,} min; {advice}, or run it anyway.", **values),
            seconds,
        )
