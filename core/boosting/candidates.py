"""The candidate splits of a node, recomputed on demand from the formulas.

`candidate_splits` repeats the search of a tree that was grown here. `trained_candidates`
reconstructs that of a tree that XGBoost trained, beside the split that it chose.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Floats32, Ints
from core.boosting.binning import LARGEST, MISSING_BIN, bin_edges, columns_of, midpoints, to_bins
from core.boosting.exact import scanned_both_ways
from core.boosting.explain import TreeInputs
from core.boosting.growing import MIN_GAIN, TIE_BAND
from core.boosting.model import BoostingFit
from core.boosting.objective import gain, output, similarity
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree

MOST_LEVELS_ON_A_SIDE = 63  # XGBoost's max_cat_threshold, less 1
ROUNDING = 2e-6  # XGBoost compares similarities in float32


@dataclass(frozen=True, kw_only=True)
class Candidates:
    """Every split that the search met at a node, in the order it met them."""

    feature: Ints
    threshold: Floats32
    missing_left: Bools
    only_missing: Bools  # present values on one side, missing ones on the other
    left_cover: Floats
    right_cover: Floats
    left_similarity: Floats
    right_similarity: Floats
    gain: Floats
    allowed: Bools  # both children reach the minimum cover

    @property
    def winner(self) -> int | None:
        """The first allowed candidate that ties with the best, if it gains anything."""
        score = np.where(self.allowed, self.left_similarity + self.right_similarity, -np.inf)
        if not self.allowed.any() or self.gain[score.argmax()] <= MIN_GAIN:
            return None
        return int(np.argmax(score >= score.max() * (1 - TIE_BAND)))

    @property
    def tie_band(self) -> float:
        """The difference in gain within which another candidate ties with the winner."""
        return 1e-8 * abs(float(self.gain[self.winner or 0]))

    def right_levels(self, index: int) -> tuple[int, ...]:
        """Returns the codes that a candidate sends right: none, as our search uses thresholds."""
        return ()


def candidate_splits(fit: BoostingFit, X: Floats32, inputs: TreeInputs, rows: Bools) -> Candidates:
    """Returns the candidates of the node whose `rows` are marked among the training rows X."""
    residual, cover = inputs.residual[rows], inputs.cover[rows]
    both_ways = scanned_both_ways(X)
    edges = bin_edges(X, inputs.counts) if fit.method == "hist" else None
    scans = []
    for feature, values in enumerate(columns_of(X, rows)):
        if feature not in inputs.features:
            continue
        own_edges = None if edges is None else edges[feature]
        if own_edges is not None:
            bins = to_bins(values[:, None].copy(), own_edges[None])[:, 0]
            values = np.where(bins == MISSING_BIN, np.nan, bins).astype(np.float32)
        for descending in (False, True) if both_ways[feature] else (True,):
            scans.append(_scan(feature, values, own_edges, descending, residual, cover, fit.params))
    return _concatenated(scans)


def _concatenated(scans: Sequence[Candidates]) -> Candidates:
    return Candidates(
        **{name: np.concatenate([vars(each)[name] for each in scans]) for name in vars(scans[0])}
    )


def _scan(
    feature: int,
    values: Floats32,
    edges: Floats32 | None,
    descending: bool,
    residual: Floats,
    cover: Floats,
    params: BoostingParams,
) -> Candidates:
    """Returns one column's candidates in one direction.

    Its distinct values, or bins, pass to one side in turn, and missing rows stay on the other.
    """
    present = ~np.isnan(values)
    distinct = np.unique(values[present])  # its own inverse is slow where most values are equal
    group = np.searchsorted(distinct, values[present])
    count = len(distinct) - 1 if present.all() and len(distinct) else len(distinct)
    direction = slice(None, None, -1 if descending else 1)
    passed_residual, passed_cover = (
        np.cumsum(np.bincount(group, weights[present])[direction], dtype=float)[:count]
        for weights in (residual, cover)
    )
    sides = [
        (passed_residual, passed_cover),
        (residual.sum() - passed_residual, cover.sum() - passed_cover),
    ]
    left, right = sides[direction]
    return Candidates(
        feature=np.full(count, feature),
        threshold=_thresholds(distinct, edges, descending)[:count],
        missing_left=np.full(count, descending),
        only_missing=np.arange(count) == len(distinct) - 1,
        **_side_statistics(left, right, params),
    )


def _side_statistics(
    left: tuple[Floats, Floats], right: tuple[Floats, Floats], params: BoostingParams
) -> dict[str, Any]:
    """Returns the fields of `Candidates` that follow from each side's Σr and cover."""
    (left_residual, left_cover), (right_residual, right_cover) = left, right
    on_left, on_right = similarity(*left, params), similarity(*right, params)
    parent = similarity(left_residual + right_residual, left_cover + right_cover, params)
    return {
        "left_cover": left_cover,
        "right_cover": right_cover,
        "left_similarity": on_left,
        "right_similarity": on_right,
        "gain": gain(on_left, on_right, parent),
        "allowed": np.minimum(left_cover, right_cover) >= params.least_cover,
    }


