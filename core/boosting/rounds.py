"""One round of boosting: residuals, a sample and a tree for each output, and new log-odds."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from core import progress
from core.arrays import Bools, Floats, Floats32, Ints
from core.boosting.binning import bin_edges
from core.boosting.exact import ExactGrower
from core.boosting.growing import Rules, add_leaf_outputs
from core.boosting.histogram import HistogramGrower
from core.boosting.objective import SMALLEST_COVER, first_leaf, residuals_and_covers, row_weights
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree
from core.compiled import interpretable, kernel
from core.linear.losses import losses_and_probabilities
from core.progress import Task
from core.weighted_statistics import Weights, cases_in, times

Grower = ExactGrower | HistogramGrower


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The rows and columns that one tree is grown on."""

    features: Ints
    rows: Bools | None = None  # None for all
    counts: Weights = None  # of counted rows, the cases that were drawn
    shares: Floats | None = None  # the drawn share of each row's cases; None if all were drawn


def sample_for_tree(
    params: BoostingParams,
    shape: tuple[int, ...],
    round_index: int,
    output: int,
    counts: Weights = None,
) -> Sample:
    """Draws one tree's sample. It is seeded by the tree, so it can be drawn again.

    Each case of a counted row is drawn by itself.
    """
    rows, columns = shape
    if params.subsample == 1 and params.colsample_bytree == 1:
        return Sample(features=np.arange(columns), counts=counts)
    generator = np.random.default_rng([params.random_state, round_index, output])
    kept = max(1, int(params.colsample_bytree * columns + 1e-9))
    features = np.sort(np.argsort(generator.random(columns))[:kept])
    if params.subsample == 1:
        return Sample(features=features, counts=counts)
    if counts is None or counts.dtype.kind == "f":
        taken = generator.random(rows) < params.subsample
        return Sample(
            features=features, rows=taken, counts=None if counts is None else counts * taken
        )
    drawn = generator.binomial(counts, params.subsample)
    return Sample(features=features, rows=drawn > 0, counts=drawn, shares=drawn / counts)


@partial(interpretable, plain=residuals_and_covers)
@kernel
def _pairs(targets: Floats, p: Floats, weights: Floats | None) -> Floats:
    """Returns `residuals_and_covers`, computed in one pass."""
    outputs, rows = p.shape
    pairs, doubling = np.empty((outputs, rows, 2)), 1 if outputs == 1 else 2
    for k in range(outputs):
        for i in range(rows):
            weight = 1.0 if weights is None else weights[i]
            pairs[k, i, 0] = (targets[k, i] - p[k, i]) * weight
            pairs[k, i, 1] = max(doubling * p[k, i] * (1 - p[k, i]), SMALLEST_COVER) * weight
    return pairs


class BoostedRows:
    """Rows with their running log-odds, probabilities and cost."""

    def __init__(
        self, X: Floats32, targets: Floats, start: Floats, params: BoostingParams, counts: Weights
    ) -> None:
        self.X, self.targets, self.params, self.counts = X, targets, params, counts
        self.log_odds = np.repeat(start[:, None], len(X), axis=1)
        self.costs: list[float] = []
        self._total = len(X) if counts is None else counts.sum()
        self._score()

    def _score(self) -> None:
        losses, self.p = losses_and_probabilities(self.log_odds, self.targets)
        total = losses.sum() if self.counts is None else (losses * self.counts).sum()
        self.costs.append(float(total / self._total))

    @property
    def best_round(self) -> int:
        """The first round with the lowest cost. As in XGBoost, round 0 does not count."""
        return 1 + int(np.argmin(self.costs[1:]))

    def add(self, trees: list[Tree]) -> list[Tree]:
        for tree, log_odds in zip(trees, self.log_odds, strict=True):
            log_odds[:] += tree.outputs(self.X, self.params.learning_rate)
        self._score()
        return trees


class TrainingRows(BoostedRows):
    """The rows that trees grow on. A `grower` that was already made for them is reused."""

    def __init__(
        self,
        X: Floats32,
        targets: Floats,
        params: BoostingParams,
        counts: Weights,
        *,
        weights: Floats | None = None,
        grower: Grower | None = None,
    ) -> None:
        self._weights = row_weights(targets, params, times(weights, counts))
        self._given_grower = grower
        self.start = first_leaf(targets, params, self._weights)
        super().__init__(X, targets, self.start, params, counts)

    @property
    def method(self) -> str:
        return self.params.method_for(cases_in(self.X, self.counts), self.X.shape[1])

    @cached_property
    def _grower(self) -> Grower:
        if self._given_grower:
            return self._given_grower
        if self.method == "exact":
            return ExactGrower(self.X)
        return HistogramGrower(self.X, bin_edges(self.X, self.counts))

    def largest_residual(self) -> float:
        return float(np.abs(self.targets - self.p).max())

    def grow_round(self, index: int) -> list[Tree]:
        params, grower, rules = self.params, self._grower, Rules.of(self.params)
        pairs = _pairs(self.targets, self.p, self._weights)

        def grow(k: int) -> Tree:
            sample = sample_for_tree(params, self.X.shape, index, k, self.counts)
            own = pairs[k] if sample.shares is None else pairs[k] * sample.shares[:, None]
            nodes, rows = grower.grow(own, sample.rows, sample.features, rules)
            if sample.rows is None:
                add_leaf_outputs(nodes, rows, float(params.learning_rate), self.log_odds[k])
            else:
                self.log_odds[k] += Tree(nodes).outputs(self.X, params.learning_rate)
            return Tree(nodes)

        large = self.X.size > 100_000
        trees = progress.in_threads(grow, range(len(pairs)), Task.GROWING_TREES, worthwhile=large)
        self._score()
        return trees
