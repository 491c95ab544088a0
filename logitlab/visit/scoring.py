"""A visitor's file to score. Only the server's memory holds it: no link, store or browser does."""

from dataclasses import dataclass, replace

from logitlab.kit.files import File, NewFile
from logitlab.kit.study import Study
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say


@dataclass(frozen=True, kw_only=True)
class ScoringOffer:
    """An upload that waits to be scored, or to become the data."""

    data: str
    file: File
    question: Message

    @classmethod
    def of(cls, data: str, study: Study, file: File) -> "ScoringOffer":
        question = say(
            "{file} has the columns that the model of {data} uses, but no values of {target}.",
            file=quoted(file.name),
            data=quoted(study.name),
            target=quoted(study.target),
        )
        return cls(data=data, file=file, question=question)


@dataclass
class Scoring:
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

    def let_go(self, gone: list[str]) -> None:
        """Of all that belongs to data which is no longer here."""
        if self.data in gone:
            self.data, self.new = "", None
        if self.offer and self.offer.data in gone:
            self.offer = None
