"""The kinds of setting. Each reads and writes itself as text, for links and the command line."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from logitlab.preparing.conditions import column_of_condition
from logitlab.reading.decoding import is_text_codec
from logitlab.text.lists import joined
from logitlab.text.message import Message, Phrase, say, with_minus

T = TypeVar("T")
N = TypeVar("N", bound=float | None)
LONGEST_TEXT = 2000
HUGE = 1e39


class UnreadableError(ValueError):
    def __init__(self, expected: Message) -> None:
        super().__init__(expected)
        self.expected = expected  # what the value must be


class Refers(Enum):
    """What a setting's text names in the data, so that renames and links can allow for it."""

    COLUMN = auto()
    COLUMN_VALUE = auto()  # COLUMN=VALUE
    TERM = auto()  # COLUMN, or COLUMN=LEVEL
    COLUMN_PAIR = auto()  # A*B
    CONDITION = auto()  # COLUMN>=VALUE, or another comparison
    CLASS = auto()


@dataclass(frozen=True, eq=False)
class Setting(ABC, Generic[T]):
    """One choice that the user can make. This declaration is all that the app knows of it."""

    key: str  # also the widget's key, the link's parameter and the command's flag
    _: KW_ONLY
    label: Message
    default: T
    help: Message
    on_samples: Mapping[str, T] = field(default_factory=dict)  # by sample: its starting value
    refers: Refers | None = None
    reset_by: "SomeSettings" = ()  # a change to any of these returns it to its default
    per_target: bool = False  # whether each target keeps a value of its own
    needs: "Setting[Any] | None" = None  # it has no effect while that setting is 0
    two_classes_only: bool = False
    when_set: Message | None = None  # how “Also in force” names it, in place of label and value

    def parse(self, texts: Sequence[str]) -> T:
        if len(texts) != 1:
            raise UnreadableError(say("given once"))
        return self.default if texts[0] == "" else self._read(texts[0])

    def format(self, value: T) -> list[str]:
        return ["" if value is None else str(value)]

    def describe(self, value: T) -> Phrase:
        return ", ".join(self.format(value))

    def value_of(self, texts: Iterable[str]) -> Any:
        """The value that `Settings.texts` would give these texts for."""
        return next(iter(texts), None)

    def column_in(self, text: str, columns: Collection[str]) -> str | None:
        """The column that a value names. The longest wins, since a name may hold an equals sign."""
        if self.refers in (Refers.COLUMN, Refers.TERM) and text in columns:
            return text
        if self.refers is Refers.CONDITION:
            name = column_of_condition(text, columns)
            return name if name in columns else None
        if self.refers not in (Refers.COLUMN_VALUE, Refers.TERM):
            return None
        starts = (text[:place] for place in reversed(range(len(text))) if text[place] == "=")
        return next((name for name in starts if name in columns), None)

    @abstractmethod
    def _read(self, text: str) -> T: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Setting[N]):
    """A number, whole if `step` is an int. A slider offers any `stops`; a link may lie between."""

    low: float
    high: float
    step: float
    stops: tuple[float, ...] = ()

    def _read(self, text: str) -> Any:
        whole = isinstance(self.step, int)
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not self.low <= value <= self.high or (whole and not value.is_integer()):
            ends = {"low": self.low, "high": self.high}
            if whole:
                raise UnreadableError(
                    say("a whole number from {low:,.10g} to {high:,.10g}", **ends)
                )
            raise UnreadableError(say("a number from {low:,.10g} to {high:,.10g}", **ends))
        return int(value) if whole else value

    def format(self, value: N) -> list[str]:
        return ["" if value is None else str(value).removesuffix(".0")]

    def describe(self, value: N) -> Phrase:
        return with_minus(*self.format(value))


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Setting[str]):
    options: Mapping[str, Phrase] = field(default_factory=dict)  # value → label
    side_by_side: bool = False  # instead of in a menu

    def _read(self, text: str) -> str:
        if text not in self.options:
            raise UnreadableError(say("one of {options}", options=joined(self.options, 15)))
        return text

    def describe(self, value: str) -> Phrase:
        return self.options[value]


class Flag(Setting[bool]):
    def _read(self, text: str) -> bool:
        if text.lower() not in ("0", "1", "false", "true", "no", "yes"):
            raise UnreadableError(say("0 or 1"))
        return text.lower() in ("1", "true", "yes")

    def format(self, value: bool) -> list[str]:
        return [str(int(value))]

    def describe(self, value: bool) -> Phrase:
        return say("on") if value else say("off")


class Text(Setting[str | None]):
    """Free text. It usually names something in the data, and is checked once that is there."""

    def _read(self, text: str) -> str:
        if len(text) > LONGEST_TEXT:
            raise UnreadableError(say("at most {most:,} characters long", most=LONGEST_TEXT))
        return text


class Codec(Setting[str]):
    """Any of Python's text encodings, by any of its names."""

    def _read(self, text: str) -> str:
        if text != self.default and not is_text_codec(text):
            raise UnreadableError(say("the name of an encoding, such as utf-8, cp949 or cp1250"))
        return text


class Names(Setting[tuple[str, ...] | None]):
    """A list of texts. A link repeats the parameter for each, so they need no quoting."""

    def parse(self, texts: Sequence[str]) -> tuple[str, ...] | None:
        return tuple(dict.fromkeys(n for text in texts for n in self._read(text))) or self.default

    def _read(self, text: str) -> tuple[str, ...]:
        return (text,) if text else ()

    def format(self, value: tuple[str, ...] | None) -> list[str]:
        return list(value or [""])

    def value_of(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(texts)


class Assignments(Names):
    """Other settings' values, each as KEY=VALUE. A list repeats its key."""

    def _read(self, text: str) -> tuple[str, ...]:
        if text and "=" not in text:
            raise UnreadableError(say("SETTING=VALUE"))
        return super()._read(text)

    def entries(self, values: "Changes") -> tuple[str, ...]:
        return tuple(f"{s.key}={text}" for s, value in values.items() for text in s.format(value))

    def by_key(self, settings: "Settings") -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, _, text in (entry.partition("=") for entry in settings.names(self)):
            found.setdefault(key, []).append(text)
        return found


SomeSettings = tuple[Setting[Any], ...]
Changes = Mapping[Setting[Any], Any]


@dataclass(frozen=True)
class Settings:
    """Values by key. Whatever is absent has its default."""

    values: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = self.values.get(setting.key, setting.default)
        return value

    def names(self, setting: Names) -> tuple[str, ...]:
        return self[setting] or ()

    def texts(self, setting: Setting[Any]) -> tuple[str, ...]:
        """The value of a `Text` or of `Names`, as a tuple."""
        value = self[setting]
        return (value,) if isinstance(value, str) else value or ()

    def overridden(self, settings: Sequence[Setting[Any]]) -> list[Setting[Any]]:
        return [each for each in settings if self[each] != each.default]

    def changed(self, changes: Changes) -> "Settings":
        return Settings({**self.values, **{s.key: value for s, value in changes.items()}})


def decades(first: int, last: int) -> tuple[float, ...]:
    """Ten round values in each power of ten, from 10**first to 10**last."""
    digits = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
    return (*(float(f"{d}e{power}") for power in range(first, last) for d in digits), 10.0**last)
