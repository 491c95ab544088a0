"""A page's model, with all that differs between kinds of model outside their own tabs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from analysis.common.model import Model
from analysis.study import Study
from text.message import NOTHING, Message
from views.common.script import Recipe
from views.controls import Finding

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Records:
    """For a CSV. Its header and cells are released names and values, so they are never messages."""

    header: Sequence[str]
    rows: Iterable[Sequence[object]]


@dataclass(frozen=True, kw_only=True)
class Download:
    label: Message
    help: Message
    file_name: str  # its end; see `ui.exporting.named`
    build: Callable[[], str | bytes | Records]
    source: str = ""  # the file whose rows it holds, if that is not the study's


@dataclass(frozen=True)
class Fitted(ABC, Generic[M]):
    json_key: str  # released
    title: Message
    model: M

    library: ClassVar[str]
    can_be_refitted: ClassVar[bool] = True  # by folds, a script and the library

    @property
    def warnings(self) -> Iterable[Message]:
        return ()

    @property
    def script_caveat(self) -> Message:
        """Why a script cannot reach the model's probabilities, and what does."""
        return NOTHING

    def cautions(self, study: Study) -> Iterable[Message]:
        """What makes a sound fit's estimates frail. Slower to find than `warnings`."""
        return ()

    @abstractmethod
    def check(self, study: Study) -> Finding:
        """Trains the library with the same settings, and compares."""

    @abstractmethod
    def recipe(self, study: Study, refits: Sequence[M]) -> Recipe:
        """For a script that fits this model, and these refits of it to folds."""

    @abstractmethod
    def downloads(self, study: Study) -> list[Download]: ...
