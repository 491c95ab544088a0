"""The visitor's own model: an upload, one that came with a link, or one that is not here."""

from dataclasses import dataclass, field

from analysis.files import File
from analysis.opened.model import trained_in
from data.errors import DataError
from sharing.links import DataReference
from sharing.shared_model import receive_model
from text.message import NOTHING, Message, say, sentences
from visit.own import HANDED, Absence, Own, fingerprint_of


@dataclass
class OwnModel(Own):
    file: File | None = None
    included: DataReference | None = None  # what the user agreed to share
    expires: float | None = None

    @property
    def reference(self) -> DataReference:
        """How a link speaks of it."""
        if self.file is None:  # the address keeps it, for a store that is only down
            return self.linked
        return self.included if self.included and not self.withheld else self.private

    @property
    def why_absent(self) -> Message:
        if self.failure:
            return sentences(say("The link's model could not be opened."), self.failure)
        if self.absence is Absence.LEFT_OUT:
            return say(
                "The XGBoost model behind this view is not here: to keep it private, an address"
                " goes without it."
            )
        return self.why_gone

    def fetch(self, reference: DataReference) -> None:
        self.linked, self.failure = reference, NOTHING
        if self.file is not None:
            return
        if handed := HANDED.get(reference.fingerprint):
            self.name, self.file = handed.name, handed
        elif reference.inline or reference.stored:
            try:
                file, self.expires = receive_model(reference)
                trained_in(file, False)
            except DataError as error:
                self.failure = error.message
            else:
                self.file, self.included, self.withheld = file, reference, False
                self.name = self.name or file.name

    def remove(self) -> None:
        self.file = self.included = None
        super().remove()

    def lose_stored_copy(self, entry: str) -> None:
        if self.included and self.included.stored == entry:
            self.included = None
        super().lose_stored_copy(entry)


@dataclass
class Opening:
    """Models are known by their fingerprints."""

    models: dict[str, OwnModel] = field(default_factory=dict)
    shown: OwnModel | None = None  # in place of the XGBoost page's own trees
    offered: int = 0  # how many files were, refused ones too
    leads_to_page: bool = False  # the last one did, and the visitor has yet to be taken there

    @property
    def held(self) -> OwnModel | None:
        return next((each for each in self.models.values() if each.file), None)

    def known_as(self, reference: DataReference) -> OwnModel:
        return self.models.setdefault(reference.fingerprint, OwnModel(reference))

    def follow(self, reference: DataReference | None) -> None:
        """A link to trees that are grown here sets the model aside."""
        self.shown = None
        if reference:
            self.shown = self.known_as(reference)
            self.shown.fetch(reference)

    def take(self, file: File) -> None:
        """A file that is refused changes nothing."""
        trained_in(file, False)
        model = self.known_as(DataReference(fingerprint_of(file)))
        for other in self.models.values():
            if other.file and other is not model:
                other.remove()
        model.name, model.file, model.failure, self.shown = file.name, file, NOTHING, model

    def close(self) -> None:
        if self.shown:
            self.shown.remove()
        self.shown = None

    def show_held(self) -> None:
        self.shown = self.held
