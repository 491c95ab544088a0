"""Boosted trees as a Model, with their surfaces and costs by round, and feature importance."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_expit, log_softmax

from core.arrays import Array, Bools, Floats, Floats32, Ints, row_blocks
from core.boosting import explain
from core.boosting.contributions import contributions
from core.boosting.model import Ensemble
from core.linear.losses import class_probabilities, losses_and_probabilities, targets_for
from core.rows import Rows
from logitlab.features.boosting.shap import shap_values
from logitlab.kit.model import Means
from logitlab.kit.plane import Plane
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.schema import VALUES_AT_ONCE, Schema


@dataclass(frozen=True)
class BoostedModel:
    key: str
    schema: Schema
    ensemble: Ensemble

    def probabilities(self, values: Floats, rows: Ints | None = None) -> Floats:
        return class_probabilities(self._logits(values, rows))

    def log_probabilities(self, values: Floats, rows: Ints | None = None) -> Floats:
        """(rows, classes), from the logits, so that a tiny probability does not become 0."""
        logits = self._logits(values, rows)
        if len(logits) == 1:
            return np.column_stack([log_expit(-logits[0]), log_expit(logits[0])])
        return np.asarray(log_softmax(logits, axis=0).T)

    def _logits(self, values: Floats, rows: Ints | None) -> Floats:
        rows = np.arange(len(values)) if rows is None else rows
        logits = np.empty((self.ensemble.outputs, len(rows)))
        for block in row_blocks(len(rows), 2 * VALUES_AT_ONCE // len(self.schema.terms)):
            logits[:, block] = self.ensemble.log_odds(self.schema.transform(values, rows[block]))
        return logits

    def refit(self, data: Dataset) -> "BoostedModel":
        raise NotImplementedError("Only trees that were trained here have settings to refit with.")

    def fit_seconds(self, data: Dataset) -> float:
        return math.inf

    def cuts(self, held: Floats, moving: tuple[int, ...]) -> dict[int, Floats]:
        return _thresholds_in_slice(self.ensemble, self.schema, held, moving)

    @property
    def reweights_classes(self) -> bool:
        return False

    @property
    def steps_per_row(self) -> int:
        return max(1, len(self.ensemble.trees))

    def partial_dependence(self, values: Floats, shares: Floats) -> Means:
        """A function for the mean prediction with one feature fixed. It redoes only its terms."""
        schema, ensemble = self.schema, self.ensemble
        X, sources = schema.transform(values), schema.sources
        split_on = np.zeros(len(sources), dtype=bool)
        for tree in ensemble.trees:
            split_on[tree.nodes["feature"][tree.nodes["splits"]]] = True
        unchanged = shares @ ensemble.predict_proba(X)

        def means(feature: int, points: Floats) -> Floats:
            own = np.flatnonzero(sources == feature)
            if not split_on[own].any():
                return np.tile(unchanged, (len(points), 1))
            moved = np.tile(values[0], (len(points), 1))
            moved[:, feature] = points
            terms = replace(schema, terms=tuple(schema.terms[j] for j in own)).transform(moved)
            changed = np.tile(X, (len(points), 1))
            changed[:, own] = terms.repeat(len(X), axis=0)
            p = ensemble.predict_proba(changed).reshape(len(points), len(X), -1)
            return np.asarray(shares @ p)

        return means

    def contributions(
        self, values: Floats, weights: Floats, features: list[int]
    ) -> tuple[None, Floats]:
        X, places = self.schema.transform(values), np.searchsorted(features, self.schema.sources)
        return None, contributions(self.ensemble, X, places, len(features)).astype(float)

    def shap_values(self, data: Observations, values: Floats) -> Floats:
        """TreeSHAP values. They need no `data`, as the covers stand in for the training rows."""
        return shap_values(self, values)

    @property
    def several_classes(self) -> bool:
        """Whether there are more than two classes, each with trees and a logit of its own."""
        return self.ensemble.outputs > 1

    def output_of(self, label: int) -> int:
        return label if self.several_classes else 0

    def first_probability(self, label: int) -> float:
        return float(class_probabilities(self.ensemble.first_leaf[:, None])[0, label])

    @property
    def splits_grown(self) -> int:
        return sum(int(np.count_nonzero(tree.nodes["left"])) for tree in self.ensemble.trees)

    @property
    def splits_kept(self) -> int:
        return sum(int(np.count_nonzero(tree.nodes["splits"])) for tree in self.ensemble.trees)


def _thresholds_in_slice(
    ensemble: Ensemble, schema: Schema, held: Floats, moving: tuple[int, ...]
) -> dict[int, Floats]:
    """For each moving number, its distinct thresholds, the greatest total gain first."""
    numbers = [feature for feature in moving if not schema.features[feature].levels]
    if not ensemble.trees:
        return {feature: np.empty(0) for feature in numbers}
    row = schema.transform(held[None])[0]
    splits = _splits_reached(ensemble, row, np.isin(schema.sources, moving))
    sources = schema.sources[splits["feature"]]
    return {feature: _by_gain(splits[sources == feature]) for feature in numbers}


def _splits_reached(ensemble: Ensemble, row: Floats32, moves: Bools) -> Array:
    """The splits that a row can reach if the columns in `moves` may take any value."""
    trees = [tree.nodes for tree in ensemble.trees]
    # As bytes, since NumPy would compare the record types of every pair of trees.
    nodes = np.frombuffer(b"".join(tree.tobytes() for tree in trees), trees[0].dtype)
    sizes = np.array([len(tree) for tree in trees])
    level = np.cumsum(sizes) - sizes
    lefts = nodes["left"] + np.repeat(level, sizes)
    reached, by_levels = np.zeros(len(nodes), dtype=bool), np.zeros(len(nodes), dtype=bool)
    for tree, start in zip(ensemble.trees, level, strict=True):
        if len(tree.level_keys):
            by_levels[start : start + len(tree.nodes)] = tree.turns_left(row)
    while len(level := level[nodes["splits"][level]]):
        reached[level] = True
        columns = nodes["feature"][level]
        left, both = row[columns] < nodes["threshold"][level], moves[columns]
        left |= np.isnan(row[columns]) & nodes["missing_left"][level]
        left |= by_levels[level]
        level = np.concatenate([lefts[level[both | left]], lefts[level[both | ~left]] + 1])
    return nodes[reached]


def _by_gain(splits: Array) -> Floats:
    thresholds, which = np.unique(splits["threshold"], return_inverse=True)
    gains = np.bincount(which, splits["gain"], minlength=len(thresholds))
    return np.asarray(thresholds[np.argsort(-gains, kind="stable")], dtype=float)


def surfaces_by_round(plane: Plane, model: BoostedModel, rounds: list[int]) -> list[Floats]:
    stages = enumerate(model.ensemble.stages(model.schema.transform(plane.grid())))
    return [
        class_probabilities(z).reshape(*plane.shape, -1) for done, z in stages if done in rounds
    ]


def costs_by_round(model: BoostedModel, data: Dataset, rows: Rows) -> Floats:
    targets = targets_for(rows.y, len(data.classes))
    stages = model.ensemble.stages(model.schema.transform(data.values, rows.places))
    losses = (losses_and_probabilities(z, targets)[0] for z in stages)
    return np.array([np.average(each, weights=rows.weights) for each in losses])


def importance(model: BoostedModel) -> dict[str, Floats]:
    """Each feature's total "gain", "cover" and "count", over the splits of all its columns."""
    schema = model.schema
    return {
        name: np.bincount(schema.sources, by_column, minlength=len(schema.features)).astype(float)
        for name, by_column in explain.importance(model.ensemble).items()
    }


def most_important_first(model: BoostedModel, by: str = "gain") -> list[int]:
    return [int(feature) for feature in np.argsort(-importance(model)[by], kind="stable")]
