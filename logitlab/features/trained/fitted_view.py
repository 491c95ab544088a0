"""An opened model as a page's model. How it was trained is unknown, so nothing can repeat that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.trained.model import Opened
from logitlab.kit.fitted import Download, Fitted
from logitlab.kit.study import Study
from logitlab.text.message import Message, say

CANNOT_REFIT = say(
    "There is no script or library check for an opened model, because its file does not say how it"
    " was trained."
)


@dataclass(frozen=True)
class FittedElsewhere(Fitted[BoostedModel]):
    opened: Opened

    library = "XGBoost"
    can_be_refitted = False

    @property
    def warnings(self) -> Iterable[Message]:
        """A match by position is a guess, on which every figure rests."""
        return self.model.schema.notes[:1] if self.opened.by_position else ()

    @property
    def script_caveat(self) -> Message:
        return CANNOT_REFIT

    def check(self, study: Study) -> NoReturn:
        raise DataError(CANNOT_REFIT)

    def recipe(self, study: Study, refits: Sequence[BoostedModel]) -> NoReturn:
        raise DataError(CANNOT_REFIT)

    def downloads(self, study: Study) -> list[Download]:
        return []


def opened_of(study: Study) -> Opened:
    assert study.opened
    return study.opened


def opened_models(study: Study) -> list[Fitted[Any]]:
    opened = opened_of(study)
    return [FittedElsewhere("Opened model", say("The opened model"), opened.model, opened)]
