"""The error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from logitlab.text.message import Message


class DataError(ValueError):
    """Something the user can put right, said in one plain sentence."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class StoppedError(DataError):
    """The host lacked the time or the memory. That says nothing about the data."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        for stops in _noting.get():
            stops.append(message)


_noting: ContextVar[tuple[list[Message], ...]] = ContextVar("noting", default=())


@contextmanager
def failing_if_stopped() -> Iterator[None]:
    """Even if the stop was caught inside: what is found by going round it must not be kept."""
    stops: list[Message] = []
    token = _noting.set((*_noting.get(), stops))
    try:
        yield
    except DataError:
        if not stops:
            raise
    finally:
        _noting.reset(token)
    if stops:
        raise StoppedError(stops[0])
