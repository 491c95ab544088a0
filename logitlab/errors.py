"""The errors that users see."""

from logitlab.text.message import Message


class DataError(ValueError):
    """Something the user can put right, said in one plain sentence."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class AmbiguityError(DataError):
    """A column can be read in several ways, and a setting has to say which."""

    def __init__(self, message: Message, key: str, answers: dict[str, Message]) -> None:
        super().__init__(message)
        self.key = key  # the setting's
        self.answers = answers  # each of its values that settles it, with what it means


class StoppedError(DataError):
    """The host lacked the time or the memory for some work. That says nothing about the data."""
