"""An opened model on rows: whether they are its training rows, and if so how it was trained."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np

from analysis.boosting.model import BoostedModel, costs_by_round
from analysis.cache import cached
from analysis.opened.effort import check_replaying
from core.arrays import Floats, Floats32
from core.boosting.objective import row_weights
from core.boosting.params import BoostingParams
from core.boosting.recovery import Failure, Recovered, recover
from core.boosting.replay import Sums, replayed_sums
from core.cases import times
from core.linear.losses import targets_for
from data.dataset import Dataset
from data.trained.model import Trained

TREES_GLANCED_AT = 20  # enough to say that no node has more cover than these rows give it

# With "part", the covers are too small for these rows, but some of them could have made them.
Rows = Literal["training", "part", "other"]
# Why there is no arithmetic: the rows; a model whose formulas are not ours; or its leaves.
Misfit = Literal["rows", "dart", "forest", "two logits"] | Failure


@dataclass(frozen=True, kw_only=True)
class Replay:
    rows: Rows
    cover_ratio: float  # the first round's cover as it was saved, over what these rows give
    balanced: bool  # whether the covers are those of weights that balance the classes
    recovered: Recovered | None
    misfit: Misfit | None  # if nothing was recovered
    costs: Floats  # of these rows, before the first round and after each


@cached
def replay_of(trained: Trained, model: BoostedModel, data: Dataset) -> Replay:
    check_replaying(trained, len(data.train))
    X = model.schema.transform(data.values, data.train)
    sums, balanced = _while_covers_match(trained, data, X, balanced=False), False
    if not _all_match(trained, sums):
        weighted = _while_covers_match(trained, data, X, balanced=True)
        if _all_match(trained, weighted):
            sums, balanced = weighted, True
    rows, first_round = _rows(trained, sums), sums[: model.ensemble.outputs]
    found = _obstacle(trained, sums, rows) or recover(sums)
    return Replay(
        rows=rows,
        cover_ratio=sum(each.nodes["cover"][0] for each in first_round)
        / sum(each.cover[0] for each in first_round),
        balanced=balanced,
        recovered=found if isinstance(found, Recovered) else None,
        misfit=None if isinstance(found, Recovered) else found,
        costs=costs_by_round(model, data, data.rows(data.train)),
    )


def weighting(trained: Trained, *, balanced: bool) -> BoostingParams:
    return BoostingParams(scale_pos_weight=trained.scale_pos_weight, balance_classes=balanced)


def _has_two_logits(trained: Trained) -> bool:
    return trained.classes == 2 and trained.objective.startswith("multi:")


def _while_covers_match(
    trained: Trained, data: Dataset, X: Floats32, *, balanced: bool
) -> list[Sums]:
    """Of the first few trees in any case, and of at least one round."""
    ensemble, targets = trained.ensemble, targets_for(data.y[data.train], trained.classes)
    counts = times(None, data.weights_of(data.train))
    weights = row_weights(targets, weighting(trained, balanced=balanced), counts)
    trees = replayed_sums(ensemble, X, targets, weights, trained.steps_per_round)
    if _has_two_logits(trained):
        trees = (replace(each, cover=2 * each.cover) for each in trees)
    sums = list(islice(trees, max(TREES_GLANCED_AT, ensemble.outputs)))
    if all(map(_matches, sums)):
        for each in trees:
            sums.append(each)
            if not _matches(each):
                break
    return sums


def _matches(tree: Sums) -> bool:
    return bool((np.abs(tree.excess_cover) <= 1).all())


def _all_match(trained: Trained, sums: list[Sums]) -> bool:
    return all(map(_matches, _comparable(trained, sums)))


def _comparable(trained: Trained, sums: list[Sums]) -> list[Sums]:
    """After its first round, dart grows each tree with others left out at random."""
    return sums[: trained.ensemble.outputs] if trained.booster == "dart" else sums


def _rows(trained: Trained, sums: list[Sums]) -> Rows:
    if _all_match(trained, sums):
        return "training"
    fits_within = all((each.excess_cover <= 1).all() for each in _comparable(trained, sums))
    return "part" if fits_within else "other"


def _obstacle(trained: Trained, sums: list[Sums], rows: Rows) -> Misfit | None:
    if rows != "training":
        return "rows"
    if not all(map(_matches, sums)):
        return "dart"
    if _has_two_logits(trained):
        return "two logits"
    return "forest" if trained.steps_per_round > 1 else None
