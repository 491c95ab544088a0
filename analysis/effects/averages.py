"""Each kind of model's way to average its probabilities, with one column set to chosen values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analysis.boosting.model import BoostedModel
from analysis.common.model import Model
from analysis.effects.columns import Cases
from analysis.linear.averaging import LinearAverages, uncertainty
from analysis.linear.model import LinearModel
from core.arrays import Floats
from core.linear.inference import Uncertainty
from data.dataset import Dataset

Means = Callable[[int, Floats], Floats]  # a feature and its points → (points, classes)


@dataclass(frozen=True, kw_only=True)
class Averager:
    model: Model
    over: Callable[[Cases], Means]
    errors: Callable[[Cases, int, Floats, int], Floats] | None = None  # of one class's means

    @property
    def key(self) -> str:
        return self.model.key


def linear_averager(data: Dataset, model: LinearModel) -> Averager:
    known = uncertainty(data, model)
    return Averager(
        model=model,
        over=lambda cases: LinearAverages(model, cases.values, cases.shares).means,
        errors=partial(_linear_errors, model, known) if known else None,
    )


def _linear_errors(
    model: LinearModel, known: Uncertainty, cases: Cases, feature: int, points: Floats, label: int
) -> Floats:
    found = LinearAverages(model, cases.values, cases.shares).at(feature, points, [label])
    return np.array([known.error(each.gradient[0]) for each in found])


def tree_averager(model: BoostedModel) -> Averager:
    return Averager(model=model, over=partial(_tree_means, model))


def _tree_means(model: BoostedModel, cases: Cases) -> Means:
    """Each of the trees' terms comes from one column alone."""
    schema, ensemble = model.schema, model.ensemble
    X, sources = schema.transform(cases.values), schema.sources
    split_on = np.zeros(len(sources), dtype=bool)
    for tree in ensemble.trees:
        split_on[tree.nodes["feature"][tree.nodes["splits"]]] = True
    unchanged = cases.shares @ ensemble.predict_proba(X)

    def means(feature: int, points: Floats) -> Floats:
        own = np.flatnonzero(sources == feature)
        if not split_on[own].any():
            return np.tile(unchanged, (len(points), 1))
        values = np.tile(cases.values[0], (len(points), 1))
        values[:, feature] = points
        terms = replace(schema, terms=tuple(schema.terms[j] for j in own)).transform(values)
        changed = np.tile(X, (len(points), 1))
        changed[:, own] = terms.repeat(len(X), axis=0)
        p = ensemble.predict_proba(changed).reshape(len(points), len(X), -1)
        return np.asarray(cases.shares @ p)

    return means
