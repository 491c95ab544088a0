"""Two models' predictions for the same rows: the paired differences in scores, and the gaps."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import metrics
from core.arrays import Floats, Ints
from core.ranking import roc_area, roc_influence
from core.rows import Estimate, Rows
from core.weighted_statistics import Counts, counts_at, tally
from logitlab.features.evaluation.scores import against_rest, curved_classes
from logitlab.kit.model import Model, log_predictions
from logitlab.kit.plane import MOST_POINTS
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.splitting import stratified_sample

Measure = Literal["log loss", "Brier score", "ROC area", "accuracy"]
FEWEST_UNITS = 10  # an interval from fewer is too rough to decide by


@dataclass(frozen=True, kw_only=True)
class Predictions:
    """A model's predictions for the held-out rows; or, if there is no target, for all rows."""

    key: str
    places: Ints  # a counted row is here once for each fold that has cases of it
    counts: Counts
    logs: Floats  # the log probabilities, (rows, classes)
    threshold: float

    @property
    def p(self) -> Floats:
        return np.asarray(np.exp(self.logs))

    @property
    def classes(self) -> Ints:
        return metrics.predicted_classes(self.p, self.threshold)


def predictions_by(data: Observations, model: Model, threshold: float) -> Predictions:
    if isinstance(data, Dataset):
        rows = data.rows_of(data.held_out)
        places, counts, logs = rows.places, rows.counts, log_predictions(data, model, data.held_out)
    else:
        places, counts, logs = data.train, data.counts, _log_probabilities(data, model)
    key = f"{data.key} {model.key} {threshold}"
    return Predictions(key=key, places=places, counts=counts, logs=logs, threshold=threshold)


@cached
def _log_probabilities(data: Observations, model: Model) -> Floats:
    return model.log_probabilities(data.values, data.train)


@dataclass(frozen=True, kw_only=True)
class Difference:
    first: float
    second: float
    gain: Estimate  # how much better the second model is, paired row by row

    @property
    def winner(self) -> int | None:
        """The better model, 0 for the first and 1 for the second; None if the interval holds 0."""
        low, high = self.gain.interval or (0, 0)
        return 1 if low > 0 else 0 if high < 0 else None


@cached
def differences(
    data: Dataset, first: Predictions, second: Predictions
) -> dict[Measure, Difference]:
    """The paired difference in each measure; empty if too few rows are held out."""
    rows, both = data.rows_of(data.held_out), (first, second)
    if data.held_out == "training" or rows.units < FEWEST_UNITS:
        return {}
    by_measure: dict[Measure, Difference | None] = {
        "log loss": _paired(rows, [metrics.log_losses(rows.y, each.logs) for each in both], -1),
        "Brier score": _paired(rows, [metrics.brier_scores(rows.y, each.p) for each in both], -1),
        "ROC area": _paired_areas(rows, np.array([first.p, second.p])),
        "accuracy": _paired(rows, [1.0 * (each.classes == rows.y) for each in both]),
    }
    return {measure: each for measure, each in by_measure.items() if each}


def _paired(rows: Rows, by_row: list[Floats], sign: int = 1) -> Difference:
    first, second = by_row
    return Difference(
        first=rows.mean(first).value,
        second=rows.mean(second).value,
        gain=rows.mean(sign * (second - first)),
    )


def _paired_areas(rows: Rows, p: Floats) -> Difference | None:
    """The difference in ROC area, averaged over the classes that have curves."""
    areas, influences = [], []
    for label in curved_classes(rows, p.shape[2]):
        one, other = (roc_influence(against_rest(rows, label), each[:, label]) for each in p)
        areas.append((one[0], other[0]))
        influences.append(other[1] - one[1])
    if not areas:
        return None
    first, second = np.mean(areas, axis=0).tolist()
    gain = roc_area(rows, second - first, np.mean(influences, axis=0))
    return Difference(first=first, second=second, gain=gain)


def disputed_classes(first: Floats, second: Floats) -> Ints:
    """For each row, the class that the models differ over most; of two, the positive."""
    if first.shape[1] == 2:
        return np.ones(len(first), dtype=np.intp)
    return np.asarray(np.abs(first - second).argmax(axis=1))


@dataclass(frozen=True, kw_only=True)
class Gaps:
    """A sample of the predicted rows, with each model's probability of the row's disputed class."""

    places: Ints
    counts: Counts
    labels: Ints
    p: Floats  # (2, rows)
    classes: Ints  # the predicted ones, (2, rows)
    listed: Ints  # places in the sample, which always holds them; the widest gap first


def gaps_between(
    data: Observations, first: Predictions, second: Predictions, most: int, *, changed: bool = False
) -> Gaps:
    """The gaps, with the `most` widest listed. With `changed`, only where the classes differ."""
    classes = np.array([first.classes, second.classes])
    differs = classes[0] != classes[1]
    # A counted row can have cases in every fold. It is shown once, in a fold where it differs.
    order = np.argsort(~differs, kind="stable") if changed else np.arange(len(differs))
    places, once, merged = np.unique(first.places[order], return_index=True, return_inverse=True)
    counts = None if first.counts is None else tally(merged, first.counts[order])
    once = order[once]
    one, other = first.p[once], second.p[once]
    widest = np.argsort(-np.abs(one - other).max(axis=1), kind="stable")
    listed = (widest[differs[once][widest]] if changed else widest)[:most]
    drawn = np.union1d(stratified_sample(data.strata[places], MOST_POINTS), listed)
    labels = disputed_classes(one[drawn], other[drawn])
    return Gaps(
        places=places[drawn],
        counts=counts_at(counts, drawn),
        labels=labels,
        p=np.array([one[drawn, labels], other[drawn, labels]]),
        classes=classes[:, once[drawn]],
        listed=np.searchsorted(drawn, listed),
    )
