"""The visitor's own files: data, trained models and a file to score; or why one is not here."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from logitlab.errors import DataError
from logitlab.kit.files import File, NewFile, table_of
from logitlab.kit.setting_types import Settings
from logitlab.kit.trained_page import TrainedPage
from logitlab.reading.table import Table
from logitlab.sharing.included_data import Included, receive, receive_model
from logitlab.sharing.links import DataReference
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences

# By fingerprint. Only the server that `Lab.open` starts for its one user has any.
PRELOADED: dict[str, File] = {}
PREFIX = "file:"  # tells the id of own data from a sample's name
SHARED_NAME = "shared.csv"


class Absence(Enum):
    LEFT_OUT = auto()
    RELOADED = auto()
    DISCONNECTED = auto()
    REMOVED = auto()


@dataclass
class OwnFile(ABC):
    """What data and models share: how a link names the file, and why it may be absent."""

    linked: DataReference  # as a link last named it
    name: str = ""
    absence: Absence = Absence.LEFT_OUT
    failure: Message = NOTHING  # why what a link includes could not be had
    included: Included | None = None  # what the user agreed to share, or a link brought
    withheld: bool = False  # it was included, and then left out again

    @property
    @abstractmethod
    def is_here(self) -> bool: ...

    @property
    def private(self) -> DataReference:
        """A reference that recognises the file, and includes none of it."""
        return DataReference(self.linked.fingerprint)

    @property
    def came_in_link(self) -> bool:
        return self.linked.has_content

    @property
    def why_gone(self) -> Message:
        """Why a file that was here no longer is."""
        file = quoted(self.name)
        return {
            Absence.RELOADED: say("Reloading the page made the app forget {file}.", file=file),
            Absence.DISCONNECTED: say(
                "The connection was lost for so long that the server forgot {file}.", file=file
            ),
            Absence.REMOVED: say(
                "This view was made from {file}, which you have since removed or replaced.",
                file=file,
            ),
        }[self.absence]

    def remove(self) -> None:
        self.linked, self.included = self.private, None
        self.absence, self.failure = Absence.REMOVED, NOTHING

    def lose_stored_copy(self, entry: str) -> None:
        if self.included and self.included.reference.stored == entry:
            self.included = None
        if self.linked.stored == entry:
            self.linked = self.private


def id_of(reference: DataReference) -> str:
    return PREFIX + reference.fingerprint


@dataclass
class OwnData(OwnFile):
    upload: File | None = None
    received: Table | None = None

    @classmethod
    def uploaded(cls, file: File) -> "OwnData":
        return cls(DataReference(file.fingerprint), file.name, upload=file)

    @property
    def is_here(self) -> bool:
        return self.upload is not None or self.received is not None

    @property
    def is_excerpt(self) -> bool:
        """Whether only the columns that a link included are here."""
        return self.upload is None and self.received is not None

    @property
    def title(self) -> str:
        """The name to show. An excerpt is not the file, so it never has the file's name."""
        return SHARED_NAME if self.is_excerpt else self.name

    @property
    def why_excerpt(self) -> Message:
        """Why a visitor who had the whole file now has only the link's columns, if that is so."""
        if not (self.is_excerpt and self.name):
            return NOTHING
        instead = say(
            "This is {shared}, which has only the columns that were included in the link. Upload"
            " your file again for the others; your settings are kept.",
            shared=quoted(SHARED_NAME),
        )
        return sentences(self.why_gone, instead)

    @property
    def why_absent(self) -> Message:
        if self.absence is Absence.LEFT_OUT:
            return self.failure or say(
                "The file behind this view is not here: links leave out the data by default, to"
                " keep it private."
            )
        return self.failure or self.why_gone

    def table(self, settings: Settings) -> Table | None:
        return table_of(self.upload, settings) if self.upload else self.received

    def reference(
        self, table: Table | None, columns: frozenset[str], features: Collection[str]
    ) -> DataReference:
        """The reference to the data for a link to a view of these columns."""
        if not self.is_here:  # the address keeps it, for a store that is only down
            return self.linked
        if table is None or self.included is None or self.withheld:
            return self.private
        return self.included.reference_for(table, columns, features) or self.private

    def fetch(self, reference: DataReference) -> None:
        self.linked, self.failure, self.withheld = reference, NOTHING, False
        self.received = self.included = None
        if handed := PRELOADED.get(reference.fingerprint):
            self.name, self.upload = handed.name, handed
        elif self.came_in_link:
            try:
                self.received, self.included = receive(reference)
            except DataError as error:
                self.failure = error.message

    def remove(self) -> None:
        self.upload = self.received = None
        super().remove()


