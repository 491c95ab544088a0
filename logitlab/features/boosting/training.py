"""Training trees on a Dataset: the options, the rows, the resulting run and its cost curves."""

from dataclasses import dataclass, fields, replace
from typing import ClassVar

import numpy as np

from core.arrays import Bools, Floats, Floats32
from core.boosting.binning import bin_edges
from core.boosting.candidates import Candidates, candidate_splits
from core.boosting.explain import TreeInputs
from core.boosting.fit import fit_boosting
from core.boosting.model import BoostingFit
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree
from core.rows import Rows
from logitlab.features.boosting.model import BoostedModel, costs_by_round
from logitlab.features.boosting.settings import (
    EARLY_STOPPING_ROUNDS,
    FIRST_LEAF,
    MAIN_BOOSTING,
    MORE_BOOSTING,
    VALIDATION_FRACTION,
)
from logitlab.kit import estimates
from logitlab.kit import settings as S
from logitlab.kit.model import fold_models
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import AnyStudy, Study
from logitlab.limits import jobs
from logitlab.limits.cache import cached, recall, remember
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.fit_schema import tree_schema
from logitlab.preparing.schema import Schema
from logitlab.preparing.splitting import Part
from logitlab.text import counts
from logitlab.text.message import say

# These have no field of the same name and meaning in BoostingParams.
_CONVERTED_SETTINGS = (FIRST_LEAF, EARLY_STOPPING_ROUNDS, VALIDATION_FRACTION)
HUGE_MATRIX_BYTES = 300e6  # beside a fold's of this size, the whole data's is not kept


@dataclass(frozen=True)
class TreeOptions:
    params: BoostingParams
    validation_fraction: float  # 0 without early stopping

    @classmethod
    def of(cls, settings: Settings) -> "TreeOptions":
        patience = settings[EARLY_STOPPING_ROUNDS]
        params = BoostingParams(
            **{
                s.key: settings.values.get(s.key, s.default)
                for s in (*MAIN_BOOSTING, *MORE_BOOSTING)
                if s not in _CONVERTED_SETTINGS
            },
            base_score=0.5 if settings[FIRST_LEAF] == "half" else None,
            early_stopping_rounds=patience or None,
            random_state=settings[S.SEED],
            balance_classes=settings[S.BALANCE],
        )
        return cls(params, settings[VALIDATION_FRACTION] if patience else 0.0)


@dataclass(frozen=True, kw_only=True)
class TreeRows(Rows):
    """The training rows that trees grow on, and those that early stopping watches."""

    schema: Schema
    X: Floats32
    watched: Rows  # a counted row can have cases in both

    @classmethod
    def of(cls, data: Dataset, schema: Schema, rows: Rows, watched: Rows) -> "TreeRows":
        own = {each.name: getattr(rows, each.name) for each in fields(Rows)}
        jobs.claim_memory(schema.matrix_bytes(len(rows.y)))
        X = schema.transform(data.values, rows.places)
        return cls(**own, schema=schema, X=X, watched=watched)


@dataclass(frozen=True)
class RefittableTrees(BoostedModel):
    """Trees that were trained here. Their refits share their columns, search and bins."""

    options: TreeOptions
    edges: Floats32 | None  # of the histogram search's bins

    @property
    def reweights_classes(self) -> bool:
        return self.options.params.balance_classes or self.options.params.scale_pos_weight != 1

    def refit(self, data: Dataset) -> "RefittableTrees":
        params = replace(self.options.params, tree_method="exact" if self.edges is None else "hist")
        options = replace(self.options, params=params)
        if self.schema.matrix_bytes(len(data.train)) > HUGE_MATRIX_BYTES:
            jobs.let_go(TreeRows)
        grown = _split_rows(data, options.validation_fraction, self.schema)
        fit = _fit(data, grown, options, self.edges)
        return replace(self, key=f"{data.key} refit {options}", ensemble=fit)

    def fit_seconds(self, data: Dataset) -> float:
        return boosting_seconds(data, self.options)


@dataclass(frozen=True, kw_only=True)
class TrainingRun:
    """A model with its data, options and fit. It refers to a Dataset, so it is never cached."""

    data: Dataset
    options: TreeOptions  # as asked for; `fit.params` has what could be used
    fit: BoostingFit
    model: BoostedModel

    replayed: ClassVar[bool] = False  # whether it was rebuilt from a trained model and its rows

    @property
    def key(self) -> str:
        return self.model.key

    @property
    def grown(self) -> TreeRows:
        return tree_rows(self.data, self.options.validation_fraction)

    @property
    def weighs_rows(self) -> bool:
        """Whether rows have counts or sampling weights."""
        return self.data.counts is not None or self.data.sampling.weights is not None

    @property
    def weighted(self) -> bool:
        """Whether residuals and covers are multiplied by the row's weight or its class's."""
        params = self.fit.params
        scaled = params.scale_pos_weight != 1 and self.fit.outputs == 1
        return self.weighs_rows or params.balance_classes or scaled

    @property
    def samples(self) -> bool:
        """Whether the trees depend on random draws, which XGBoost makes in its own way."""
        return self.fit.params.subsample < 1 or self.fit.params.colsample_bytree < 1

    @property
    def uses_default_bins(self) -> bool:
        """Whether a replayed model's thresholds all lie on XGBoost's default bins."""
        return False

    def with_sums(self, round_index: int, output: int) -> Tree:
        """One tree, with every node's Σr and its output before η."""
        return self.fit.tree(round_index, output)

    def candidates(self, tree: Tree, node: int, inputs: TreeInputs, rows: Bools) -> Candidates:
        return candidate_splits(self.fit, self.grown.X, inputs, rows)


