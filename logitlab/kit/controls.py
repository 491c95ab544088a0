"""Controls and offers as values, and the changes that they make. `app.widgets` draws them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any

from logitlab.errors import DataError
from logitlab.kit.setting_types import (
    Changes,
    Choice,
    Flag,
    Names,
    Number,
    Setting,
    Settings,
    Text,
    UnreadableError,
)
from logitlab.text.message import NOTHING, Message, Phrase, say

THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True, kw_only=True)
class Bound:
    """A value on screen, and the changes that a new one makes."""

    key: str
    label: Phrase
    help: Message
    value: Any
    changes: Callable[[Any], Changes]
    setting: Setting[Any] | None = None  # if the value is that setting's own


@dataclass(frozen=True)
class Toggle:
    bound: Bound


@dataclass(frozen=True)
class Segments:
    bound: Bound
    options: Sequence[str]
    shown: Callable[[str], Phrase]


@dataclass(frozen=True)
class Menu:
    bound: Bound
    options: Sequence[Any]
    shown: Callable[[Any], Phrase] = str
    _: KW_ONLY
    placeholder: Message = NOTHING
    may_be_empty: bool = False


@dataclass(frozen=True)
class Several:
    bound: Bound
    options: Sequence[str]
    _: KW_ONLY
    typing_hint: Message = NOTHING  # if other values than the options may be typed


@dataclass(frozen=True)
class TextBox:
    bound: Bound


@dataclass(frozen=True)
class TextArea:
    bound: Bound


@dataclass(frozen=True)
class NumberBox:
    """A box for a number, which is whole if `step` is an int."""

    bound: Bound
    _: KW_ONLY
    low: float
    high: float | None
    step: float
    if_empty: Phrase | None = None  # what an empty box means, if it may be emptied
    digits: int = 10


@dataclass(frozen=True)
class Slider:
    bound: Bound
    _: KW_ONLY
    low: float
    high: float
    step: float


@dataclass(frozen=True)
class Stops:
    """A slider over a list of values."""

    bound: Bound
    options: Sequence[float]
    shown: Callable[[float], str] = "{:.10g}".format
    from_shown: Callable[[float], float] = float  # for a typed number
    from_text: Callable[[str], float] | None = None  # for typed text that is no number


@dataclass(frozen=True)
class Button:
    label: Phrase
    changes: Changes
    help: Phrase
    _: KW_ONLY
    disabled: bool = False
    opens: str = ""  # another page, to make the changes on


@dataclass(frozen=True)
class Finding:
    agrees: bool
    text: Message


@dataclass(frozen=True, kw_only=True)
class Check:
    """A button that works something out, and shows what it found."""

    label: Message
    help: Message
    busy: Message
    run: Callable[[], Iterable[Finding]]


@dataclass(frozen=True, kw_only=True)
class Fold:
    """A labelled line that opens in place. Its content is computed only while it is open."""

    key: str
    label: Message
    help: Message
    content: Callable[[], Iterable["Control"]]
    setting: Setting[Any] | None = None  # if that is all that it holds


@dataclass(frozen=True)
class Line:
    """Controls on a row of their own."""

    content: Sequence["Control"]


@dataclass(frozen=True, kw_only=True)
class Question:
    """An input whose answer is no setting, and decides which controls follow."""

    key: str
    label: Message
    help: Message
    then: Callable[[str], Iterable["Control"]]
    options: Sequence[str] = ()  # none for free text
    changes: Callable[[str], Changes] = lambda _: {}  # that a typed answer makes at once


@dataclass(frozen=True)
class Later:
    """Controls that need a fit. They are drawn after their neighbours, which can cancel it."""

    setting: Setting[Any]
    content: Callable[[], Iterable["Control"]]


@dataclass(frozen=True)
class Caption:
    text: Message


Input = Toggle | Segments | Menu | Several | TextBox | TextArea | NumberBox | Slider | Stops
Control = Input | Button | Check | Fold | Line | Question | Later | Caption


def setting_of(control: Control) -> Setting[Any] | None:
    if isinstance(control, Input):
        return control.bound.setting
    return control.setting if isinstance(control, Fold | Later) else None


def inputs_in(controls: Iterable[Control]) -> Iterator[Input]:
    """The inputs among the controls, with those inside folds and lines."""
    for control in controls:
        if isinstance(control, Input):
            yield control
        elif isinstance(control, Fold | Later):
            yield from inputs_in(control.content())
        elif isinstance(control, Line):
            yield from inputs_in(control.content)


def shown_values(controls: Iterable[Control]) -> dict[Setting[Any], Any]:
    """The value that each control shows, which may not be its setting's: round 30 for 40."""
    bounds = (each.bound for each in inputs_in(controls))
    return {bound.setting: bound.value for bound in bounds if bound.setting}


