"""A lesson's open stop. It has a visit of its own, apart from the lab's."""

from dataclasses import dataclass
from typing import Any

from logitlab.errors import DataError
from logitlab.features.lessons.page import COURSE
from logitlab.features.lessons.stop import Lesson, OnOwnData
from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.controls import shown_values
from logitlab.kit.setting_types import Changes, Choice, Number, SomeSettings
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.sharing.links import DATA_PARAMETERS, VERSION, Parameters, read_settings, write_link
from logitlab.text.message import NOTHING, Message, say, sentences, spoken
from logitlab.visit.address import arrive, check_link, data_reference, link_of
from logitlab.visit.choices import OF_DATA, ChosenSettings
from logitlab.visit.scene import Scene, Shown, parts_of, shown
from logitlab.visit.visit import Visit

LESSON = Choice(
    "lesson",
    label=say("Lesson"),
    default="",
    help=say("The open lesson."),
    options={name: lesson.title for name, lesson in COURSE.items()},
)
STOP = "stop"
ON_OWN_DATA = {S.DATA.key: [S.FILE]}  # in a stop's link
COPIED = (*OF_DATA, S.X, S.Y)  # the lab's choices that a stop on the visitor's file follows
NOT_COPIED = {each.key for each in DATASET.settings if each not in COPIED}


def numbering(stops: int) -> Number[int]:
    """The setting for the open stop's number, among so many stops."""
    label, help = say("Stop"), say("The open stop.")
    return Number(STOP, label=label, default=1, help=help, low=1, high=stops, step=1)


def link_to(lesson: Lesson, number: int = 1) -> Parameters:
    """The link that opens a stop with its starting values."""
    return {LESSON.key: [lesson.name], STOP: [str(number)]}


def takes_any_file(link: Parameters) -> bool:
    """Whether a stop's link asks for the visitor's file, and says nothing more about it."""
    of_one_file = {DATA_PARAMETERS.fingerprint, *(each.key for each in COPIED)}
    return ON_OWN_DATA.items() <= link.items() and of_one_file.isdisjoint(link)


@dataclass(frozen=True)
class _KeyedScene:
    """A scene that is cached by its `key` alone."""

    key: str
    scene: Scene


@cached
def _shown(view: _KeyedScene) -> dict[str, Shown]:
    return shown(view.scene, parts_of(view.scene))


