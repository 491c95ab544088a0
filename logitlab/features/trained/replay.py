"""Replaying a trained model on rows: whether it was trained on them, and with what settings."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice, pairwise
from typing import Literal

import numpy as np

from core.arrays import Array, Bools, Floats, Floats32
from core.boosting.candidates import Candidates, NodeRows, Search, trained_candidates
from core.boosting.explain import TreeInputs, tree_inputs
from core.boosting.model import BoostingFit, Ensemble
from core.boosting.objective import output as output_of
from core.boosting.objective import row_weights
from core.boosting.params import BoostingParams
from core.boosting.replay import Failure, Recovered, Sums, node_totals, recover, replayed_sums
from core.boosting.trained import TrainedEnsemble
from core.boosting.tree import CODES, Tree
from core.linear.losses import targets_for
from core.weighted_statistics import times
from logitlab.features.boosting.model import BoostedModel, costs_by_round
from logitlab.features.boosting.training import TrainingRun, TreeOptions, TreeRows
from logitlab.features.trained.file.categories import NATIVE_CATEGORY
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.size import check_replaying, summary_of
from logitlab.kit.model import RowMatch
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset

FEWEST_TREES_CHECKED = 20  # enough to say that no node has more cover than these rows give it

# Why there is no arithmetic: the rows; a model whose formulas are not ours; or its leaves.
Obstacle = Literal["rows", "dart", "forest", "two logits"] | Failure


SAVED_ROUNDING = 1e-5  # a saved cover may be this much above the rows' own


@dataclass(frozen=True, kw_only=True)
class Replay:
    rows: RowMatch
    cover_ratio: float  # the first round's cover as it was saved, over what these rows give
    balanced: bool  # whether the covers are those of weights that balance the classes
    recovered: Recovered | None
    obstacle: Obstacle | None  # if nothing was recovered
    costs: Floats  # of these rows, before the first round and after each


@cached
def replay_of(trained: TrainedFile, model: BoostedModel, data: Dataset) -> Replay:
    check_replaying(trained, len(data.train))
    jobs.claim_memory(model.schema.matrix_bytes(len(data.train)))
    X = model.schema.transform(data.values, data.train)
    sums, balanced = _sums_until_mismatch(trained, data, X, balanced=False), False
    if not covers_match(trained, sums):
        weighted = _sums_until_mismatch(trained, data, X, balanced=True)
        if covers_match(trained, weighted):
            sums, balanced = weighted, True
    rows, first_round = _row_match(trained, sums), sums[: model.ensemble.outputs]
    outcome = _obstacle(trained, sums, rows) or recover(sums)
    return Replay(
        rows=rows,
        cover_ratio=sum(each.nodes["cover"][0] for each in first_round)
        / sum(each.cover[0] for each in first_round),
        balanced=balanced,
        recovered=outcome if isinstance(outcome, Recovered) else None,
        obstacle=None if isinstance(outcome, Recovered) else outcome,
        costs=costs_by_round(model, data, data.rows(data.train)),
    )


def _weighting(trained: TrainedFile, *, balanced: bool) -> BoostingParams:
    return BoostingParams(scale_pos_weight=trained.scale_pos_weight, balance_classes=balanced)


def _has_two_logits(trained: TrainedFile) -> bool:
    return trained.classes == 2 and trained.objective.startswith("multi:")


def tree_sums(
    trained: TrainedFile,
    X: Floats32,
    targets: Floats,
    weights: Floats | None,
    balanced: bool = False,
) -> Iterator[Sums]:
    """Yields each tree's sums over the rows, weighted as the model's file says."""
    weights = row_weights(targets, _weighting(trained, balanced=balanced), weights)
    trees = replayed_sums(trained.ensemble, X, targets, weights, trained.steps_per_round)
    if _has_two_logits(trained) and not trained.ensemble.covers_by_residual:
        return (replace(each, cover=2 * each.cover) for each in trees)
    return trees


def _sums_until_mismatch(
    trained: TrainedFile, data: Dataset, X: Floats32, *, balanced: bool
) -> list[Sums]:
    """Each tree's sums over the rows, until covers differ; at least a few trees and a round."""
    targets = targets_for(data.y[data.train], trained.classes)
    trees = tree_sums(trained, X, targets, times(None, data.weights_of(data.train)), balanced)
    sums = list(islice(trees, max(FEWEST_TREES_CHECKED, trained.ensemble.outputs)))
    if all(map(_matches, sums)):
        for each in trees:
            sums.append(each)
            if not _matches(each):
                break
    return sums


def _matches(tree: Sums) -> bool:
    return bool((np.abs(tree.excess_cover) <= 1).all())


def covers_match(trained: TrainedFile, sums: Iterable[Sums]) -> bool:
    return all(map(_matches, _comparable(trained, sums)))


def _comparable(trained: TrainedFile, sums: Iterable[Sums]) -> Iterable[Sums]:
    """The sums that can match. After its first round, dart leaves trees out at random."""
    return islice(sums, trained.ensemble.outputs) if trained.booster == "dart" else sums


def _row_match(trained: TrainedFile, sums: list[Sums]) -> RowMatch:
    if covers_match(trained, sums):
        return "training"
    fits_within = all((each.excess_cover <= 1).all() for each in _comparable(trained, sums))
    return "part" if fits_within else "other"