def bind(setting: Setting[Any], value: Any, label: Phrase = "") -> Bound:
    return Bound(
        key=setting.key,
        label=label or setting.label,
        help=setting.help,
        value=value,
        changes=lambda new: {setting: tuple(new) if isinstance(setting, Names) else new},
        setting=setting,
    )


def usual(settings: Settings, setting: Setting[Any]) -> Control:
    """The standard control for a setting whose range does not depend on the data."""
    bound = bind(setting, settings[setting])
    match setting:
        case Flag():
            return Toggle(bound)
        case Choice(side_by_side=True):
            return Segments(bound, list(setting.options), setting.describe)
        case Choice():
            return Menu(bound, list(setting.options), setting.describe)
        case Text():
            return TextBox(bound)
        case Number(stops=()):
            return Slider(bound, low=setting.low, high=setting.high, step=setting.step)
        case Number():
            return Stops(bound, sorted({*setting.stops, bound.value}))
    raise TypeError(f"The options of {setting.key} depend on the data.")


def all_usual(settings: Settings, several: Iterable[Setting[Any]]) -> list[Control]:
    return [usual(settings, setting) for setting in several]


def number_box(
    setting: Number[Any],
    value: float | None,
    *,
    high: float | None = None,
    step: float | None = None,
) -> NumberBox:
    return NumberBox(
        bind(setting, value),
        low=setting.low,
        high=setting.high if high is None else high,
        step=step or setting.step,
        if_empty=say("automatic") if setting.default is None else None,
    )


@dataclass(frozen=True, kw_only=True)
class Offer:
    """Something that was noticed in the data, with a button that acts on it."""

    key: str  # the same for as long as the same thing is noticed
    finding: Message
    label: Message  # of the button
    changes: Changes  # none if there is only something to know
    is_urgent: bool = False  # it puts every result in doubt, so it comes before them


def moved_changes(slider: Slider | Stops, value: object) -> Changes:
    """The changes that a slider's new value makes. Raises DataError if it is out of range."""
    bound = slider.bound
    try:
        return bound.changes((bound.setting or _own_range(slider)).parse([str(value)]))
    except UnreadableError as error:
        raise DataError(
            say("{label} must be {expected}.", label=bound.label, expected=error.expected)
        ) from None


def _own_range(slider: Slider | Stops) -> Number[float]:
    """A stand-in setting with the range of a slider that holds only a part of a setting."""
    assert isinstance(slider, Slider)
    return Number(
        slider.bound.key,
        label=NOTHING,
        default=slider.bound.value,
        help=NOTHING,
        low=slider.low,
        high=slider.high,
        step=slider.step,
    )


def typed_changes(slider: Slider | Stops, text: str) -> Changes:
    """The changes that a value typed beside a slider makes. An empty box gives the default."""
    text = text.strip().replace("−", "-")
    # A comma is a decimal mark, unless it separates thousands.
    value: object = text.replace(",", "" if THOUSANDS.fullmatch(text) else ".")
    if isinstance(slider, Stops) and slider.from_text and text:
        value = slider.from_text(text)
    elif isinstance(slider, Stops):
        with suppress(ValueError, ZeroDivisionError):
            value = slider.from_shown(float(str(value)))
    return moved_changes(slider, value)
