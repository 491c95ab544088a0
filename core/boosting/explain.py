"""Why a tree split where it did, recomputed on demand from the formulas."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Floats32, Ints
from core.boosting.binning import LARGEST, MISSING_BIN, bin_edges, columns_of, midpoints, to_bins
from core.boosting.exact import scanned_both_ways
from core.boosting.growing import MIN_GAIN, TIE_BAND
from core.boosting.model import BoostingFit, Ensemble
from core.boosting.objective import gain, residuals_and_covers, row_weights, similarity
from core.boosting.params import BoostingParams
from core.boosting.subsampling import sampled
from core.boosting.tree import NODE
from core.cases import Weights, times
from core.linear.losses import losses_and_probabilities, targets_for


@dataclass(frozen=True, kw_only=True)
class TreeInputs:
    """What one tree was grown from, row by row."""

    log_odds: Floats  # of every output, before the round
    target: Floats
    p: Floats
    residual: Floats
    cover: Floats
    in_sample: Bools
    features: Ints
    weight: Floats | None  # already in the residual and the cover
    counts: Weights
    drawn: Weights  # those of the cases that this tree was given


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
        """How near the winner's gain another is as good."""
        return 1e-8 * abs(float(self.gain[self.winner or 0]))

    def right_levels(self, index: int) -> tuple[int, ...]:
        """None, since our own search has only thresholds."""
        return ()


def tree_inputs(
    fit: BoostingFit,
    X: Floats32,
    y: Ints,
    round_index: int,
    output: int,
    counts: Weights = None,
) -> TreeInputs:
    targets = targets_for(y, max(2, fit.outputs))
    log_odds = fit.log_odds(X, round_index)
    _, p = losses_and_probabilities(log_odds, targets)
    weight = row_weights(targets, fit.params, times(None, counts))
    sample = sampled(fit.params, X.shape, round_index, output, counts)
    if weight is not None and sample.shares is not None:
        weight = weight * sample.shares
    residual, cover = residuals_and_covers(targets, p, weight)[output].T
    in_sample = np.ones(len(X), dtype=bool) if sample.rows is None else sample.rows
    return TreeInputs(
        log_odds=log_odds,
        target=targets[output],
        p=p[output],
        residual=residual,
        cover=cover,
        in_sample=in_sample,
        features=sample.features,
        weight=weight,
        counts=counts,
        drawn=sample.counts,
    )


def candidate_splits(fit: BoostingFit, X: Floats32, inputs: TreeInputs, rows: Bools) -> Candidates:
    """`rows` marks the node's rows among all the training rows, X."""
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
            scans.append(scan(feature, values, own_edges, descending, residual, cover, fit.params))
    return joined(scans)


def joined(scans: Sequence[Candidates]) -> Candidates:
    return Candidates(
        **{name: np.concatenate([vars(each)[name] for each in scans]) for name in vars(scans[0])}
    )


def scan(
    feature: int,
    values: Floats32,
    edges: Floats32 | None,
    descending: bool,
    residual: Floats,
    cover: Floats,
    params: BoostingParams,
) -> Candidates:
    """Pass the distinct values (or bins) to one side in turn, leaving missing rows on the other."""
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
        **divided(left, right, params),
    )


def divided(
    left: tuple[Floats, Floats], right: tuple[Floats, Floats], params: BoostingParams
) -> dict[str, Any]:
    """What `Candidates` holds of the two sides, from each one's Σr and cover."""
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
    """The threshold after each value is passed, in scan order."""
    if edges is not None:
        bins = distinct.astype(np.intp)
        return edges[bins[::-1] if descending else bins + 1]
    between = midpoints(distinct[:-1], distinct[1:])
    last = distinct[:1] if descending else distinct[-1:]
    with np.errstate(over="ignore"):
        gap = np.abs(last) + np.float32(1e-6)
        beyond = np.clip(last - gap if descending else last + gap, -LARGEST, LARGEST)
    return np.concatenate([between[::-1] if descending else between, beyond])


def row_contributions(ensemble: Ensemble, row: Floats32, output: int) -> Floats:
    """η × output from each round. With the first leaf, they sum to the row's log-odds."""
    trees = [ensemble.tree(index, output) for index in range(ensemble.rounds)]
    outputs = [tree.nodes["output"][tree.leaf_of(row)] for tree in trees]
    return np.array(outputs, dtype=np.float64) * ensemble.output_scale


def importance(ensemble: Ensemble) -> dict[str, Floats]:
    """Each column's total gain, total cover and count, over the splits that survived pruning."""
    splits = np.concatenate(
        [np.empty(0, NODE), *(t.nodes[t.nodes["splits"]] for t in ensemble.trees)]
    )
    weights = {"gain": splits["gain"], "cover": splits["cover"], "count": np.ones(len(splits))}
    return {
        name: np.bincount(splits["feature"], weight, minlength=ensemble.columns).astype(float)
        for name, weight in weights.items()
    }