def _obstacle(trained: TrainedFile, sums: list[Sums], rows: RowMatch) -> Obstacle | None:
    if rows != "training":
        return "rows"
    if not all(map(_matches, sums)):
        return "dart"
    if _has_two_logits(trained):
        return "two logits"
    return "forest" if trained.steps_per_round > 1 else None


@dataclass(frozen=True, kw_only=True)
class ReplayedFit(TrainedEnsemble, BoostingFit):
    """A trained model as a fit. γ is 0; the depth and minimum cover are those that trees reach."""


@dataclass(frozen=True, kw_only=True)
class ReplayedRun(TrainingRun):
    native_categories: frozenset[int]  # the inputs that XGBoost splits by levels
    replayed = True

    @property
    def key(self) -> str:
        return f"{self.model.key} replayed on {self.data.key}"

    @property
    def grown(self) -> TreeRows:
        return _all_rows(self.model, self.data)

    @property
    def uses_default_bins(self) -> bool:
        return bool(_search(self).edges)

    def with_sums(self, round_index: int, output: int) -> Tree:
        """One tree with Σr recomputed. Covers, gains and what the leaves add stay the file's."""
        tree, grown, params = self.fit.tree(round_index, output), self.grown, self.fit.params
        inputs = tree_inputs(self.fit, grown.X, grown.y, round_index, output, grown.weights)
        nodes = tree.nodes.copy()
        nodes["residual_sum"] = node_totals(tree, grown.X, inputs.residual)[0]
        nodes["output"] = np.where(
            nodes["splits"],
            output_of(nodes["residual_sum"], nodes["cover"], params),
            nodes["output"] / params.learning_rate,
        )
        return replace(tree, nodes=nodes)

    def candidates(self, tree: Tree, node: int, inputs: TreeInputs, rows: Bools) -> Candidates:
        own = NodeRows(self.grown.X[rows], inputs.residual[rows], inputs.cover[rows])
        return trained_candidates(tree, node, own, _search(self), self.fit.params)


def replayed_run(trained: TrainedFile, model: BoostedModel, data: Dataset) -> ReplayedRun | None:
    """The model's training run, or None unless these rows reproduce every leaf and gain."""
    replay, ensemble = replay_of(trained, model, data), trained.ensemble
    if replay.recovered is None:
        return None
    params = replace(
        _weighting(trained, balanced=replay.balanced),
        n_estimators=ensemble.rounds,
        max_depth=max(1, summary_of(trained).depth),
        min_child_weight=_least_cover(trained) * (1 - SAVED_ROUNDING),
        **asdict(replay.recovered),
    )
    fit = ReplayedFit(
        **vars(ensemble),
        params=params,
        method="replayed",
        costs=replay.costs,
        validation_costs=np.empty(0),
        stop="last tree",
    )
    kinds = (trained.types[each.column] for each in trained.inputs)
    return ReplayedRun(
        data=data,
        options=TreeOptions(params, 0.0),
        fit=fit,
        model=model,
        native_categories=frozenset(j for j, kind in enumerate(kinds) if kind == NATIVE_CATEGORY),
    )


@cached
def _least_cover(trained: TrainedFile) -> float:
    """The least cover of any node that was given an output."""
    trees = (tree.nodes for tree in trained.ensemble.trees)
    return float(min(each["cover"].min() for each in trees if len(each) > 1 or each["output"][0]))


@cached
def _all_rows(model: BoostedModel, data: Dataset) -> TreeRows:
    return TreeRows.of(data, model.schema, data.rows(data.train), data.rows(data.test))


@cached
def _search(run: ReplayedRun) -> Search:
    codes, level_sets = run.native_categories, _split_by_sets(run.fit)
    return Search(
        edges=_default_bins(run), single_levels=codes - level_sets, level_sets=codes & level_sets
    )


def _split_by_sets(ensemble: Ensemble) -> frozenset[int]:
    """The columns in which some split sends several levels right."""
    columns: set[int] = set()
    for tree in ensemble.trees:
        owners = tree.level_keys // CODES
        columns.update(tree.nodes["feature"][owners[1:][np.diff(owners) == 0]].tolist())
    return frozenset(columns)


def _default_bins(run: ReplayedRun) -> dict[int, Floats32]:
    """XGBoost's default bin edges, if all thresholds lie on them. It is given only the rows."""
    import xgboost  # slow to import, and seldom needed

    grown, fit = run.grown, run.fit
    weights = None
    if fit.params.balance_classes or grown.weights is not None:
        unscaled = replace(fit, params=replace(fit.params, scale_pos_weight=1.0))
        weights = tree_inputs(unscaled, grown.X, grown.y, 0, 0, grown.weights).weight
    starts, cuts = xgboost.QuantileDMatrix(grown.X, weight=weights, nthread=1).get_quantile_cut()
    edges = {
        column: cuts[start:end].astype(np.float32)
        for column, (start, end) in enumerate(pairwise(starts.tolist()))
    }
    splits = np.concatenate([tree.nodes[tree.nodes["splits"]] for tree in fit.trees])
    fits = all(
        _are_edges(splits["threshold"][splits["feature"] == column], own)
        for column, own in edges.items()
    )
    return edges if fits else {}


def _are_edges(thresholds: Array, edges: Floats32) -> bool:
    """Whether the thresholds are edges, ignoring those beyond the ends, which part off blanks."""
    inner = thresholds[(thresholds > edges[0]) & (thresholds < edges[-1])]
    return bool(np.isin(inner, edges).all())
