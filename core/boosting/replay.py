"""Replaying a trained ensemble on rows, to recover the η, λ and α that its file does not hold."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import islice, product
from typing import Literal

import numpy as np

from core.arrays import Array, Floats, Floats32, Ints
from core.boosting.model import Ensemble
from core.boosting.tree import Tree
from core.linear.losses import losses_and_probabilities
from core.linear.penalties import soft_threshold

ROW_ROUNDING = 2e-7  # of one row's residual or cover, which XGBoost finds in float32
SUM_ROUNDING = 1e-6  # of a number that it saved, as a share

# Why no parameters were recovered: too few different leaves to solve for them, leaves that are
# capped at one size, or any other mismatch.
Failure = Literal["few leaves", "capped", "other leaves"]
MOST_DIGITS, SCREENED_LEAVES, ROUNDINGS_TRIED = 7, 2000, 20


@dataclass(frozen=True)
class Sums:
    """One tree's nodes as saved, and the residuals, covers and weights of the rows in each."""

    nodes: Array
    residual: Floats
    cover: Floats
    weight: Floats

    @property
    def excess_cover(self) -> Floats:
        """The saved cover minus that of the rows, in units of what rounding could explain."""
        rounding = SUM_ROUNDING * self.cover + ROW_ROUNDING * np.maximum(self.weight, 1e-6)
        return np.asarray((self.nodes["cover"] - self.cover) / rounding)


def node_totals(tree: Tree, X: Floats32, *amounts: Array | None) -> Floats:
    """Returns (amounts, nodes) sums over the rows that reach each node. None counts the rows."""
    nodes, leaves = tree.nodes, tree.leaves(X)
    totals = np.array([np.bincount(leaves, each, len(nodes)) for each in amounts], dtype=float)
    splits = np.flatnonzero(nodes["splits"])
    for depth in range(nodes["depth"][-1] - 1, -1, -1):
        level: Ints = splits[nodes["depth"][splits] == depth]
        totals[:, level] = totals[:, nodes["left"][level]] + totals[:, nodes["left"][level] + 1]
    return totals


def replayed_sums(
    ensemble: Ensemble,
    X: Floats32,
    targets: Floats,
    weights: Floats | None,
    steps_per_round: int = 1,
) -> Iterator[Sums]:
    """Yields each tree's sums. Every `steps_per_round` steps share the same residuals."""
    for step, log_odds in zip(range(ensemble.rounds), ensemble.stages(X), strict=False):
        if step % steps_per_round == 0:
            _, p = losses_and_probabilities(log_odds, targets)
            pairs = ensemble.residuals_and_covers(targets, p, weights)
        for output in range(ensemble.outputs):
            tree = ensemble.tree(step, output)
            yield Sums(tree.nodes, *node_totals(tree, X, *pairs[output].T, weights))


@dataclass(frozen=True)
class Recovered:
    """The parameters that reproduce a trained ensemble's leaves."""

    learning_rate: float
    reg_lambda: float
    reg_alpha: float