class OwnDataSets(dict[str, OwnData]):
    """The visitor's own data, by id."""

    missing = ""  # the data that a link or a reload left without its file
    substitute = ""  # another file that was given its choices, and has not been worked on yet

    @property
    def held(self) -> list[str]:
        """The ids of those whose rows are here."""
        return [data for data, own in self.items() if own.is_here]


@dataclass
class OwnModel(OwnFile):
    file: File | None = None

    @property
    def is_here(self) -> bool:
        return self.file is not None

    @property
    def reference(self) -> DataReference:
        """The reference to the model for a link."""
        if self.file is None:  # the address keeps it, for a store that is only down
            return self.linked
        return self.included.reference if self.included and not self.withheld else self.private

    @property
    def why_absent(self) -> Message:
        if self.failure:
            return sentences(say("The link's model could not be opened."), self.failure)
        if self.absence is Absence.LEFT_OUT:
            return say(
                "The XGBoost model behind this view is not here: links leave out the model by"
                " default, to keep it private."
            )
        return self.why_gone

    def fetch(self, reference: DataReference, page: TrainedPage) -> None:
        if self.is_here:
            return
        self.linked, self.failure = reference, NOTHING
        if handed := PRELOADED.get(reference.fingerprint):
            self.name, self.file = handed.name, handed
        elif self.came_in_link:
            try:
                file, included = receive_model(reference)
                page.check(file)
            except DataError as error:
                self.failure = error.message
            else:
                self.file, self.included, self.withheld = file, included, False
                self.name = self.name or file.name

    def remove(self) -> None:
        self.file = None
        super().remove()


@dataclass
class OwnModels:
    """The visitor's trained models, by fingerprint."""

    known: dict[str, OwnModel] = field(default_factory=dict)
    shown: OwnModel | None = None  # in place of the XGBoost page's own trees
    pinned: OwnModel | None = None  # which that one is compared with
    offered: int = 0  # how many were uploaded, refused ones too
    leads_to_page: bool = False  # whether the visitor is yet to be taken to the last one offered

    @property
    def held(self) -> OwnModel | None:
        held = (each for each in self.known.values() if each.file)
        return min(held, key=lambda each: each is self.pinned, default=None)

    def known_as(self, reference: DataReference) -> OwnModel:
        return self.known.setdefault(reference.fingerprint, OwnModel(reference))

    def follow(self, reference: DataReference | None, page: TrainedPage) -> None:
        """Shows the model that a link names, or none if the link is to trees grown here."""
        self.shown = None
        if reference:
            self.shown = self.known_as(reference)
            self.shown.fetch(reference, page)

    def follow_pinned(self, reference: DataReference | None, page: TrainedPage) -> None:
        """Pins the model that a link names, if any. It can be the one that is shown."""
        self.pinned = self.known_as(reference) if reference else None
        if reference and self.pinned and self.pinned is not self.shown:
            self.pinned.fetch(reference, page)

    def take(self, file: File) -> None:
        """Shows an uploaded model, unless it is the pinned one's missing file."""
        model = self.known_as(DataReference(file.fingerprint))
        if not (self.shown and model is self.pinned and model.file is None):
            self.shown = model
        model.name, model.file, model.failure = file.name, file, NOTHING
        self._remove_others()

    def pin(self, model: OwnModel | None) -> None:
        self.pinned = model
        self._remove_others()

    def close(self) -> None:
        for each in filter(None, (self.shown, self.pinned)):
            each.remove()
        self.shown = self.pinned = None

    def _remove_others(self) -> None:
        """Forgets the files that are neither shown nor pinned."""
        for other in self.known.values():
            if other.file and other is not self.shown and other is not self.pinned:
                other.remove()

    def show_held(self) -> None:
        self.shown = self.held


@dataclass(frozen=True)
class ScoringOffer:
    """An upload that waits to be scored, or to become the data."""

    data: str
    file: File
    question: Message


@dataclass
class Scoring:
    """A visitor's file to score. Only the server's memory holds it: no link, store or browser."""

    data: str = ""  # whose models score the new file
    new: NewFile | None = None
    offer: ScoringOffer | None = None

    def new_file_for(self, data: str) -> NewFile | None:
        return self.new if data == self.data else None

    def offer_for(self, data: str) -> ScoringOffer | None:
        return self.offer if self.offer and self.offer.data == data else None

    def decline(self) -> None:
        self.offer = None

    def choose_sheet(self, sheet: str) -> None:
        self.new = self.new and replace(self.new, sheet=sheet)

    def drop_for(self, gone: list[str]) -> None:
        """Drops the file and the offer that belong to data which is no longer here."""
        if self.data in gone:
            self.data, self.new = "", None
        if self.offer and self.offer.data in gone:
            self.offer = None