def _thresholds(distinct: Floats32, edges: Floats32 | None, descending: bool) -> Floats32:
    """Returns the threshold after each value is passed, in scan order."""
    if edges is not None:
        bins = distinct.astype(np.intp)
        return edges[bins[::-1] if descending else bins + 1]
    between = midpoints(distinct[:-1], distinct[1:])
    last = distinct[:1] if descending else distinct[-1:]
    with np.errstate(over="ignore"):
        gap = np.abs(last) + np.float32(1e-6)
        beyond = np.clip(last - gap if descending else last + gap, -LARGEST, LARGEST)
    return np.concatenate([between[::-1] if descending else between, beyond])


@dataclass(frozen=True, kw_only=True)
class Search:
    """How XGBoost searched the columns, as far as its trees show."""

    edges: Mapping[int, Floats32]  # by numeric column; one without is cut between all its values
    single_levels: frozenset[int]  # categories that are split one level from the rest
    level_sets: frozenset[int]  # and those whose levels are put in order, and cut anywhere


@dataclass(frozen=True, kw_only=True)
class TrainedCandidates(Candidates):
    """The candidates of a trained tree's node.

    For a split by levels, `threshold` holds the position of its set in `sets`.
    """

    sets: Mapping[int, list[Ints]]  # by column: the codes that go right
    has_split: bool  # if so, the split that was made is the first candidate

    @property
    def winner(self) -> int | None:
        return 0 if self.has_split else None

    def right_levels(self, index: int) -> tuple[int, ...]:
        sets = self.sets.get(int(self.feature[index]))
        return tuple(sorted(sets[int(self.threshold[index])].tolist())) if sets else ()

    @property
    def tie_band(self) -> float:
        return float(ROUNDING * (self.left_similarity[0] + self.right_similarity[0]))


@dataclass(frozen=True)
class NodeRows:
    """The rows that reach one node, with their residuals and covers."""

    X: Floats32
    residual: Floats
    cover: Floats


def trained_candidates(
    tree: Tree, node: int, rows: NodeRows, search: Search, params: BoostingParams
) -> TrainedCandidates:
    """Returns the candidates of a trained tree's node, with the split that it made first.

    The file does not hold the minimum cover, so that rules out only candidates that would otherwise
    have won.
    """
    scans, sets = [], {}
    for column in range(rows.X.shape[1]):
        if column in search.single_levels | search.level_sets:
            sets[column] = list(_level_sets(column, rows, search, params))
            scans.append(_by_levels(column, sets[column], rows, params))
        else:
            scans += _by_thresholds(column, search.edges.get(column), rows, params)
    found, has_split = _concatenated(scans), bool(tree.nodes["splits"][node])
    if has_split:
        own = _chosen_split(tree, node, rows, params)
        others = _only(found, ~_divides_alike(found, own))
        if (column := int(own.feature[0])) in sets:
            own = replace(own, threshold=np.array([len(sets[column])], np.float32))
            sets[column].append(tree.right_levels(node))
        found = _concatenated([own, others])
    candidates = TrainedCandidates(**vars(found), sets=sets, has_split=has_split)
    if not has_split:
        return candidates
    return replace(
        candidates, allowed=found.allowed | (found.gain <= found.gain[0] + candidates.tie_band)
    )


def _only(candidates: Candidates, kept: Bools) -> Candidates:
    return Candidates(**{f.name: getattr(candidates, f.name)[kept] for f in fields(Candidates)})


