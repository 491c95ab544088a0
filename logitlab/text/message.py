"""Messages: sentences kept as a template and values, and translated only when they are drawn."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import lru_cache
from gettext import NullTranslations
from numbers import Real
from string import Formatter
from typing import Any

ENGLISH, SOURCE_LANGUAGE = NullTranslations(), "en"
MINUS = "\N{MINUS SIGN}"


@dataclass(frozen=True)
class _Locale:
    """How messages are turned into text."""

    language: NullTranslations = ENGLISH
    minus: str = MINUS


_DEFAULT = _Locale()
_locale: ContextVar[_Locale] = ContextVar("locale", default=_DEFAULT)


@dataclass(frozen=True)
class Message:
    """A template and its values. Its text is not markup, so whatever draws it must escape it."""

    template: str
    values: tuple[tuple[str, object], ...] = ()
    plural: str = ""  # the template for a `count` other than one
    in_catalogue: bool = True
    is_figure: bool = False  # it stands for a number, so a table sets it as one
    sense: str = ""  # which of the template's meanings, for gettext's context

    def __str__(self) -> str:
        return "".join(f"{literal}{value}" for literal, value in self.pieces())

    def pieces(self) -> Iterator[tuple[str, "Phrase"]]:
        """Yields each literal stretch of the translated template, and the value that follows it."""
        values, template, language = dict(self.values), self.template, _locale.get().language
        if self.plural and isinstance(count := values["count"], int):
            template = language.ngettext(template, self.plural, count)
        elif self.sense:
            template = language.pgettext(self.sense, template)
        elif self.in_catalogue:
            template = language.gettext(template)
        for literal, name, spec in _parsed(template):
            yield literal, _written(values[name], spec) if name else ""

    def __bool__(self) -> bool:
        return bool(self.template)


Phrase = Message | str  # a str is the user's own text, a number or a symbol


@lru_cache(maxsize=4096)
def _parsed(template: str) -> list[tuple[str, str | None, str]]:
    return [(literal, name, spec or "") for literal, name, spec, _ in Formatter().parse(template)]


def _written(value: object, spec: str) -> Phrase:
    if isinstance(value, Message | str):
        return value
    text = format(value, spec)
    return with_minus(text) if isinstance(value, Real) else text


def with_minus(figure: str) -> str:
    """Replaces Python's hyphen with a minus sign, in a number that is shown and never parsed."""
    return figure.replace("-", _locale.get().minus)


def say(template: str, /, **values: object) -> Message:
    """Returns a translatable message. The template must be a literal, so that Babel finds it."""
    return Message(template, tuple(values.items()))


def say_count(singular: str, plural: str, count: int, /, **values: object) -> Message:
    """Returns a message with a singular and a plural form. Both can use `{count}`."""
    return Message(singular, (("count", int(count)), *values.items()), plural)


def say_as(sense: str, template: str, /) -> Message:
    """Returns a message for one `sense` of a word whose other senses translate differently."""
    return Message(template, sense=sense)


def verbatim(template: str, /, **values: object) -> Message:
    """Returns a message whose template is not translated, though its values may be."""
    return Message(template, tuple(values.items()), in_catalogue=False)


def as_figure(message: Message, **unshown: float) -> Message:
    """Marks a message as standing for a number, so that a table aligns it as one.

    A DataFrame gets its `value`, and an interval's `low` and `high`: from the message's own
    values of those names, or from `unshown`.
    """
    return replace(message, values=(*unshown.items(), *message.values), is_figure=True)


def strung(separator: str, parts: Iterable[Phrase]) -> Message:
    """Returns the parts joined by `separator`, without the empty ones."""
    values = {f"part{place}": part for place, part in enumerate(parts) if part}
    return verbatim(separator.join(f"{{{name}}}" for name in values), **values)


def sentences(*parts: Message) -> Message:
    return strung(" ", parts)


NOTHING = sentences()


@contextmanager
def _localised(**changes: Any) -> Iterator[None]:
    token = _locale.set(replace(_locale.get(), **changes))
    try:
        yield
    finally:
        _locale.reset(token)


@contextmanager
def speaking(language: NullTranslations) -> Iterator[None]:
    """Draws messages in a language, inside a block or a decorated function."""
    with _localised(language=language):
        yield


def speak(language: NullTranslations) -> None:
    """Draws messages in a language for the rest of this thread's life."""
    _locale.set(_Locale(language))


def spoken() -> str:
    """Returns the code of the language that messages are now drawn in."""
    return _locale.get().language.info().get("language", SOURCE_LANGUAGE)


def for_programs() -> AbstractContextManager[None]:
    """Writes negative numbers with a hyphen inside the block, so that programs can parse them."""
    return _localised(minus="-")
