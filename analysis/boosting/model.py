"""Boosted trees on a Dataset: fitting, costs, surfaces by round, importance and one row's sum."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_expit, log_softmax

from analysis import settings as S
from analysis import workload
from analysis.cache import cached, recall, remember
from analysis.common.surface import Plane
from analysis.common.waterfall import Waterfall
from analysis.settings.kinds import Settings
from analysis.study import Study
from core.arrays import Floats, Floats32, Ints
from core.boosting import explain
from core.boosting.fit import fit_boosting
from core.boosting.model import BoostingFit
from core.boosting.params import BoostingParams
from core.linear.losses import class_probabilities, losses_and_probabilities, targets_for
from data.dataset import Dataset
from data.learning import tree_schema
from data.schema import Schema
from data.splitting import stratified_split
from text.counts import counted
from text.numbers import exact, percent
from text.table import Cell, TextTable

MOST_TREE_BARS = 30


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


@dataclass(frozen=True)
class TreeRows:
    """The training rows that trees grow on, and those that early stopping watches."""

    schema: Schema
    rows: Ints
    X: Floats32
    y: Ints
    watched: Ints


@dataclass(frozen=True)
class BoostedModel:
    key: str
    options: TreeOptions
    schema: Schema
    fit: BoostingFit
    why_stopped: str

    @property
    def notes(self) -> tuple[str, ...]:
        return self.schema.notes

    def probabilities(self, values: Floats, rows: Ints | None = None) -> Floats:
        return self.fit.predict_proba(self.schema.transform(values, rows))

    def log_probabilities(self, values: Floats, rows: Ints | None = None) -> Floats:
        """(rows, classes). From the logits, so it stays exact where a probability rounds to 0."""
        logits = self.fit.log_odds(self.schema.transform(values, rows))
        if len(logits) == 1:
            return np.column_stack([log_expit(-logits[0]), log_expit(logits[0])])
        return np.asarray(log_softmax(logits, axis=0).T)

    @property
    def weighted(self) -> bool:
        """Whether residuals and covers are multiplied by a weight for each class."""
        params = self.fit.params
        return params.balance_classes or (params.scale_pos_weight != 1 and self.fit.outputs == 1)

    def output_of(self, label: int) -> int:
        return label if self.fit.outputs > 1 else 0


def tree_rows(data: Dataset, options: TreeOptions) -> TreeRows:
    return _tree_rows(data, options.validation_fraction, options.params.random_state)


@cached
def _tree_rows(data: Dataset, validation_fraction: float, seed: int) -> TreeRows:
    kept, watched = stratified_split(data.y[data.train], validation_fraction, seed)
    rows = data.train[kept]
    schema = tree_schema(data.features, data.values, rows)
    return TreeRows(
        schema, rows, schema.transform(data.values, rows), data.y[rows], data.train[watched]
    )


def boosting_seconds(data: Dataset, options: TreeOptions) -> float:
    rows, columns = tree_rows(data, options).X.shape
    outputs = 1 if len(data.classes) == 2 else len(data.classes)
    return workload.boosting_seconds(rows, columns, outputs, options.params)


@cached
def boosted_model(data: Dataset, options: TreeOptions) -> BoostedModel:
    grown, params = tree_rows(data, options), options.params
    workload.check(
        boosting_seconds(data, options),
        f"{params.n_estimators} rounds of depth {params.max_depth} for {len(data.classes)} classes"
        f" on {len(grown.y):,} rows",
        "use fewer or shallower trees",
    )
    validation = None
    if len(grown.watched):
        validation = grown.schema.transform(data.values, grown.watched), data.y[grown.watched]
    else:
        params = replace(params, early_stopping_rounds=None)
    # The longest fit with these settings is kept, so a new number of trees regrows none.
    family = ("longest fit", data.key, replace(params, n_estimators=0), options.validation_fraction)
    longest = recall(family)
    fit = fit_boosting(
        grown.X, grown.y, params, validation=validation, resume=longest.value if longest else None
    )
    if longest is None or fit.rounds > longest.value.rounds:
        remember(family, fit)
    return BoostedModel(
        f"{data.key} {options}",
        options,
        grown.schema,
        fit,
        " ".join(_why_stopped(fit, options, grown)),
    )


def _why_stopped(fit: BoostingFit, options: TreeOptions, grown: TreeRows) -> Iterator[str]:
    params = options.params
    rounds, kept = counted(fit.rounds_grown, "round"), counted(fit.rounds, "round")
    if fit.stop == "small residuals":
        yield (
            f"Stopped after {rounds}: every residual y − p is smaller than"
            f" {params.residual_threshold:g}."
        )
    elif fit.stop == "early stopping":
        yield (
            f"Stopped early and kept {kept}: the validation cost did not improve in the next"
            f" {params.early_stopping_rounds}."
        )
    else:
        yield f"Stopped after {rounds}, the number asked for."
    if fit.stop != "early stopping" and fit.rounds < fit.rounds_grown:
        yield f"Early stopping kept {kept}, where the validation cost was lowest."
    if len(grown.watched):
        yield (
            f"The trees grow on {len(grown.rows):,} of the training rows and are validated on the"
            f" other {len(grown.watched):,}; training scores count both."
        )
    elif params.early_stopping_rounds:
        yield "There are too few rows to set any aside for early stopping."
    if not any(tree.nodes["splits"][0] for tree in fit.trees):
        yield "No tree has a split; the tab “The trees” says why."


def pruning_total(model: BoostedModel) -> str:
    fit = model.fit
    if not fit.params.gamma:
        return ""
    grown = sum(np.count_nonzero(tree.nodes["left"]) for tree in fit.trees)
    kept = sum(np.count_nonzero(tree.nodes["splits"]) for tree in fit.trees)
    return (
        f"Over all {counted(len(fit.trees), 'tree')}, γ = {fit.params.gamma:g} removes"
        f" {grown - kept:,} of the {grown:,} splits that were grown."
    )


@cached
def cost_curves(data: Dataset, model: BoostedModel) -> dict[str, Floats]:
    """Log loss before the first round and after each.

    Training means all the training rows, as in every score, so it counts the validation rows too.
    """
    fit = model.fit
    costs = {"training": fit.costs}
    if len(fit.validation_costs):
        share = len(tree_rows(data, model.options).watched) / len(data.train)
        costs["training"] = (1 - share) * fit.costs + share * fit.validation_costs[: fit.rounds + 1]
        costs["validation"] = fit.validation_costs
    if len(data.test):
        targets = targets_for(data.y[data.test], len(data.classes))
        stages = fit.stages(model.schema.transform(data.values, data.test))
        costs["test"] = np.array([losses_and_probabilities(z, targets)[0].mean() for z in stages])
    return costs


def surfaces_by_round(plane: Plane, model: BoostedModel, rounds: list[int]) -> list[Floats]:
    stages = enumerate(model.fit.stages(model.schema.transform(plane.grid())))
    return [
        class_probabilities(z).reshape(*plane.shape, -1) for done, z in stages if done in rounds
    ]


def importance(data: Dataset, model: BoostedModel) -> dict[str, Floats]:
    """Totals for each of the file's columns."""
    return {
        name: (
            np.bincount(model.schema.sources, totals, minlength=len(data.features)).astype(float)
        )
        for name, totals in explain.importance(model.fit).items()
    }


