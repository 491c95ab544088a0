"""Where a visitor is in a lesson. A stop has a visit of its own, apart from the lab's."""

from dataclasses import dataclass, field
from typing import Any

from analysis import settings as S
from analysis.settings.kinds import Changes, Choice, Number, Setting, Settings
from sharing.links import VERSION, DataReference, Parameters, query_of, read_link, write_link
from text.message import Message, say
from views.lessons.course import COURSE
from views.lessons.stop import Lesson, Stop
from visit.scene import Scene
from visit.visit import Visit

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
    """It opens the stop as it starts."""
    return {LESSON.key: [lesson.name], "stop": [str(number)]}


class Place:
    """One stop, and what its controls hold."""

    def __init__(self, lesson: Lesson, number: int, linked: dict[str, Any]) -> None:
        self.lesson, self.number = lesson, number
        stop = self.stop
        self.visit = Visit(
            page=stop.as_page,
            pinned={stop.page.name: stop.sample},
            tabs={stop.page.name: stop.tab},
        )
        self.start_over()
        self.visit.chosen[stop.sample].values |= linked
        self.visit.chosen[stop.sample].unchecked = linked

    @property
    def stop(self) -> Stop:
        return self.lesson.stops[self.number - 1]

    def start_over(self) -> None:
        self.visit.start_afresh()
        starting = {setting.key: value for setting, value in self.stop.settings.items()}
        self.visit.chosen[self.stop.sample].values = starting

    def look(self) -> Scene:
        return self.visit.look(self.stop.as_page)

    def link(self, settings: Settings) -> Parameters:
        held = {each.key: each.format(settings[each]) for each in self.stop.controls}
        return {"v": [VERSION], **link_to(self.lesson, self.number), **held}

    def link_to_lab(self, scene: Scene, drawn: Changes) -> Parameters:
        settings = scene.settings.changed({**drawn, S.DATA: self.stop.sample})
        return write_link(self.stop.page, settings, DataReference())


@dataclass
class Learning:
    place: Place | None = None  # None on the list of lessons, and anywhere in the lab
    problems: list[Message] = field(default_factory=list)  # of a link that named no lesson
    written: set[str] = field(default_factory=set)

    def arrive(self, address: Parameters) -> None:
        """An address that was written here is only the browser's echo of it."""
        if self.place and _identity(address) in self.written:
            return
        chosen, self.problems = _read(address, LESSON)
        if not (lesson := COURSE.get(chosen.get(LESSON.key, ""))):
            self.place = None
            return
        numbering = _numbering(lesson)
        number = _read(address, numbering)[0].get(numbering.key, 1)
        controls = lesson.stops[number - 1].controls
        chosen, problems = _read(address, LESSON, numbering, *controls)
        linked = {each.key: chosen[each.key] for each in controls if each.key in chosen}
        self.place, self.problems = Place(lesson, number, linked), []
        self.place.visit.notices = problems

    def link(self, scene: Scene, drawn: Changes) -> Parameters:
        assert self.place
        address = self.place.link(scene.settings.changed(drawn))
        self.written.add(_identity(address))
        return address


def _read(address: Parameters, *settings: Setting[Any]) -> tuple[dict[str, Any], list[Message]]:
    link = read_link(_Holding(settings), address)  # type: ignore[arg-type]
    return link.chosen, link.problems


@dataclass
class _Holding:
    settings: tuple[Setting[Any], ...]
    when_opened = None


def _identity(address: Parameters) -> str:
    return query_of(dict(sorted(address.items())))
