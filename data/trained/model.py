"""A model as its file has it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from core.boosting.opened import OpenedEnsemble
from data.trained.categories import Categories
from text.message import Message


@dataclass(frozen=True, eq=False, kw_only=True)
class Trained:
    key: str  # equal exactly when the file and the rounds in use are
    ensemble: OpenedEnsemble
    names: tuple[str, ...]  # of its columns; f0, f1… if the file has none
    types: tuple[str, ...]  # XGBoost's "float", "int", "i" or "c"; "" if the file has none
    categories: Mapping[int, Categories]  # by column
    classes: int
    objective: str
    booster: Literal["gbtree", "dart"]
    version: str
    scale_pos_weight: float
    missing: float | None  # XGBClassifier's `missing`, if the file has one that is a number
    best_iteration: int | None  # counted from 0, as XGBoost does
    rounds_saved: int
    rounds_used: int
    # The ensemble has one tree an output in each of its rounds, and so this many for XGBoost's one.
    steps_per_round: int
    notes: tuple[Message, ...]
