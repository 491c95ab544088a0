"""The training rows, each scored by a model that was fitted without it. For two classes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis import workload
from analysis.cache import cached, holding
from analysis.common.model import Model
from core import progress
from core.arrays import Floats
from core.progress import Task
from core.ranking import Ranking, ranking
from data.dataset import Dataset
from text.message import say


@dataclass(frozen=True, kw_only=True)
class Refitting:
    """How a model is learnt again, schema and all, from other training rows."""

    key: str
    fit: Callable[[Dataset], Model]
    seconds: float  # for one fit, roughly


@dataclass(frozen=True)
class HeldOut:
    ranked: Ranking
    folds: int  # fewer than were asked for, if the rows are few


@cached
def held_out_folds(data: Dataset, refitting: Refitting, folds: int, seed: int) -> HeldOut:
    workload.check(
        folds * refitting.seconds,
        say("Fitting the model {folds} times", folds=folds),
        say("use fewer folds or a smaller model"),
    )

    def predict(part: Dataset) -> Floats:
        with holding([]):  # a visitor has no further use for a fold's matrices
            return np.exp(refitting.fit(part).log_probabilities(part.values, part.test)[:, 1])

    parts = data.folds(folds, seed)
    scores = np.concatenate(progress.in_threads(predict, parts, Task.CROSS_VALIDATING))
    actual = np.concatenate([part.y[part.test] == 1 for part in parts])
    counts = [part.counts[part.test] for part in parts if part.counts is not None]
    return HeldOut(ranking(actual, scores, np.concatenate(counts) if counts else None), len(parts))