class OpenStop:
    """One stop, and what its controls hold.

    Given the `lab`, it runs on the visitor's file. The lab keeps that file and the choices about
    it, as if its Data page were open, and the stop works on a copy of those choices.
    """

    lost_row = NOTHING  # in a list: why the row that it is about cannot be shown

    def __init__(
        self, lesson: Lesson, number: int, linked: dict[str, Any], lab: Visit | None = None
    ) -> None:
        self.lesson, self.number, self.linked, self.lab = lesson, number, linked, lab
        self.stop = lesson.stops[number - 1]
        self.why_sample = NOTHING  # although the visitor's file was asked for
        self.copied: object = None  # the lab's data and choices that `visit` was made from
        self.visit = lab or self._visit_to(self.stop.sample)

    @property
    def is_waiting(self) -> bool:
        """Whether the file or its outcome has yet to be given, so that choices go to the lab."""
        return self.visit is self.lab

    @property
    def notices(self) -> list[Message]:
        """What the page says above the picture, until the next change."""
        of_lab = self.lab.notices if self.lab and not self.is_waiting else []
        return [*of_lab, *self.visit.notices, *filter(None, [self.why_sample])]

    @property
    def data_visit(self) -> Visit:
        """The visit that holds its file, and the choices about that."""
        return self.lab or self.visit

    def _visit_to(self, data: str, changes: Changes | None = None) -> Visit:
        stop, name = self.stop, self.stop.page.name
        visit = Visit(page=stop.as_page, page_data={name: data}, tabs={name: stop.tab})
        visit.own = self.lab.own if self.lab else visit.own
        starting = {each.key: value for each, value in {**stop.settings, **(changes or {})}.items()}
        keys = (each.key for each in (*stop.controls, S.PIN))
        linked = {key: self.linked[key] for key in keys if key in self.linked}
        visit.chosen[data] = ChosenSettings(values=starting | linked, unchecked=linked)
        return visit

    def look(self) -> Scene:
        """The stop's scene; while it is waiting, that of the lab's Data page."""
        if lab := self.lab:
            scene = lab.look(DATASET)
            check_link(lab, scene, {})
            if scene.study is None or lab.data not in lab.own:
                self.visit, self.copied = lab, None
                return scene
            choices = {each: scene.settings[each] for each in COPIED}
            if self.copied != (copied := (lab.data, choices)):
                self._open_on_file(lab.data, choices)
                self.copied = copied
        return self.visit.look(self.stop.as_page)

    def _open_on_file(self, data: str, choices: Changes) -> None:
        """Runs the stop on the file; or, if it cannot be, on its sample with the reason."""
        usual = self.lesson.stops[self.number - 1]
        self.stop, own = usual.on_own_data, usual.own or OnOwnData()
        try:
            scene = self._visit_to(data, choices).look(self.stop.as_page)
            if scene.refusal:
                raise scene.refusal
            assert isinstance(scene.study, Study)
            if obstacle := own.obstacle(scene.study):
                raise DataError(obstacle)
            self.visit = self._visit_to(data, {**choices, **own.fitted(scene.study)})
            self.why_sample = NOTHING
        except DataError as error:
            self.stop = usual
            self.visit = self._visit_to(usual.sample)
            self.why_sample = sentences(error.message, say("So it is shown on the sample."))

    def shown(self, scene: Scene) -> dict[str, Shown]:
        """The stop's parts as HTML. A class tries the same few values, so all share a cache."""
        if self.lab:
            return shown(scene, parts_of(scene))
        key = f"{self.lesson.name} {self.number} {spoken()} {sorted(scene.settings.values.items())}"
        return _shown(_KeyedScene(key, scene))

    def link(self, scene: Scene, drawn: Changes) -> Parameters:
        stop = link_to(self.lesson, self.number)
        return {
            "v": [VERSION],
            **stop,
            **self.control_parameters(scene, drawn),
            **self._data_parameters(),
        }

    kept_link = link  # as a list holds it

    def changes_from(self, kept: Parameters, scene: Scene, drawn: Changes) -> Parameters:
        """The settings in which the stop differs from the kept link."""
        unpinned = {key: [""] for key in kept.keys() & {S.PIN.key}}
        now = unpinned | self._data_parameters() | self.control_parameters(scene, drawn)
        unsaid = {"v", *DATA_PARAMETERS}
        return {key: now[key] for key in now if key not in unsaid and now[key] != kept.get(key)}

    def control_parameters(self, scene: Scene, drawn: Changes) -> Parameters:
        """The values of its controls, and any pin."""
        if self.is_waiting:
            controls = _controls_of(self.lesson, self.number, on_own_data=True)
            values = {each: self.linked[each.key] for each in controls if each.key in self.linked}
        else:
            settings = scene.link_settings(drawn)
            values = {each: settings[each] for each in self.stop.controls}
            values |= {S.PIN: settings[S.PIN]} if settings[S.PIN] else {}
        return {each.key: each.format(value) for each, value in values.items()}

    def _data_parameters(self) -> Parameters:
        """The file and the choices about it, as the lab's own link has them."""
        lab = self.lab
        if not (lab and lab.scene and lab.data in lab.own):
            return ON_OWN_DATA if lab else {}
        whole = link_of(lab, lab.scene, {})
        said = {key: whole[key] for key in whole if key not in NOT_COPIED and whole[key] != [""]}
        return ON_OWN_DATA | said

    def link_to_lab(self, scene: Scene, drawn: Changes) -> Parameters:
        page, study = self.stop.page, scene.study
        controls = page.tabs[self.stop.tab].controls(study) if isinstance(study, Study) else ()
        settings = scene.link_settings({**shown_values(controls), **drawn})
        return write_link(page, settings, data_reference(self.visit, scene))


def _controls_of(lesson: Lesson, number: int, *, on_own_data: bool) -> SomeSettings:
    """The settings that a stop's link may hold. On a file, the stop may fall back to its sample."""
    stop = lesson.stops[number - 1]
    if not on_own_data:
        return *stop.controls, S.PIN
    both = dict.fromkeys((*stop.on_own_data.controls, *stop.controls, S.PIN))
    return tuple(each for each in both if each not in COPIED)


def _turn_to_own_file(lab: Visit, address: Parameters) -> None:
    """Has the lab show the file that the address describes; with none, the visitor's own."""
    lab.notices = []
    is_showing_one = lab.page is DATASET and lab.data in lab.own
    is_described = bool(address.keys() - {"v", S.DATA.key})
    arrive(lab, DATASET, address if is_described else {})
    if not (is_described or is_showing_one) and (data := [*lab.own.held, lab.own.missing][0]):
        lab.page_data[DATASET.name] = data


def open_stop(
    lab: Visit, lesson: Lesson, address: Parameters, *, is_back: bool = False
) -> OpenStop:
    """The lesson's stop that the address names. `is_back` says that it was open before."""
    on_own_data, stop = ON_OWN_DATA.items() <= address.items(), numbering(len(lesson.stops))
    number = read_settings([stop], address).chosen.get(STOP, 1)
    controls = _controls_of(lesson, number, on_own_data=on_own_data)
    settings: SomeSettings = (LESSON, stop, *controls)
    if on_own_data:
        keys = {each.key for each in settings}
        of_data = {key: texts for key, texts in address.items() if key not in keys}
        address = {key: texts for key, texts in address.items() if key in keys}
        # Back must not undo what has been chosen about the file since.
        _turn_to_own_file(lab, {} if is_back else of_data)
    else:
        arrive(lab, None, {})
    link = read_settings(settings, address)
    place = OpenStop(lesson, number, link.chosen, lab if on_own_data else None)
    place.visit.notices += link.problems
    return place
