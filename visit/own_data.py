"""The visitor's own data: an upload, a table that came with a link, or a file that is not here."""

from dataclasses import dataclass
from enum import Enum, auto

from analysis.files import File, table_of
from analysis.settings.kinds import Settings
from data.errors import DataError
from data.table import Table
from sharing.including import Included, receive
from sharing.links import DataReference
from text.lists import quoted
from text.message import NOTHING, Message, say

FINGERPRINT_LENGTH = 16
PREFIX = "file:"  # tells the id of own data from a sample's name
# By fingerprint. Only the server that `Lab.open` starts for its one user has any.
HANDED: dict[str, File] = {}


class Absence(Enum):
    LEFT_OUT = auto()
    RELOADED = auto()
    DISCONNECTED = auto()
    REMOVED = auto()


def why_gone(absence: Absence, file: Message) -> Message:
    """Of a file that was here."""
    return {
        Absence.RELOADED: say("Reloading the page made the app forget {file}.", file=file),
        Absence.DISCONNECTED: say(
            "The connection was lost for so long that the server forgot {file}.", file=file
        ),
        Absence.REMOVED: say(
            "This view was made from {file}, which you have since removed or replaced.", file=file
        ),
    }[absence]


def fingerprint_of(file: File) -> str:
    return file.key[:FINGERPRINT_LENGTH]


def id_of(reference: DataReference) -> str:
    return PREFIX + reference.fingerprint


@dataclass
class OwnData:
    linked: DataReference  # as a link last named it
    name: str = ""
    upload: File | None = None
    received: Table | None = None
    absence: Absence = Absence.LEFT_OUT
    failure: Message = NOTHING  # why the data that a link includes could not be had
    included: Included | None = None
    withheld: bool = False  # the data was included, and then left out again

    @classmethod
    def uploaded(cls, file: File) -> "OwnData":
        return cls(DataReference(fingerprint_of(file)), file.name, file)

    @property
    def is_here(self) -> bool:
        return self.upload is not None or self.received is not None

    @property
    def why_absent(self) -> Message:
        if self.absence is Absence.LEFT_OUT:
            return self.failure or say(
                "The file behind this view is not here: to keep it private, an address goes"
                " without its data."
            )
        return self.failure or why_gone(self.absence, quoted(self.name))

    @property
    def private(self) -> DataReference:
        return DataReference(self.linked.fingerprint)

    def table(self, settings: Settings) -> Table | None:
        return table_of(self.upload, settings) if self.upload else self.received

    def reference(self, table: Table | None, columns: frozenset[str]) -> DataReference:
        """How a link to a view of these columns speaks of the data."""
        if not self.is_here:  # the address keeps it, for a store that is only down
            return self.linked
        if table is None or self.included is None or self.withheld:
            return self.private
        return self.included.reference_for(table, columns) or self.private

    def fetch(self, reference: DataReference) -> None:
        self.linked, self.failure, self.withheld = reference, NOTHING, False
        self.received = self.included = None
        if handed := HANDED.get(reference.fingerprint):
            self.name, self.upload = handed.name, handed
        elif reference.inline or reference.stored:
            try:
                self.received, self.included = receive(reference)
            except DataError as error:
                self.failure = error.message

    def remove(self) -> None:
        self.upload = self.received = self.included = None
        self.linked, self.absence, self.failure = self.private, Absence.REMOVED, NOTHING

    def lose_stored_copy(self, entry: str) -> None:
        if self.included and self.included.reference.stored == entry:
            self.included = None
        if self.linked.stored == entry:
            self.linked = self.private
