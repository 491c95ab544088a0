"""Rows over which the linear model and the trees differ, and each model's account of one."""

from dataclasses import dataclass

import numpy as np

from analysis import settings as S
from analysis.common.held_out import predictions
from analysis.common.surface import MOST_POINTS
from analysis.compare.scores import KINDS, Models
from analysis.study import Study
from core.arrays import Floats, Ints
from core.cases import tally
from core.rows import Rows
from data.dataset import Dataset
from data.splitting import stratified_sample

MOST_DISPUTED = 15


def disputed_classes(linear: Floats, trees: Floats) -> Ints:
    """For each row, the class that the models differ over most; of two, the positive."""
    if linear.shape[1] == 2:
        return np.ones(len(linear), dtype=np.intp)
    return np.asarray(np.abs(linear - trees).argmax(axis=1))


@dataclass(frozen=True)
class Dispute:
    """The two classes whose log-odds explain a row."""

    label: int
    rival: int  # the class that the models differ over most in the other direction
    widest: int  # the class that they differ over most


def dispute_over(study: Study, models: Models, values: Floats) -> Dispute:
    """About the class that was chosen, or else the most disputed."""
    linear, trees = (models[kind].probabilities(values[None]) for kind in KINDS)
    widest = int(disputed_classes(linear, trees)[0])
    label = study.shown_class if study.settings[S.SHOWN_CLASS] in study.data.classes else widest
    gaps = (linear - trees)[0]
    along = gaps.copy() if gaps[label] >= 0 else -gaps
    along[label] = np.inf
    return Dispute(label, int(along.argmin()), widest)


@dataclass(frozen=True, kw_only=True)
class Gaps:
    """A sample of the held-out rows, with each model's probability of the row's disputed class."""

    rows: Rows
    labels: Ints
    linear: Floats
    trees: Floats
    widest: Ints  # places in the sample, which always holds them


def gaps_between(data: Dataset, models: Models) -> Gaps:
    part = data.held_out
    held = data.rows_of(part)
    # A counted row can have cases in every fold, and is shown once.
    places, first, merged = np.unique(held.places, return_index=True, return_inverse=True)
    rows = data.rows(places, tally(merged, held.counts))
    linear, trees = (predictions(data, models[kind], part)[first] for kind in KINDS)
    widest = np.argsort(-np.abs(linear - trees).max(axis=1), kind="stable")[:MOST_DISPUTED]
    drawn = np.union1d(stratified_sample(rows.y, MOST_POINTS), widest)
    labels = disputed_classes(linear[drawn], trees[drawn])
    return Gaps(
        rows=rows.where(drawn),
        labels=labels,
        linear=linear[drawn, labels],
        trees=trees[drawn, labels],
        widest=np.searchsorted(drawn, widest),
    )
