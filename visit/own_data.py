"""The visitor's own data: an upload, a table that came with a link, or a file that is not here."""

from collections.abc import Collection
from dataclasses import dataclass

from analysis.files import File, table_of
from analysis.settings.kinds import Settings
from data.errors import DataError
from data.table import Table
from sharing.including import Included, receive
from sharing.links import DataReference
from text.lists import quoted
from text.message import NOTHING, Message, say, sentences
from visit.own import HANDED, Absence, Own, fingerprint_of

PREFIX = "file:"  # tells the id of own data from a sample's name
SHARED_NAME = "shared.csv"


def id_of(reference: DataReference) -> str:
    return PREFIX + reference.fingerprint


@dataclass
class OwnData(Own):
    upload: File | None = None
    received: Table | None = None
    included: Included | None = None

    @classmethod
    def uploaded(cls, file: File) -> "OwnData":
        return cls(DataReference(fingerprint_of(file)), file.name, upload=file)

    @property
    def is_here(self) -> bool:
        return self.upload is not None or self.received is not None

    @property
    def is_excerpt(self) -> bool:
        """Whether only the columns that a link included are here."""
        return self.upload is None and self.received is not None

    @property
    def title(self) -> str:
        """Those columns are not the file, so they never go by its name."""
        return SHARED_NAME if self.is_excerpt else self.name

    @property
    def why_excerpt(self) -> Message:
        """For one who had the whole file."""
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
                "The file behind this view is not here: to keep it private, an address goes"
                " without its data."
            )
        return self.failure or self.why_gone

    def table(self, settings: Settings) -> Table | None:
        return table_of(self.upload, settings) if self.upload else self.received

    def reference(
        self, table: Table | None, columns: frozenset[str], features: Collection[str]
    ) -> DataReference:
        """How a link to a view of these columns speaks of the data."""
        if not self.is_here:  # the address keeps it, for a store that is only down
            return self.linked
        if table is None or self.included is None or self.withheld:
            return self.private
        return self.included.reference_for(table, columns, features) or self.private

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
        super().remove()

    def lose_stored_copy(self, entry: str) -> None:
        if self.included and self.included.reference.stored == entry:
            self.included = None
        super().lose_stored_copy(entry)
