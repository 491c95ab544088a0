"""Where a visitor is in a lesson or a list, and what they have changed in each of its stops."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace

from logitlab.errors import DataError
from logitlab.features.lessons.page import COURSE, LEARN
from logitlab.features.lessons.stop import Lesson
from logitlab.kit.setting_types import Changes
from logitlab.sharing.included_data import content_of
from logitlab.sharing.links import (
    LONGEST_QUERY,
    VERSION,
    DataReference,
    Parameters,
    identity_of,
    parameters_of,
    query_of,
    read_settings,
)
from logitlab.sharing.packing import DamagedError, to_text
from logitlab.sharing.playlist import DAMAGED, Item, Playlist, unpack_playlist
from logitlab.text.message import Message, say
from logitlab.visit.address import arrive
from logitlab.visit.kept_items import ROW_KEYS, Place, open_item, sent_form
from logitlab.visit.kept_rows import without_identifiers
from logitlab.visit.lesson import LESSON, ON_OWN_DATA, STOP, OpenStop, link_to, numbering, open_stop
from logitlab.visit.own_list import OwnList
from logitlab.visit.scene import Scene
from logitlab.visit.visit import Visit

LIST, STORED_LIST = "list", "list_store"
# In place of a list itself: the visitor's own, and that of the file that they opened last.
OWN_LIST, OPENED_LIST = {LIST: ["mine"]}, {LIST: ["opened"]}
LONGEST_PACKED = LONGEST_QUERY - 400  # the rest is for the open stop's number and changes


def link_to_list(playlist: Playlist) -> Parameters | None:
    """The link that holds the whole list; None if it would be too long."""
    text = to_text(playlist.packed)
    return {LIST: [text]} if len(text) <= LONGEST_PACKED else None


@dataclass(frozen=True)
class Playing:
    """A lesson or a list, as the stops that it plays."""

    playlist: Playlist
    source: Parameters  # what names it in a link
    lesson: Lesson | None = None

    @classmethod
    def of(cls, lesson: Lesson, *, on_own_data: bool = False) -> "Playing":
        data = ON_OWN_DATA if on_own_data else {}
        links = (link_to(lesson, number + 1) | data for number in range(len(lesson.stops)))
        items = tuple(Item(LEARN.name, query_of(each)) for each in links)
        return cls(Playlist(items=items), {LESSON.key: [lesson.name], **data}, lesson)

    @property
    def is_own(self) -> bool:
        return self.source == OWN_LIST


@dataclass
class LessonProgress:
    own: OwnList = field(default_factory=OwnList)
    opened: Playlist | None = None  # from a file
    playing: Playing | None = None  # None on the page of all lessons, and anywhere in the lab
    number: int = 0  # of the open stop; 0 for a list's outline
    place: Place | None = None
    changes: dict[str, str] = field(default_factory=dict)  # each stop's, as a query, by `_key`
    problems: list[Message] = field(default_factory=list)  # of a link that led to no stop
    # The addresses that were written here, each with whether it showed the visitor's own list.
    written: dict[int, bool] = field(default_factory=dict)
    lab: Visit | None = None  # that `place` was opened from
    files: tuple[str, ...] = ()  # the ids of the data and the models that it then held
    left: Item | None = None  # the stop of the visitor's own list that they left for the lab

    def leave(self) -> None:
        if self.playing:
            self.left = self.item if self.playing.is_own and self.place else None
        self.playing, self.number, self.place, self.problems = None, 0, None, []

    def arrive(self, lab: Visit, address: Parameters, *, from_history: bool = False) -> None:
        """Opens what the address names. One that was written here counts only if Back led to it."""
        was_own = self.written.get(identity_of(address))
        files = (*lab.own.held, *(name for name, each in lab.models.known.items() if each.is_here))
        is_outdated = self._is_outdated(lab, files)
        if files != self.files:
            self._forget_chosen_rows()
        self.lab, self.files = lab, files
        if self.playing and was_own is not None and not from_history:
            if is_outdated:
                now = self._up_to_date(self.playing)
                self._open(lab, now, self.link_to(min(self.number, len(now.playlist.items)), now))
            return
        if address or self.playing:  # a problem stays until the visitor goes on
            self.leave()
        try:
            playing = self._playing_in(address | OWN_LIST if was_own else address)
        except DataError as error:
            playing, self.problems = None, [error.message]
        if playing:
            self._open(lab, self._up_to_date(playing), address, is_back=was_own is not None)
        else:
            arrive(lab, None, {})

    def _forget_chosen_rows(self) -> None:
        """Forgets the changes that name rows by number, which in another file are other rows."""
        for stop, query in self.changes.items():
            changes = parameters_of(query)
            self.changes[stop] = query_of({k: changes[k] for k in changes if k not in ROW_KEYS})

    def _is_outdated(self, lab: Visit, files: tuple[str, ...]) -> bool:
        """Whether the list or its files have changed, or a lost connection's lab was resumed."""
        if not (playing := self.playing) or playing.lesson:
            return lab is not self.lab
        return lab is not self.lab or files != self.files or self._up_to_date(playing) != playing

    def _up_to_date(self, playing: Playing) -> Playing:
        """The visitor's own list as it now is, in place of an earlier state or a copy of it."""
        own = self.own.playlist
        is_copy = not playing.lesson and playing.playlist in (own, without_identifiers(own))
        is_own = playing.is_own or is_copy
        return Playing(own, OWN_LIST) if is_own else playing

    def _playing_in(self, address: Parameters) -> Playing | None:
        if source := {key: address[key][:1] for key in (STORED_LIST, LIST) if key in address}:
            return Playing(self._list_in(source), source)
        named = read_settings([LESSON], address)
        if lesson := COURSE.get(named.chosen.get(LESSON.key, "")):
            return Playing.of(lesson, on_own_data=ON_OWN_DATA.items() <= address.items())
        self.problems += named.problems
        return None

    def _list_in(self, source: Parameters) -> Playlist:
        if source == OWN_LIST:
            return self.own.playlist
        if source == OPENED_LIST:
            if self.opened is None:
                raise DataError(say("This list is too long for a link; open its file again."))
            return self.opened
        inline, stored = (source.get(key, [""])[0] for key in (LIST, STORED_LIST))
        try:
            packed, _ = content_of(DataReference(inline=inline, stored=stored))
            return unpack_playlist(packed)
        except DamagedError:
            raise DataError(DAMAGED) from None

    def _open(
        self, lab: Visit, playing: Playing, address: Parameters, *, is_back: bool = False
    ) -> None:
        self.playing, self.number, self.place = playing, 0, None
        items, naming = playing.playlist.items, {"v", STOP, LIST, LESSON.key, *playing.source}
        changes = {key: texts for key, texts in address.items() if key not in naming}
        if playing.lesson:
            self.place = open_stop(lab, playing.lesson, address, is_back=is_back)
            self.number = self.place.number
        else:
            arrive(lab, None, {})
            lab.notices = []
            if not (items and STOP in address):
                return
            named = read_settings([numbering(len(items))], {STOP: address[STOP]})
            self.number = named.chosen.get(STOP, 1)
            item = sent_form(self.item, lab, self.own.sent if playing.is_own else {})
            self.place = open_item(item, lab, {} if named.problems else changes)
            self.place.visit.notices += named.problems
        self._remember(changes)

    def link_to_file(self, playlist: Playlist) -> Parameters:
        """The link that shows a list from a file. The visitor's own list stays as it is."""
        self.opened = playlist
        return link_to_list(playlist) or OPENED_LIST

    @property
    def item(self) -> Item:
        assert self.playing
        return self.playing.playlist.items[self.number - 1]

    def _key(self, playing: Playing, number: int) -> str:
        """A name for a stop that outlasts new titles and a new order, and tells twins apart."""
        *before, link = ((each.page, each.link) for each in playing.playlist.items[:number])
        # A lesson's values on one file mean nothing on the next.
        files = self.files if ON_OWN_DATA.items() <= playing.source.items() else ()
        twins = f"{before.count(link)} {playing.lesson is None}"
        return str(identity_of({"": [*link, twins, *files]}))

    def _remember(self, changes: Parameters) -> None:
        assert self.playing
        self.changes[self._key(self.playing, self.number)] = query_of(changes)

    def changes_in(self, number: int, playing: Playing | None = None) -> Parameters:
        playing = playing or self.playing
        assert playing
        return parameters_of(self.changes.get(self._key(playing, number), "")) if number else {}

    def link_to(self, number: int, playing: Playing | None = None) -> Parameters:
        """The link to a stop as it was left, or with 0 to the outline."""
        playing = playing or self.playing
        assert playing
        stop = {STOP: [str(number)]} if number else {}
        return playing.source | stop | self.changes_in(number, playing)

    def save_changes(self, item: Item) -> None:
        """Makes the open stop of the visitor's own list start as this item does."""
        self.own.put(self.number, replace(self.item, link=item.link))
        self._remember({})  # only now, since the list may have no room for them

    def link(self, scene: Scene | None = None, drawn: Changes | None = None) -> Parameters:
        """The address of the outline, or of the open stop, whose changes it also remembers."""
        playing, place, drawn = self.playing, self.place, drawn or {}
        assert playing
        if place and scene and (place.visit.has_changes or self.changes_in(self.number)):
            if playing.lesson and isinstance(place, OpenStop):  # the lab keeps its data's choices
                self._remember(place.control_parameters(scene, drawn))
            else:
                self._remember(place.changes_from(self.item.parameters, scene, drawn))
        address = {"v": [VERSION], **self.link_to(self.number)}
        if playing.lesson and place and scene:
            address = place.link(scene, drawn)
        elif playing.is_own and playing.playlist.items:
            address |= link_to_list(without_identifiers(playing.playlist)) or {}
        self.written[identity_of(address)] = playing.is_own
        return address

    def snapshot(self) -> str:
        """What the browser keeps, so that a reload loses no stop's changes."""
        return json.dumps(self.changes)

    def recall(self, saved: str) -> None:
        """Takes back a `snapshot`. One that cannot be read is ignored."""
        with suppress(ValueError, AttributeError, RecursionError):
            earlier = {key: str(query) for key, query in json.loads(saved).items()}
            self.changes = earlier | self.changes
