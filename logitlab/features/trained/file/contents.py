"""What a model's file holds, once it has been read and checked."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.arrays import Floats32, Ints
from core.boosting.trained import TrainedEnsemble
from logitlab.features.trained.file.categories import Categories
from logitlab.features.trained.file.steps import Input, Step
from logitlab.features.trained.file.units import in_data_units
from logitlab.preparing.terms import Recoding
from logitlab.text.message import Message


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainedFile:
    key: str  # equal exactly when the file and the rounds in use are
    ensemble: TrainedEnsemble  # with thresholds in the units of the data's columns
    inputs: tuple[Input, ...]  # of the trees
    recodings: tuple[Recoding | None, ...]  # by input
    names: tuple[str, ...]  # of the data's columns; f0, f1… if the file has none
    types: tuple[str, ...]  # XGBoost's "float", "int", "i" or "c"; "" if the file has none
    categories: Mapping[int, Categories]  # by column
    classes: int
    class_names: tuple[str, ...] = ()  # only a pipeline's file can have them
    is_pipeline: bool = False
    objective: str
    booster: Literal["gbtree", "dart"]
    version: str
    scale_pos_weight: float
    best_iteration: int | None  # counted from 0, as XGBoost does
    rounds_saved: int
    rounds_used: int
    # The ensemble has one tree an output in each of its rounds, and so this many for XGBoost's one.
    steps_per_round: int
    notes: tuple[Message, ...]

    @property
    def knows_its_steps(self) -> bool:
        """Whether it is known what was done to the columns before training."""
        return self.is_pipeline or any(each.steps for each in self.inputs)

    def thresholds(self) -> tuple[Ints, Floats32]:
        """The column and the threshold of every split."""
        splits, columns = self.ensemble.splits, np.array([each.column for each in self.inputs])
        return columns[splits["feature"]], splits["threshold"]

    def with_steps(self, steps: Sequence[Sequence[Step]]) -> "TrainedFile":
        """The model with these steps before each input's own. Those must not change its units."""
        inputs = tuple(
            Input(each.column, (*first, *each.steps))
            for each, first in zip(self.inputs, steps, strict=True)
        )
        ensemble, recodings = in_data_units(self.ensemble, inputs, self.categories)
        key = f"{self.key} {hashlib.sha256(repr(steps).encode()).hexdigest()}"
        return replace(self, key=key, ensemble=ensemble, inputs=inputs, recodings=recodings)
