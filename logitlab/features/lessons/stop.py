"""A lesson and its stops, each of which shows chosen blocks and controls of an existing tab."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from logitlab.kit.blocks import THREE_ABREAST, Beside, Block, Charts, Words, charts_in, unfolded
from logitlab.kit.controls import Control, Input, Slider, Stops, inputs_in
from logitlab.kit.page import Page, nothing
from logitlab.kit.setting_types import Changes, Setting, SomeSettings
from logitlab.kit.study import Study
from logitlab.text.message import NOTHING, Message, say
from logitlab.text.table import TextTable

T = TypeVar("T")
BlockSelector = Callable[[Sequence[Block]], list[Block]]
TALLEST = 360  # in pixels, which leaves a projector room for the arithmetic


def words(kind: str, *places: int, tone: Literal["lead"] | None = None) -> BlockSelector:
    """Selects texts of one tone by their places, counted from 0 whether folded or not."""

    def pick(blocks: Sequence[Block]) -> list[Block]:
        selected = [b for b in unfolded(blocks) if isinstance(b, Words) and b.tone == kind]
        return [Words(selected[place].text, tone or selected[place].tone) for place in places]

    return pick


def table(place: int = 0, rows: Sequence[int] = (), columns: Sequence[int] = ()) -> BlockSelector:
    """Selects a table, with all its rows and columns unless some are named."""

    def pick(blocks: Sequence[Block]) -> list[Block]:
        whole = [block for block in unfolded(blocks) if isinstance(block, TextTable)][place]
        kept = [_selected(row, columns) for row in _selected(whole.rows, rows)]
        return [TextTable(_selected(whole.header, columns), kept, whole.digits)]

    return pick


def _selected(items: Sequence[T], places: Sequence[int]) -> Sequence[T]:
    return [items[place] for place in places] if places else items


def charts(*places: int, tallest: int = TALLEST) -> BlockSelector:
    """Selects figures, for one row. They ignore clicks, which could lead away from the stop."""

    def pick(blocks: Sequence[Block]) -> list[Block]:
        drawn = [(figure, row.player) for row in charts_in(blocks) for figure in row.figures]
        figures = [drawn[place][0] for place in places if place < len(drawn)]
        for figure in figures:
            figure.layout["meta"] = figure.layout.get("meta", {}) | {"tallest": tallest}
        return [Charts(figures, player=drawn[places[0]][1], narrowest=THREE_ABREAST)]

    return pick


def under_first_heading(select: BlockSelector) -> BlockSelector:
    """Selects among the blocks that follow the first heading."""

    def pick(blocks: Sequence[Block]) -> list[Block]:
        flat = list(unfolded(blocks))
        headings = [i for i, b in enumerate(flat) if isinstance(b, Words) and b.tone == "heading"]
        return select(flat[headings[0] :])

    return pick


def beside(*columns: BlockSelector) -> BlockSelector:
    """Sets the selections side by side."""
    return lambda blocks: [Beside([select(blocks) for select in columns])]


LEAD = words("lead", 0)


def _inputs_for(settings: Iterable[Setting[Any]], controls: Iterable[Control]) -> list[Input]:
    """The inputs whose keys begin with these settings' keys; only the sliders, if there are any."""
    offered, selected = list(inputs_in(controls)), list[Input]()
    for setting in settings:
        matching = [each for each in offered if each.bound.key.partition("-")[0] == setting.key]
        selected += [each for each in matching if isinstance(each, Slider | Stops)] or matching
    return selected


def without_numbers(study: Study) -> Message:
    """The obstacle to a stop that moves along a numeric predictor, if the data has none."""
    if all(each.levels for each in study.data.features):
        return say("This stop needs a numeric predictor, and yours are all categories.")
    return NOTHING


@dataclass(frozen=True, kw_only=True)
class OnOwnData:
    """What differs when a stop runs on the visitor's file. Its words must hold for any file."""

    idea: Message = NOTHING
    task: Message = NOTHING
    tab: str = ""
    settings: Changes | None = None
    controls: SomeSettings = ()
    shows: Sequence[BlockSelector] = ()
    fitted: Callable[[Study], Changes] = lambda _: {}  # starting values that depend on the data
    obstacle: Callable[[Study], Message] = lambda _: NOTHING  # why it cannot run on this data


@dataclass(frozen=True, kw_only=True, eq=False)
class Stop:
    """One idea. Its words hold wherever its controls can go, or name the values they speak of."""

    title: Message
    idea: Message
    task: Message  # something to try
    page: Page[Study]
    tab: str
    sample: str
    settings: Changes = field(default_factory=dict)  # where it starts, if not as its sample does
    controls: SomeSettings  # those that the visitor can change, and that its link holds
    shows: Sequence[BlockSelector]  # a sentence, the picture, and then the arithmetic
    exercise: str = ""
    own: OnOwnData | None = None  # None if its numbers are made up, and so the same for any file

    @cached_property
    def on_own_data(self) -> "Stop":
        """The stop as it runs on the visitor's file."""
        own = self.own or OnOwnData()
        return replace(
            self,
            idea=own.idea or self.idea,
            task=own.task or self.task,
            tab=own.tab or self.tab,
            settings=self.settings if own.settings is None else own.settings,
            controls=own.controls or self.controls,
            shows=own.shows or self.shows,
        )

    def view(self, study: Study) -> list[Block]:
        blocks = self.page.tabs[self.tab].view(study)
        return [block for pick in self.shows for block in pick(blocks)]

    def inputs(self, study: Study) -> list[Input]:
        offered = [*self.page.tabs[self.tab].controls(study), *self.page.sliders(study)]
        return _inputs_for(self.controls, offered)

    @cached_property
    def as_page(self) -> Page[Study]:
        """The stop's page with its tab cut down to the stop, so that it is drawn like any tab."""
        tab = replace(
            self.page.tabs[self.tab], view=self.view, controls=self.inputs, actions=nothing
        )
        tabs = {**self.page.tabs, self.tab: tab}
        return replace(self.page, title=self.title, tabs=tabs, may_pin=self.controls.__contains__)


@dataclass(frozen=True, kw_only=True, eq=False)
class Lesson:
    name: str  # in links, which also hold a stop's number: so add stops only at the end
    title: Message
    summary: Message
    stops: Sequence[Stop]
