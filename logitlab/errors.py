"""The errors that users see."""

from logitlab.text.message import Message


class DataError(ValueError):
    """Something the user can put right, said in one plain sentence."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class StoppedError(DataError):
    """The host lacked the time or the memory for some work. That says nothing about the data."""
