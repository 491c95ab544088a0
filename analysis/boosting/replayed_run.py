"""An opened model with its training rows, as a TrainingRun, so that its nodes can be explained."""

from dataclasses import asdict, dataclass, replace
from itertools import pairwise

import numpy as np

from analysis.boosting.model import BoostedModel
from analysis.boosting.replay import replay_of, weighting
from analysis.boosting.training import TrainingRun, TreeOptions, TreeRows
from analysis.cache import cached
from core.arrays import Array, Bools, Floats32
from core.boosting.explain import Candidates, TreeInputs, tree_inputs
from core.boosting.model import BoostingFit, Ensemble
from core.boosting.objective import output as output_of
from core.boosting.opened import OpenedEnsemble
from core.boosting.replay import node_totals
from core.boosting.rivals import NodeRows, Search, rivals_of
from core.boosting.tree import CODES, Tree
from data.dataset import Dataset
from data.trained.model import Trained

SAVED_ROUNDING = 1e-5  # a saved cover may be this much above the rows' own


@dataclass(frozen=True, kw_only=True)
class ReplayedFit(OpenedEnsemble, BoostingFit):
    """In `params`, γ is 0, and the depth and the minimum cover are the limits that trees reach."""


@dataclass(frozen=True, kw_only=True)
class ReplayedRun(TrainingRun):
    replayed = True

    @property
    def key(self) -> str:
        return f"{self.model.key} replayed on {self.data.key}"

    @property
    def grown(self) -> TreeRows:
        return _all_rows(self.model, self.data)

    @property
    def has_its_bins(self) -> bool:
        """Whether XGBoost's default bins for these rows hold all of the model's thresholds."""
        return bool(_search(self).edges)

    def with_sums(self, round_index: int, output: int) -> Tree:
        """Covers, gains and what the leaves add stay the file's."""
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
        return rivals_of(tree, node, own, _search(self), self.fit.params)


def replayed_run(trained: Trained, model: BoostedModel, data: Dataset) -> ReplayedRun | None:
    """None unless these are the training rows, and they give every leaf and gain."""
    replay, ensemble = replay_of(trained, model, data), trained.ensemble
    if replay.recovered is None:
        return None
    deepest, least_cover = _limits_reached(trained)
    params = replace(
        weighting(trained, balanced=replay.balanced),
        n_estimators=ensemble.rounds,
        max_depth=max(1, deepest),
        min_child_weight=least_cover * (1 - SAVED_ROUNDING),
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
    return ReplayedRun(data=data, options=TreeOptions(params, 0.0), fit=fit, model=model)


@cached
def _limits_reached(trained: Trained) -> tuple[int, float]:
    """The greatest depth, and the least cover of any node that was given an output."""
    trees = [tree.nodes for tree in trained.ensemble.trees]
    covers = [nodes["cover"].min() for nodes in trees if len(nodes) > 1 or nodes["output"][0]]
    return max(int(nodes["depth"][-1]) for nodes in trees), float(min(covers))


@cached
def _all_rows(model: BoostedModel, data: Dataset) -> TreeRows:
    return TreeRows.of(data, model.schema, data.rows(data.train), data.rows(data.test))


@cached
def _search(run: ReplayedRun) -> Search:
    codes = frozenset(place for place, term in enumerate(run.model.schema.terms) if term.is_code)
    level_sets = _split_by_sets(run.fit)
    return Search(
        edges=_its_bins(run), single_levels=codes - level_sets, level_sets=codes & level_sets
    )


def _split_by_sets(ensemble: Ensemble) -> frozenset[int]:
    """The columns in which some split sends several levels right."""
    found: set[int] = set()
    for tree in ensemble.trees:
        owners = tree.level_keys // CODES
        found.update(tree.nodes["feature"][owners[1:][np.diff(owners) == 0]].tolist())
    return frozenset(found)


def _its_bins(run: ReplayedRun) -> dict[int, Floats32]:
    """XGBoost's own, if the model fits them. It is given rows alone, and never the model."""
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
    """Those beyond the ends part off blanks, and differ between XGBoost's releases."""
    inner = thresholds[(thresholds > edges[0]) & (thresholds < edges[-1])]
    return bool(np.isin(inner, edges).all())
