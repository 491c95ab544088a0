"""Rows beside a trained model, and how they flow through its trees."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.special import rel_entr

from core.arrays import Array, Floats, Floats32, Ints
from core.linear.losses import targets_for
from core.weighted_statistics import Weights, counts_at, times
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.replay import covers_match, tree_sums
from logitlab.preparing.schema import Schema
from logitlab.preparing.terms import Amount

TREES_COMPARED = 30  # for the comparisons that are not exact
DRIFT_SHARE, DRIFT_ROWS = 0.2, 15  # of a split's rows, and the fewest that it needs
DECISIVE = 15  # a change in one tree's G statistic that chance does not give


@dataclass(frozen=True)
class GivenRows:
    """Rows beside a model, as its schema reads them."""

    trained: TrainedFile
    schema: Schema
    values: Floats
    weights: Weights = None
    y: Ints | None = None

    @cached_property
    def X(self) -> Floats32:
        return self.schema.transform(self.values)

    @cached_property
    def splits(self) -> dict[int, Array]:
        """The splits by a threshold, for each term that has any."""
        nodes = self.trained.ensemble.splits
        nodes = nodes[~np.isnan(nodes["threshold"])]
        return {j: nodes[nodes["feature"] == j] for j in np.unique(nodes["feature"]).tolist()}

    @cached_property
    def numbers(self) -> list[int]:
        """The terms that are numbers, are split on, and have a value in some row."""
        terms = self.schema.terms
        amounts = (j for j in self.splits if isinstance(terms[j].factors[0], Amount))
        return [j for j in amounts if not np.isnan(self.X[:, j]).all()]

    def sample(self, count: int) -> "GivenRows":
        """Some of the rows, with those at each column's ends, where a missing-value code lies."""
        drawn = np.random.default_rng(0).permutation(len(self.values))[:count]
        ends = [
            np.nan_to_num(sign * x, nan=np.inf).argmin() for x in self.values.T for sign in (1, -1)
        ]
        rows = np.union1d(drawn, ends)
        return GivenRows(
            self.trained, self.schema, self.values[rows], counts_at(self.weights, rows)
        )

    @property
    def has_training_cover(self) -> bool:
        """Whether the rows give the first root's cover, which does not depend on their values."""
        classes = np.arange(self.trained.classes)
        totals = np.bincount(self._labels, self.weights, len(classes)).astype(float)
        X = np.zeros((len(classes), len(self.schema.terms)), np.float32)
        first = next(tree_sums(self.trained, X, targets_for(classes, len(classes)), totals))
        return bool(abs(first.excess_cover[0]) <= 1)

    @property
    def _labels(self) -> Ints:
        """Without an outcome, any class will do for the models whose covers do not depend on it."""
        return np.zeros(len(self.values), np.intp) if self.y is None else self.y

    def column(self, term: int) -> Floats:
        return self.values[:, self.schema.terms[term].feature]

    def present(self, term: int) -> Floats32:
        return np.asarray(self.X[~np.isnan(self.X[:, term]), term])

    def holding(self, value: float) -> list[int]:
        """The terms that are split on, and have this value in some row."""
        return [j for j in self.splits if (self.X[:, j] == value).any()]

    def gives_every_cover(self, X: Floats32) -> bool:
        """Whether the model was trained on these rows, with `X` as its inputs."""
        targets = targets_for(self._labels, self.trained.classes)
        sums = tree_sums(self.trained, X, targets, times(None, self.weights))
        return covers_match(self.trained, sums)


@dataclass(frozen=True, kw_only=True)
class Flow:
    """For each split of the first trees, the share of cover that goes left: saved, and of rows."""

    tree: Ints
    term: Ints
    saved: Floats
    given: Floats
    rows: Floats  # how many reach it

    @classmethod
    def of(cls, rows: GivenRows, X: Floats32) -> "Flow":
        """The flow of `X`. Where a cover depends on the outcome, the prediction stands in."""
        trained, p = rows.trained, rows.trained.ensemble.predict_proba(X).T
        weight = trained.scale_pos_weight
        chance = p[1] / (p[1] + weight * p[0])  # as it would be without that weight
        weights = (1 + (weight - 1) * chance) * (1 if rows.weights is None else rows.weights)
        targets = p[1:] if trained.classes == 2 else p
        unweighted = replace(trained, scale_pos_weight=1.0)
        sums = tree_sums(unweighted, X, targets, weights / weights.mean())
        parts = []
        for index, each in enumerate(islice(sums, TREES_COMPARED)):
            at = np.flatnonzero(each.nodes["splits"] & (each.cover > 0))
            left, saved = each.nodes["left"][at], each.nodes["cover"]
            shares = (saved[left] / saved[at], each.cover[left] / each.cover[at])
            parts.append(
                [np.full(len(at), index), each.nodes["feature"][at], *shares, each.weight[at]]
            )
        tree, term, saved, given, reaching = map(np.concatenate, zip(*parts, strict=True))
        return cls(tree=tree, term=term, saved=saved, given=given, rows=reaching)

    def misfit(self, terms: list[int]) -> Floats:
        """Each tree's G statistic, over its splits on these terms."""
        saved, given = self.saved.clip(1e-4, 1 - 1e-4), self.given.clip(0, 1)
        each = 2 * self.rows * (rel_entr(given, saved) + rel_entr(1 - given, 1 - saved))
        return np.bincount(self.tree, each * np.isin(self.term, terms), TREES_COMPARED).astype(
            float
        )

    def drifted(self) -> tuple[int, ...]:
        """The terms whose splits send a clearly different share of rows left, the most first."""
        rows = np.where(self.rows >= DRIFT_ROWS, self.rows, 0)
        noise = np.sqrt(self.saved * np.abs(1 - self.saved) / np.maximum(rows, 1))
        gaps, chance = (
            np.bincount(self.term, rows * each) / np.maximum(np.bincount(self.term, rows), 1)
            for each in (np.abs(self.given - self.saved), 3 * noise)
        )
        return tuple(j for j in np.argsort(-gaps).tolist() if gaps[j] > max(DRIFT_SHARE, chance[j]))
