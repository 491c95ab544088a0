"""The error that users see."""

from text.message import Message


class DataError(ValueError):
    """Something the user can put right, said in one plain sentence."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
