"""The declarations of pages and tabs. Each feature makes its own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from logitlab.kit import settings as S
from logitlab.kit.blocks import Block
from logitlab.kit.controls import Control, all_usual, setting_of, usual
from logitlab.kit.page_model import PageModel
from logitlab.kit.pin import pin_for
from logitlab.kit.setting_types import Choice, Setting, Settings, SomeSettings
from logitlab.kit.study import AnyStudy, Study, study_of
from logitlab.reading.table import Table
from logitlab.text.message import NOTHING, Message, Phrase, say

# Which classes a page's models see. With "all", the positive one of two comes last.
ClassView = Literal["as read", "all", "against the rest"]
Need = Literal["model", "rows", "target"]  # each includes those before it
# What a tab is about: a Study, or AnyStudy if it needs no target. On the Data page, the table.
Subject = TypeVar("Subject", contravariant=True)
# The headings that pages share. A page has its own picture first, and these in this order.
MODEL, EFFECTS, COEFFICIENTS = say("Model"), say("Effects"), say("Coefficients")
PREDICT, EVALUATION, HOW_IT_WORKS = say("Predict"), say("Evaluation"), say("How it works")


def _study_as_subject(table: Table, settings: Settings, study: AnyStudy | None) -> Any:
    return study


def nothing(_: object) -> list[Any]:
    return []


@dataclass(frozen=True, kw_only=True)
class Tab(Generic[Subject]):
    label: Message
    view: Callable[[Subject], list[Block]]
    needs: Need = "target"  # with less, a trained model's page goes without this tab
    controls: Callable[[Subject], Iterable[Control]] = nothing  # above the view
    actions: Callable[[Subject], Iterable[Control]] = nothing  # below it
    acts_early: bool = False  # whether the actions come straight after the picture
    settings: SomeSettings = ()  # those that it adds to the page's link
    ignores: SomeSettings = ()  # those of the page that leave it as it is
    part: Choice | None = None  # the setting that opens one of its parts, if it has several
    parts_ignore: Mapping[str, SomeSettings] = field(default_factory=dict)  # besides `ignores`
    warnings: Callable[[Subject], Iterable[Message]] | None = None  # if not the page's own
    place_in_report: int | None = None
    group: Message | None = None  # see `under`
    takes_new_file: bool = False  # whether it has the uploader and the downloads for scoring

    @property
    def heading(self) -> Message:
        return self.group or self.label

    @property
    def is_about_results(self) -> bool:
        """Whether it shows what the model found, and not what the model's settings do."""
        return self.group in (EFFECTS, COEFFICIENTS, PREDICT, EVALUATION)

    def open_part(self, settings: Settings) -> str:
        return settings[self.part] if self.part else ""

    def ignored(self, settings: Settings) -> SomeSettings:
        return (*self.ignores, *self.parts_ignore.get(self.open_part(settings), ()))


def under(heading: Message, **tabs: Tab[Subject]) -> dict[str, Tab[Subject]]:
    """The tabs, by their names in links, as a group with one place in the strip."""
    return {name: replace(tab, group=heading) for name, tab in tabs.items()}


