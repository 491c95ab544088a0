"""What surfaces, scores and exports ask of a model."""

from typing import Protocol

from core.arrays import Floats, Ints
from data.dataset import Dataset
from data.schema import Schema


class Model(Protocol):
    """`values` are features as its schema reads them; results are (rows, classes)."""

    @property
    def key(self) -> str: ...

    @property
    def schema(self) -> Schema: ...

    def probabilities(self, values: Floats, rows: Ints | None = None) -> Floats: ...

    def log_probabilities(self, values: Floats, rows: Ints | None = None) -> Floats: ...

    def refit(self, data: Dataset) -> "Model":
        """The same kind of model with the same settings, learnt from other training rows."""

    def fit_seconds(self, data: Dataset) -> float:
        """Roughly how long a fit to these training rows takes."""

    def cuts(self, held: Floats, moving: tuple[int, ...]) -> dict[int, Floats]:
        """For each moving number along which it changes only in steps, where: weightiest first.

        The features that do not move have their values in `held`.
        """