def importance_table(data: Dataset, model: BoostedModel, by: str) -> TextTable:
    totals = importance(data, model)
    rows: list[list[Cell]] = [
        [data.features[j].name, totals["gain"][j], totals["cover"][j], int(totals["count"][j])]
        for j in np.argsort(-totals[by], kind="stable")
    ]
    return TextTable(["Feature", "Total gain", "Total cover", "Splits"], rows)


def tree_waterfall(model: BoostedModel, values: Floats, label: int) -> Waterfall:
    output = model.output_of(label)
    amounts = explain.row_contributions(model.fit, model.schema.transform(values[None])[0], output)
    steps = [(f"Tree {index + 1}", float(amount)) for index, amount in enumerate(amounts)]
    if len(steps) > MOST_TREE_BARS + 1:
        steps[MOST_TREE_BARS:] = [
            (f"Trees {MOST_TREE_BARS + 1}–{len(steps)}", float(amounts[MOST_TREE_BARS:].sum()))
        ]
    return Waterfall("First leaf", float(model.fit.first_leaf[output]), steps)


def tree_arithmetic(model: BoostedModel, values: Floats, label: int) -> TextTable:
    fit, output = model.fit, model.output_of(label)
    row = model.schema.transform(values[None])
    lines: list[list[Cell]] = []
    for done, log_odds in enumerate(fit.stages(row)):
        added: list[Cell] = ["First leaf", "", "", ""]
        if done:
            tree = fit.tree(done - 1, output)
            leaf = tree.leaf_of(row[0])
            value = tree.nodes["output"][leaf]
            added = [f"Tree {done}", leaf, exact(value), exact(fit.params.learning_rate * value)]
        lines.append(
            [
                *added,
                exact(log_odds[output, 0]),
                percent(class_probabilities(log_odds)[0, label], 4),
            ]
        )
    total = "Log-odds so far" if fit.outputs == 1 else "Logit so far"
    return TextTable(["Step", "Leaf (node)", "Output", "η × output", total, "Probability"], lines)


def trees_of(study: Study) -> BoostedModel:
    return boosted_model(study.data, TreeOptions.of(study.settings))
