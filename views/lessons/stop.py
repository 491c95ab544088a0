"""What there is to say about a lesson and its stops."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from analysis.settings.kinds import Changes
from analysis.study import Study
from text.message import Message
from views.blocks import Block
from views.controls import Input
from views.declaring import Page, SomeSettings, nothing
from views.lessons.picking import Pick, inputs_for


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
    shows: Sequence[Pick]  # a sentence, the picture, and then the arithmetic
    exercise: str = ""

    def view(self, study: Study) -> list[Block]:
        blocks = self.page.tabs[self.tab].view(study)
        return [block for pick in self.shows for block in pick(blocks)]

    def inputs(self, study: Study) -> list[Input]:
        offered = [*self.page.tabs[self.tab].controls(study), *self.page.sliders(study)]
        return inputs_for(self.controls, offered)

    @cached_property
    def as_page(self) -> Page[Study]:
        """Its page, with its tab cut down to it. So it is drawn, and moved, as any tab is."""
        tab = replace(
            self.page.tabs[self.tab],
            view=self.view,
            controls=self.inputs,
            actions=nothing,
            warnings=nothing,
        )
        return replace(self.page, title=self.title, tabs={**self.page.tabs, self.tab: tab})


@dataclass(frozen=True, kw_only=True, eq=False)
class Lesson:
    name: str  # in links, which also hold a stop's number: so add stops only at the end
    title: Message
    summary: Message
    stops: Sequence[Stop]