def _divides_alike(found: Candidates, own: Candidates) -> Bools:
    """Marks the candidates that divide the rows as `own` does, whichever side is the left."""

    def left_is(cover: Floats, similarity: Floats) -> Bools:
        same_cover = np.isclose(found.left_cover, cover, rtol=1e-9, atol=1e-12)
        return same_cover & np.isclose(found.left_similarity, similarity, rtol=1e-7, atol=1e-12)

    as_it_is = left_is(own.left_cover, own.left_similarity)
    mirrored = left_is(own.right_cover, own.right_similarity)
    # Two thresholds can have mirrored sums by chance; sets and blanks can be mirrored in fact.
    may_mirror = found.only_missing & own.only_missing | np.isnan(own.threshold)
    return np.asarray((found.feature == own.feature) & (as_it_is | mirrored & may_mirror))


def _chosen_split(tree: Tree, node: int, rows: NodeRows, params: BoostingParams) -> Candidates:
    split, left = tree.nodes[node : node + 1], tree.goes_left(node, rows.X)
    blank = np.isnan(rows.X[:, split["feature"][0]])
    return Candidates(
        feature=split["feature"].astype(np.intp),
        threshold=split["threshold"],
        missing_left=split["missing_left"],
        only_missing=np.array([np.array_equal(blank, left == split["missing_left"])]),
        **_side_statistics(
            (rows.residual[left].sum(keepdims=True), rows.cover[left].sum(keepdims=True)),
            (rows.residual[~left].sum(keepdims=True), rows.cover[~left].sum(keepdims=True)),
            params,
        ),
    )


def _by_thresholds(
    column: int, edges: Floats32 | None, rows: NodeRows, params: BoostingParams
) -> Iterator[Candidates]:
    values = rows.X[:, column]
    blank = np.isnan(values)
    if edges is not None:
        bins = np.searchsorted(edges[1:-1], values, side="right")
        values = np.where(blank, np.nan, bins).astype(np.float32)
    for descending in (False, True) if blank.any() else (False,):
        yield _scan(column, values, edges, descending, rows.residual, rows.cover, params)


def _level_totals(column: int, rows: NodeRows) -> tuple[Ints, Floats, Floats]:
    """Returns the codes that occur in the node, with each one's Σr and cover."""
    named = rows.X[:, column] >= 0
    codes, group = np.unique(rows.X[named, column].astype(np.intp), return_inverse=True)
    residual, cover = (np.bincount(group, each[named]) for each in (rows.residual, rows.cover))
    return codes, residual.astype(float), cover.astype(float)


def _level_sets(
    column: int, rows: NodeRows, search: Search, params: BoostingParams
) -> Iterator[Ints]:
    """Yields the sets of levels to try. Sorted by output, the best is a run from one end."""
    codes, residual, cover = _level_totals(column, rows)
    if column in search.single_levels:
        yield from codes[:, None]
        return
    ordered = codes[np.argsort(output(residual, cover, params), kind="stable")]
    for count in range(1, len(ordered) + 1):
        if min(count, len(ordered) - count) <= MOST_LEVELS_ON_A_SIDE:
            # Either side makes the same split, and the shorter is the easier to read.
            yield ordered[count:] if 0 < len(ordered) - count < count else ordered[:count]


def _by_levels(column: int, sets: list[Ints], rows: NodeRows, params: BoostingParams) -> Candidates:
    """Returns the candidates that send each set right: with blanks left, then with them right."""
    codes, residual, cover = _level_totals(column, rows)
    blank = np.isnan(rows.X[:, column])
    totals = np.array([residual, cover, np.ones(len(codes))]).T
    right = np.array([totals[np.searchsorted(codes, each)].sum(axis=0) for each in sets])
    right, places = right.reshape(-1, 3), np.arange(len(sets), dtype=np.float32)
    if blank.any():
        blanks = np.array([rows.residual[blank].sum(), rows.cover[blank].sum(), 1])
        right, places = np.vstack([right, right + blanks]), np.tile(places, 2)
    found = Candidates(
        feature=np.full(len(right), column),
        threshold=places,
        missing_left=np.arange(len(right)) < len(sets),
        only_missing=np.zeros(len(right), dtype=bool),
        **_side_statistics(
            (rows.residual.sum() - right[:, 0], rows.cover.sum() - right[:, 1]),
            (right[:, 0], right[:, 1]),
            params,
        ),
    )
    return _only(found, right[:, 2] < len(codes) + blank.any())  # something must go left
