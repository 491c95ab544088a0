"""A page's model, with its warnings, its cross-check and its exports."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from core.arrays import Array
from core.rows import Rows
from logitlab.kit.controls import Finding
from logitlab.kit.model import Model
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import NOTHING, Message

BALANCING = (
    "    totals = np.bincount(y, weights)\n"
    "    weights = weights * totals.mean() / totals[y]  # every class weighs the same"
)


M = TypeVar("M", bound=Model)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A model's part of the exported script.

    Its code can use `X`, `y`, `TERMS`, `CLASSES` and `rows_of(part)`. Users' text enters a script
    only through `repr`, and never into a comment.
    """

    library: str
    imports: Sequence[str]
    functions: Sequence[str]  # among them `predict(model, X)`
    # The expression that fits this model or refit, given what its parts' names begin with.
    fitting: Callable[[Any, str], str]
    printing: str = ""  # of `model`
    parts: Callable[[Dataset], dict[str, Rows]] = lambda data: {"train": data.rows(data.train)}
    recoded: Callable[[Array], Array] = np.asarray  # the model's columns, as the table has them
    notes: Sequence[str] = ()  # on the table
    if_different: Message  # what it prints if its results are not the app's


@dataclass(frozen=True)
class Records:
    """The contents of a CSV. Header and cells are released names and values, never messages."""

    header: Sequence[str]
    rows: Iterable[Sequence[object]]


@dataclass(frozen=True, kw_only=True)
class Download:
    label: Message
    help: Message
    file_name: str  # its end; see `logitlab.app.panels.export.named`
    build: Callable[[], str | bytes | Records]
    source: str = ""  # the file whose rows it holds, if that is not the study's


@dataclass(frozen=True)
class PageModel(ABC, Generic[M]):
    json_key: str  # released
    title: Message
    model: M

    library: ClassVar[str]

    @property
    def warnings(self) -> Iterable[Message]:
        return ()

    @property
    def script_caveat(self) -> Message:
        """Why a script cannot reach the model's probabilities, and what does."""
        return NOTHING

    def cautions(self, study: Study) -> Iterable[Message]:
        """Reasons to distrust a sound fit's estimates. They are slower to find than `warnings`."""
        return ()

    @abstractmethod
    def check(self, study: Study) -> Finding:
        """Trains the library with the same settings, and compares."""

    @abstractmethod
    def recipe(self, study: Study, refits: Sequence[M]) -> Recipe:
        """The code for a script that fits this model, and these refits of it to folds."""

    @abstractmethod
    def downloads(self, study: Study) -> list[Download]: ...
