"""Training trees on a Dataset, and the run that this leaves: its rows, its costs and its end."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from analysis import estimates, workload
from analysis import settings as S
from analysis.boosting.model import BoostedModel, costs_by_round
from analysis.cache import cached, recall, remember
from analysis.common.refitting import Refitting
from analysis.settings.kinds import Settings
from analysis.study import Study
from core.arrays import Bools, Floats, Floats32, Ints
from core.boosting.explain import Candidates, TreeInputs, candidate_splits
from core.boosting.fit import fit_boosting
from core.boosting.model import BoostingFit
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree
from core.cases import Counts, cases_in, counts_at
from data.dataset import Dataset
from data.learning import tree_schema
from data.parts import Part
from data.schema import Schema
from data.splitting import counted_split, stratified_split
from text import counts
from text.message import say


@dataclass(frozen=True)
class TreeOptions:
    params: BoostingParams
    validation_fraction: float  # 0 without early stopping

    @classmethod
    def of(cls, settings: Settings) -> "TreeOptions":
        patience = settings[S.EARLY_STOPPING_ROUNDS]
        params = BoostingParams(
            **{
                s.key: settings.values.get(s.key, s.default)
                for s in (*S.BOOSTING, *S.MORE_BOOSTING)
                if s not in _TRANSLATED
            },
            base_score=0.5 if settings[S.FIRST_LEAF] == "half" else None,
            early_stopping_rounds=patience or None,
            random_state=settings[S.SEED],
            balance_classes=settings[S.BALANCE],
        )
        return cls(params, settings[S.VALIDATION_FRACTION] if patience else 0.0)


_TRANSLATED = (S.FIRST_LEAF, S.EARLY_STOPPING_ROUNDS, S.VALIDATION_FRACTION)


@dataclass(frozen=True, kw_only=True)
class TreeRows:
    """The training rows that trees grow on, and those that early stopping watches."""

    schema: Schema
    rows: Ints
    X: Floats32
    y: Ints
    counts: Counts
    watched: Ints  # a counted row can have cases in both
    watched_counts: Counts

    @property
    def cases(self) -> int:
        return cases_in(self.rows, self.counts)

    @property
    def watched_cases(self) -> int:
        return cases_in(self.watched, self.watched_counts)


@dataclass(frozen=True, kw_only=True)
class TrainingRun:
    """How a model came about. It refers to its Dataset, so it is never cached itself."""

    data: Dataset
    options: TreeOptions  # as asked for; `fit.params` has what could be used
    fit: BoostingFit
    model: BoostedModel

    replayed: ClassVar[bool] = False  # from an opened model, which was trained elsewhere

    @property
    def key(self) -> str:
        return self.model.key

    @property
    def grown(self) -> TreeRows:
        return tree_rows(self.data, self.options)

    @property
    def counts_rows(self) -> bool:
        return self.data.counts is not None

    @property
    def weighted(self) -> bool:
        """Whether residuals and covers are multiplied by the row's count or its class's weight."""
        params = self.fit.params
        scaled = params.scale_pos_weight != 1 and self.fit.outputs == 1
        return self.counts_rows or params.balance_classes or scaled

    @property
    def samples(self) -> bool:
        """Whether the trees depend on random draws, which XGBoost makes in its own way."""
        return self.fit.params.subsample < 1 or self.fit.params.colsample_bytree < 1

    def with_sums(self, round_index: int, output: int) -> Tree:
        """The tree with every node's Σr, and its output before η."""
        return self.fit.tree(round_index, output)

    def candidates(self, tree: Tree, node: int, inputs: TreeInputs, rows: Bools) -> Candidates:
        return candidate_splits(self.fit, self.grown.X, inputs, rows)


def tree_rows(data: Dataset, options: TreeOptions) -> TreeRows:
    return _tree_rows(data, options.validation_fraction, options.params.random_state)


@cached
def _tree_rows(data: Dataset, validation_fraction: float, seed: int) -> TreeRows:
    y, growing, held = data.y[data.train], None, None
    if data.counts is None:
        rows, watched = (
            data.train[part] for part in stratified_split(y, validation_fraction, seed)
        )
    else:
        held = np.zeros_like(data.counts)
        held[data.train] = counted_split(y, data.counts[data.train], validation_fraction, seed)
        growing = data.counts - held
        rows, watched = data.train[growing[data.train] > 0], np.flatnonzero(held)
    schema = tree_schema(data.features, data.values, rows, growing)
    return TreeRows(
        schema=schema,
        rows=rows,
        X=schema.transform(data.values, rows),
        y=data.y[rows],
        counts=counts_at(growing, rows),
        watched=watched,
        watched_counts=counts_at(held, watched),
    )


def boosting_seconds(data: Dataset, options: TreeOptions) -> float:
    rows, columns = tree_rows(data, options).X.shape
    outputs = 1 if len(data.classes) == 2 else len(data.classes)
    return estimates.boosting_seconds(rows, columns, outputs, options.params)


def training_run(data: Dataset, options: TreeOptions) -> TrainingRun:
    fit, schema = _trained(data, options)
    model = BoostedModel(f"{data.key} {options}", schema, fit)
    return TrainingRun(data=data, options=options, fit=fit, model=model)


@cached
def _trained(data: Dataset, options: TreeOptions) -> tuple[BoostingFit, Schema]:
    grown, params = tree_rows(data, options), options.params
    work = say(
        "{rounds} of depth {depth} for {classes} classes on {rows}",
        rounds=counts.rounds(params.n_estimators),
        depth=params.max_depth,
        classes=len(data.classes),
        rows=counts.rows(len(grown.y)),
    )
    workload.check(boosting_seconds(data, options), work, say("use fewer or shallower trees"))
    validation = None
    if len(grown.watched):
        validation = grown.schema.transform(data.values, grown.watched), data.y[grown.watched]
    else:
        params = replace(params, early_stopping_rounds=None)
    # The longest fit with these settings is kept, so a new number of trees regrows none.
    family = ("longest fit", data.key, replace(params, n_estimators=0), options.validation_fraction)
    longest = recall(family)
    fit = fit_boosting(
        grown.X,
        grown.y,
        params,
        counts=grown.counts,
        validation=validation,
        validation_counts=grown.watched_counts,
        resume=longest.value if longest else None,
    )
    if longest is None or fit.rounds > longest.value.rounds:
        remember(family, fit)
    return fit, grown.schema


@cached
def cost_curves(run: TrainingRun) -> dict[Part, Floats]:
    """Log loss before the first round and after each.

    Training means all the training rows, as in every score, so it counts the validation rows too.
    """
    data, fit = run.data, run.fit
    costs: dict[Part, Floats] = {"training": fit.costs}
    if len(fit.validation_costs):
        share = run.grown.watched_cases / data.training_cases
        costs["training"] = (1 - share) * fit.costs + share * fit.validation_costs[: fit.rounds + 1]
        costs["validation"] = fit.validation_costs
    if len(data.test):
        costs["test"] = costs_by_round(run.model, data, data.test)
    return costs


def tree_refitting(run: TrainingRun) -> Refitting:
    return Refitting(
        key=run.key,
        fit=lambda other: training_run(other, run.options).model,
        seconds=boosting_seconds(run.data, run.options),
    )


def run_of(study: Study) -> TrainingRun:
    return training_run(study.data, TreeOptions.of(study.settings))


def trees_of(study: Study) -> BoostedModel:
    return study.opened.model if study.opened else run_of(study).model