@dataclass(frozen=True, kw_only=True, eq=False)
class Page(Generic[Subject]):
    name: str  # its route; `pages/NAME.py` shows it
    label: Message  # in the bar
    title: Message
    sample: str
    tabs: Mapping[str, Tab[Subject]]  # by their names in links
    tab_for_many_features: str | None = None  # where such an upload opens, if not on the first
    subject: Callable[[Table, Settings, Any], Any] = _study_as_subject
    classes: ClassView = "all"
    fewest_classes: int = 2  # a sample with fewer does not follow the visitor here
    models: Callable[[Subject], list[PageModel[Any]]] = nothing
    model_settings: SomeSettings = ()  # what is fitted, and how it is scored
    folded_settings: SomeSettings = ()  # those of them that may be out of sight
    sliders: Callable[[Subject], Iterable[Control]] = nothing
    warnings: Callable[[Subject], Iterable[Message]] | None = None  # if not the models' own
    findings: Callable[[Subject], list[Block]] = nothing  # what its report opens with
    preparing: SomeSettings = S.PREPARING  # how its rows and classes can be chosen
    may_pin: Callable[[Setting[Any]], bool] = lambda setting: True  # see `pinnable`

    @cached_property
    def tab(self) -> Choice:
        """`S.TAB`, with the values that it can have here."""
        labels = {name: tab.label for name, tab in self.tabs.items()}
        return Choice(
            S.TAB.key,
            label=S.TAB.label,
            default=next(iter(labels)),
            help=S.TAB.help,
            options=labels,
        )

    @property
    def route(self) -> str:
        return f"pages/{self.name}.py"

    @cached_property
    def settings(self) -> SomeSettings:
        """All the settings that its link holds."""
        of_data: SomeSettings = (S.SIZE, S.NOISE, *S.READING, *self.preparing, S.CLICK_CLASS)
        of_tabs = (setting for tab in self.tabs.values() for setting in tab.settings)
        of_report = S.REPORTING if self.model_settings else ()
        pin = (S.PIN,) if self.pinnable else ()
        every = (S.DATA, self.tab, *self.model_settings, *of_data, *of_tabs, *of_report, *pin)
        return tuple(dict.fromkeys(every))

    @cached_property
    def pinnable(self) -> SomeSettings:
        """The settings in which a pinned model can differ from the current one."""
        every = (*self.model_settings, *S.PINNED_WITH_MODEL) if self.model_settings else ()
        return tuple(filter(self.may_pin, dict.fromkeys(every)))

    def shows_pin(self, tab: str, settings: Settings) -> bool:
        """Whether the tab is about the page's model, and so can compare it with a pinned one."""
        ignored = {*self.tabs[tab].ignored(settings)} - {S.THRESHOLD}
        return bool(self.pinnable) and ignored.isdisjoint(self.model_settings)

    def sliders_on(self: "Page[Any]", tab: str, study: AnyStudy) -> list[Control]:
        """The page's sliders that act on the tab."""
        ignored = self.tabs[tab].ignored(study.settings)
        return [each for each in self.sliders(study) if setting_of(each) not in ignored]

    def folds_sliders(self, tab: str, settings: Settings) -> bool:
        """Whether its sliders are out of sight: with a user's file, on a tab about results."""
        return settings[S.DATA] == S.FILE and self.tabs[tab].is_about_results

    def effective(self, chosen: Mapping[str, Any]) -> Settings:
        """The chosen values, by key, over those that the page starts with on that data."""
        data = chosen.get(S.DATA.key, self.sample)
        starting = {s.key: s.on_samples[data] for s in self.settings if data in s.on_samples}
        pin = pin_for(self.name, chosen) if self.pinnable else ()
        return Settings({S.DATA.key: data, **starting, **chosen, S.PIN.key: pin})

    def study(self, name: str, table: Table, settings: Settings) -> Study:
        return study_of(self, name, table, settings)

    def pinned_study(self, study: AnyStudy, settings: Settings) -> Any:
        """The study of the same kind, on the same table, for the pinned model's settings."""
        return self.study(study.name, study.table, settings)


@dataclass(frozen=True, kw_only=True)
class Section:
    """A page outside the lab, which opens one of several entries, such as a lesson."""

    name: str  # its route; `pages/NAME.py` shows it
    title: Message
    summary: Message = NOTHING
    entries: Mapping[str, Phrase]  # their titles, by their names in links
    parameters: tuple[str, ...]  # of its links, the entry's first; /NAME/a/b gives them in order

    @property
    def route(self) -> str:
        return f"pages/{self.name}.py"

    def link_to(self, entry: str) -> dict[str, list[str]]:
        return {self.parameters[0]: [entry]}


@dataclass(frozen=True)
class Part:
    view: Callable[[Study], list[Block]]
    controls: Callable[[Study], Iterable[Control]]
    warnings: Callable[[Study], Iterable[Message]] = nothing


@dataclass(frozen=True)
class Parts:
    """A tab that shows one of several parts, as a setting chooses."""

    setting: Choice
    parts: Mapping[str, Part]  # by the setting's values

    def _open(self, study: Study) -> Part:
        return self.parts[study.settings[self.setting]]

    def view(self, study: Study) -> list[Block]:
        return self._open(study).view(study)

    def controls(self, study: Study) -> Iterator[Control]:
        yield usual(study.settings, self.setting)
        yield from self._open(study).controls(study)

    def warnings(self, study: Study) -> Iterable[Message]:
        return self._open(study).warnings(study)


def controls_of(*settings: Setting[Any]) -> Callable[[Study], list[Control]]:
    return lambda study: all_usual(study.settings, settings)


def models_of(study: AnyStudy) -> list[PageModel[Any]]:
    return study.page.models(study)


def warnings_of(study: AnyStudy, tab: str | None = None) -> list[Message]:
    """Warnings about the model that `tab` shows; with no tab, about the page's own models."""
    page = study.page
    if own := (page.tabs[tab].warnings if tab else None) or page.warnings:
        return list(own(study))
    return list(dict.fromkeys(each for fitted in models_of(study) for each in fitted.warnings))
