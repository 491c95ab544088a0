"""What a visitor's data and a visitor's model have in common: either may not be here."""

from dataclasses import dataclass
from enum import Enum, auto

from analysis.files import File
from sharing.links import DataReference
from text.lists import quoted
from text.message import NOTHING, Message, say

FINGERPRINT_LENGTH = 16
# By fingerprint. Only the server that `Lab.open` starts for its one user has any.
HANDED: dict[str, File] = {}


class Absence(Enum):
    LEFT_OUT = auto()
    RELOADED = auto()
    DISCONNECTED = auto()
    REMOVED = auto()


def fingerprint_of(file: File) -> str:
    return file.key[:FINGERPRINT_LENGTH]


@dataclass
class Own:
    linked: DataReference  # as a link last named it
    name: str = ""
    absence: Absence = Absence.LEFT_OUT
    failure: Message = NOTHING  # why what a link includes could not be had
    withheld: bool = False  # it was included, and then left out again

    @property
    def private(self) -> DataReference:
        return DataReference(self.linked.fingerprint)

    @property
    def why_gone(self) -> Message:
        """Of a file that was here."""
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
        self.linked, self.absence, self.failure = self.private, Absence.REMOVED, NOTHING

    def lose_stored_copy(self, entry: str) -> None:
        if self.linked.stored == entry:
            self.linked = self.private