@cached
def tree_rows(data: Dataset, validation_fraction: float) -> TreeRows:
    return _split_rows(data, validation_fraction)


def _split_rows(data: Dataset, share: float, schema: Schema | None = None) -> TreeRows:
    fold = data.fold(data.splitter.share(share), "growing")
    growing = fold.fitting
    schema = schema or tree_schema(data.features, data.values, growing.train, growing.counts)
    return TreeRows.of(data, schema, growing.rows(growing.train), fold.held)


def boosting_seconds(data: Dataset, options: TreeOptions) -> float:
    rows, columns = tree_rows(data, options.validation_fraction).X.shape
    outputs = 1 if len(data.classes) == 2 else len(data.classes)
    return estimates.boosting_seconds(rows, columns, outputs, options.params)


@cached
def _train(data: Dataset, options: TreeOptions) -> tuple[BoostingFit, RefittableTrees]:
    grown, params = tree_rows(data, options.validation_fraction), options.params
    work = say(
        "{rounds} of depth {depth} for {classes} classes on {rows}",
        rounds=counts.rounds(params.n_estimators),
        depth=params.max_depth,
        classes=len(data.classes),
        rows=counts.rows(len(grown.y)),
    )
    jobs.check_duration(boosting_seconds(data, options), work, say("use fewer or shallower trees"))
    is_binned = params.method_for(grown.cases, grown.X.shape[1]) == "hist"
    edges = _bin_edges(data, options.validation_fraction) if is_binned else None
    fit = _fit(data, grown, options, edges)
    return fit, RefittableTrees(f"{data.key} {options}", grown.schema, fit, options, edges)


@cached
def _bin_edges(data: Dataset, validation_fraction: float) -> Floats32:
    grown = tree_rows(data, validation_fraction)
    return bin_edges(grown.X, grown.weights)


def _fit(
    data: Dataset, grown: TreeRows, options: TreeOptions, edges: Floats32 | None
) -> BoostingFit:
    params, watched, validation = options.params, grown.watched, None
    if watched.cases:
        validation = grown.schema.transform(data.values, watched.places), watched.y
    else:
        params = replace(params, early_stopping_rounds=None)
    # The longest fit with these settings is kept, so a new number of trees regrows none.
    family = ("longest fit", data.key, replace(params, n_estimators=0), options.validation_fraction)
    longest = recall(family)
    fit = fit_boosting(
        grown.X,
        grown.y,
        params,
        counts=grown.weights,
        validation=validation,
        validation_counts=watched.weights,
        resume=longest.value if longest else None,
        edges=edges,
    )
    if longest is None or fit.rounds > longest.value.rounds:
        remember(family, fit)
    return fit


@cached
def cost_curves(run: TrainingRun, *, with_folds: bool) -> dict[Part, Floats]:
    """Log loss before the first round and after each.

    Training means all the training rows, as in every score, so it counts the validation rows too.
    """
    data, fit = run.data, run.fit
    costs: dict[Part, Floats] = {"training": fit.costs}
    if len(fit.validation_costs):
        weights = run.grown.total_weight, run.grown.watched.total_weight
        both = fit.costs, fit.validation_costs[: fit.rounds + 1]
        costs["training"] = np.average(both, axis=0, weights=weights)
        costs["validation"] = fit.validation_costs
    if len(data.test):
        costs["test"] = costs_by_round(run.model, data, data.rows_of("test"))
    elif with_folds and data.scoring_folds:
        costs[data.folded_part] = _fold_costs(run)
    return costs


def _fold_costs(run: TrainingRun) -> Floats:
    """The held-out log loss after each round, up to the round where the last refit stops."""
    costs, weights = [], []
    for fold, refit in zip(run.data.scoring_folds, fold_models(run.data, run.model), strict=True):
        assert isinstance(refit, BoostedModel)
        costs.append(costs_by_round(refit, run.data, fold.held))
        weights.append(fold.held.total_weight)
    longest = max(run.fit.rounds + 1, *map(len, costs))
    padded = [np.pad(own, (0, longest - len(own)), "edge") for own in costs]
    return np.asarray(np.average(padded, axis=0, weights=weights))


def run_of(study: Study) -> TrainingRun:
    options = TreeOptions.of(study.settings)
    fit, model = _train(study.data, options)
    return TrainingRun(data=study.data, options=options, fit=fit, model=model)


def trees_of(study: AnyStudy) -> BoostedModel:
    """The study's trained model, or else the trees that are grown from its settings."""
    if isinstance(study.trained, BoostedModel):
        return study.trained
    assert isinstance(study, Study), "only a trained model goes without a target"
    return run_of(study).model
