"""Where a visitor is in a lesson. A stop has a visit of its own, apart from the lab's."""

from dataclasses import dataclass, field
from typing import Any

from logitlab.features.lessons.page import COURSE
from logitlab.features.lessons.stop import Lesson, Stop
from logitlab.kit.controls import shown_values
from logitlab.kit.setting_types import Changes, Choice, Number, Settings
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.sharing.links import (
    VERSION,
    DataReference,
    Parameters,
    identity_of,
    read_settings,
    write_link,
)
from logitlab.text.message import Message, say, spoken
from logitlab.visit.choices import ChosenSettings
from logitlab.visit.scene import Scene, Shown, parts_of, shown
from logitlab.visit.visit import Visit

LESSON = Choice(
    "lesson",
    label=say("Lesson"),
    default="",
    help=say("The open lesson."),
    options={name: lesson.title for name, lesson in COURSE.items()},
)


def _numbering(lesson: Lesson) -> Number[int]:
    label, help = say("Stop"), say("The open stop.")
    return Number("stop", label=label, default=1, help=help, low=1, high=len(lesson.stops), step=1)


def link_to(lesson: Lesson, number: int = 1) -> Parameters:
    """The link that opens a stop with its starting values."""
    return {LESSON.key: [lesson.name], "stop": [str(number)]}


@dataclass(frozen=True)
class _View:
    key: str
    scene: Scene


@cached
def _shown(view: _View) -> dict[str, Shown]:
    return shown(view.scene, parts_of(view.scene))


class OpenStop:
    """One stop, and what its controls hold."""

    def __init__(self, lesson: Lesson, number: int, linked: dict[str, Any]) -> None:
        self.lesson, self.number = lesson, number
        stop = self.stop
        self.visit = Visit(
            page=stop.as_page,
            pinned={stop.page.name: stop.sample},
            tabs={stop.page.name: stop.tab},
        )
        starting = {setting.key: value for setting, value in stop.settings.items()}
        self.visit.chosen[stop.sample] = ChosenSettings(values=starting | linked, unchecked=linked)

    @property
    def stop(self) -> Stop:
        return self.lesson.stops[self.number - 1]

    def look(self) -> Scene:
        return self.visit.look(self.stop.as_page)

    def shown(self, scene: Scene) -> dict[str, Shown]:
        """The stop's parts as HTML. A class tries the same few values, so all share a cache."""
        values = sorted(scene.settings.values.items())
        return _shown(_View(f"{self.lesson.name} {self.number} {spoken()} {values!r}", scene))

    def link(self, settings: Settings) -> Parameters:
        held = {each.key: each.format(settings[each]) for each in self.stop.controls}
        return {"v": [VERSION], **link_to(self.lesson, self.number), **held}

    def link_to_lab(self, scene: Scene, drawn: Changes) -> Parameters:
        page, study = self.stop.page, scene.study
        shown = (
            shown_values(page.tabs[self.stop.tab].controls(study))
            if isinstance(study, Study)
            else {}
        )
        return write_link(page, scene.link_settings({**shown, **drawn}), DataReference())


@dataclass
class LessonProgress:
    place: OpenStop | None = None  # None on the list of lessons, and anywhere in the lab
    problems: list[Message] = field(default_factory=list)  # of a link that named no lesson
    written: set[int] = field(default_factory=set)

    def arrive(self, address: Parameters, *, from_history: bool = False) -> None:
        """Opens the address's stop. One that was written here is ignored, unless Back led to it."""
        if self.place and not from_history and identity_of(address) in self.written:
            return
        named = read_settings([LESSON], address)
        if not (lesson := COURSE.get(named.chosen.get(LESSON.key, ""))):
            self.place, self.problems = None, named.problems
            return
        numbering = _numbering(lesson)
        number = read_settings([numbering], address).chosen.get(numbering.key, 1)
        controls = lesson.stops[number - 1].controls
        link = read_settings([LESSON, numbering, *controls], address)
        linked = {each.key: link.chosen[each.key] for each in controls if each.key in link.chosen}
        self.place = OpenStop(lesson, number, linked)
        self.place.visit.notices = link.problems

    def link(self, scene: Scene, drawn: Changes) -> Parameters:
        assert self.place
        address = self.place.link(scene.link_settings(drawn))
        self.written.add(identity_of(address))
        return address