@dataclass(frozen=True, kw_only=True)
class _Nodes:
    """The nodes of all the trees, concatenated."""

    leaf: Floats
    gain: Floats
    residual: Floats
    cover: Floats
    rounding: Floats  # of the residual
    leaves: Ints
    splits: Ints
    lefts: Ints

    def solved(self, among: Ints, unknowns: int) -> Recovered | None:
        """Solves for η, λ and α by least squares, with α = 0 if there are two unknowns.

        Returns None if the leaves do not determine them.
        """
        rows = among[self.leaf[among] != 0]
        leaf, rounding = self.leaf[rows], self.rounding[rows]
        matrix = np.column_stack([self.residual[rows], -leaf, -np.sign(leaf)])[:, :unknowns]
        matrix /= rounding[:, None]
        scales = np.maximum(np.linalg.norm(matrix, axis=0), 1e-300)
        wanted = leaf * self.cover[rows] / rounding
        solution, _, rank, _ = np.linalg.lstsq(matrix / scales, wanted, rcond=1e-6)
        if rank < unknowns:
            return None
        rate, lam, *moved = (solution / scales).tolist()
        return Recovered(rate, max(lam, 0.0), max(sum(moved) / rate, 0.0) if rate else 0.0)

    def gives_leaves(self, found: Recovered, among: Ints) -> bool:
        rate, lam, alpha = astuple(found)
        shrunk = soft_threshold(self.residual[among], alpha)
        error = self.leaf[among] * (self.cover[among] + lam) - rate * shrunk
        return rate > 0 and bool((np.abs(error) <= rate * self.rounding[among]).all())

    def gives_gains(self, found: Recovered) -> bool:
        """Returns whether the parameters reproduce the gains, which took no part in solving."""
        shrunk = np.abs(soft_threshold(self.residual, found.reg_alpha))
        below = np.maximum(self.cover + found.reg_lambda, 1e-300)
        similarity = shrunk**2 / below
        rounding = ((shrunk + self.rounding) ** 2 + similarity * self.rounding) / below - similarity
        family = np.array([self.lefts, self.lefts + 1, self.splits])
        error = np.array([1, 1, -1]) @ similarity[family] - self.gain[self.splits]
        return bool((np.abs(error) <= 10 * rounding[family].sum(axis=0)).all())


def recover(trees: Sequence[Sums]) -> Recovered | Failure:
    """Returns the shortest-written parameters that give every leaf and gain, or why none do."""
    nodes = _joined(trees)
    if nodes.solved(nodes.leaves, 2) is None:
        return "few leaves"
    for found in _solutions(nodes, nodes.leaves):
        if nodes.gives_gains(found):
            return found
    sizes = np.abs(nodes.leaf[nodes.leaves])
    free = nodes.leaves[sizes < sizes.max() * (1 - SUM_ROUNDING)]
    is_capped = 3 < len(free) < len(sizes) - 1 and any(_solutions(nodes, free))
    return "capped" if is_capped else "other leaves"


def _solutions(nodes: _Nodes, among: Ints) -> Iterator[Recovered]:
    """Yields the parameters that reproduce these leaves, those with the fewest digits first."""
    screened = among[:: 1 + len(among) // SCREENED_LEAVES]
    for unknowns in (2, 3):
        solution = nodes.solved(among, unknowns)
        if solution and nodes.gives_leaves(solution, screened):
            likely = (each for each in _roundings(solution) if nodes.gives_leaves(each, screened))
            tried = (*islice(likely, ROUNDINGS_TRIED), solution)
            yield from (each for each in tried if nodes.gives_leaves(each, among))


def _roundings(solution: Recovered) -> Iterator[Recovered]:
    """Yields the solution rounded, shortest first: 0.3 before 0.30000001, and 0 before 1e-9."""

    def rounded(value: float, digits: int) -> float:
        return float(f"{value:.{digits}g}") if digits else 0.0

    values, lengths = astuple(solution), product(range(MOST_DIGITS + 1), repeat=3)
    shortened = (tuple(map(rounded, values, digits)) for digits in sorted(lengths, key=sum))
    return (Recovered(*each) for each in dict.fromkeys(shortened))


def _joined(trees: Sequence[Sums]) -> _Nodes:
    def saved(name: str) -> Floats:
        return np.concatenate([tree.nodes[name] for tree in trees])

    sizes = np.array([len(tree.nodes) for tree in trees])
    residual = np.concatenate([tree.residual for tree in trees])
    weight = np.concatenate([tree.weight for tree in trees])
    leaf, splits = saved("output"), np.flatnonzero(saved("splits"))
    # XGBoost sets a root to 0 if it lacks the minimum cover, whatever its residuals.
    is_zeroed = (saved("depth") == 0) & (leaf == 0)
    return _Nodes(
        leaf=leaf,
        gain=saved("gain"),
        residual=residual,
        cover=saved("cover"),
        rounding=SUM_ROUNDING * np.abs(residual) + ROW_ROUNDING * np.maximum(weight, 1e-6),
        leaves=np.flatnonzero((saved("left") == 0) & ~is_zeroed),
        splits=splits,
        lefts=(saved("left") + np.repeat(np.cumsum(sizes) - sizes, sizes))[splits].astype(np.intp),
    )
