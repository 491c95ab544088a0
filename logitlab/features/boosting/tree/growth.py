"""One tree with its rows: class counts, residuals, pruning, and the update that it makes."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats, Floats32, Ints
from core.boosting.explain import TreeInputs, tree_inputs
from core.boosting.objective import similarity
from core.boosting.params import BoostingParams
from core.boosting.rounds import sample_for_tree
from core.boosting.tree import Tree
from core.linear.losses import class_probabilities
from core.linear.penalties import soft_threshold
from core.weighted_statistics import Counts, cases_in, counts_at, tally
from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.training import TrainingRun
from logitlab.features.boosting.tree.named_tree import (
    NamedTree,
    checked_on_rows,
    goes_with_blanks,
    named_tree,
    rules_of,
)
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.splitting import stratified_sample
from logitlab.text.message import say

Pruning = Literal["kept", "spared", "pruned"]


MOST_RESIDUALS, MOST_SPACED = 60, 12


@dataclass(frozen=True, kw_only=True)
class CountedTree(NamedTree):
    """A tree with counts of the rows that reach each node. It may not have grown on them."""

    class_counts: Ints  # (nodes, classes); or (nodes, 1) if the rows have no target

    def cases(self, node: int) -> int:
        return int(self.class_counts[node].sum())


@dataclass(frozen=True, kw_only=True)
class GrownTree(CountedTree):
    """A tree with the rows that it grew on, and the settings that it grew under."""

    params: BoostingParams
    label: int  # the class whose log-odds it adds to
    replayed: bool = False  # if so, of `params` only η, λ, α and the weights are known

    def class_mix(self, node: int, most: int) -> tuple[float, ...]:
        """Each class's share of the rows. With more than `most`: its own class's, and the rest."""
        counts = self.class_counts[node]
        if len(counts) > most:
            counts = np.array([counts[self.label], counts.sum() - counts[self.label]])
        return tuple((counts / (counts.sum() or 1)).tolist())

    def similarity(self, node: int) -> float:
        facts = self.nodes[node]
        return float(similarity(facts["residual_sum"], facts["cover"], self.params))

    def shrunk_sum(self, node: int) -> float:
        """Σr, moved α towards 0."""
        return float(soft_threshold(self.nodes["residual_sum"][node], self.params.reg_alpha))

    def lacks_cover(self, node: int) -> bool:
        return bool(self.nodes["cover"][node] < self.params.least_cover)

    def gain_over_gamma(self, node: int) -> float:
        return float(self.nodes["gain"][node] - self.params.gamma)

    def is_weak(self, gain: float) -> bool:
        """Whether the gain is below γ, with the same allowance for rounding as in training."""
        return bool(gain < self.params.gamma * (1 - 1e-12))

    def pruning(self, split: int) -> Pruning:
        """What pruning did to the split. A weak one is spared if a strong one lies below it."""
        if self.is_pruned(split):
            return "pruned"
        return "spared" if self.is_weak(self.nodes["gain"][split]) else "kept"


@dataclass(frozen=True)
class Growth:
    """One tree of a training run, named by its round and class."""

    run: TrainingRun
    round_index: int
    label: int

    @property
    def key(self) -> tuple[str, int, int]:
        return self.run.key, self.round_index, self.label

    @property
    def output(self) -> int:
        return self.run.model.output_of(self.label)

    @property
    def tree(self) -> GrownTree:
        return _grown_tree(self)

    @property
    def inputs(self) -> TreeInputs:
        return _inputs(self)

    @property
    def cases_drawn(self) -> Counts:
        """How many cases of each row the tree was given, if it was given that row."""
        grown = self.run.grown
        return self.inputs.drawn if grown.case_weights is None else grown.counts

    def rows_at(self, node: int) -> Bools:
        """A mask over `run.grown` of the rows that were sampled for the tree and reach the node."""
        return self.tree.tree.reaches(node, self.run.grown.X) & self.inputs.in_sample


@cached
def _inputs(growth: Growth) -> TreeInputs:
    fit, grown = growth.run.fit, growth.run.grown
    return tree_inputs(fit, grown.X, grown.y, growth.round_index, growth.output, grown.weights)


@cached
def _grown_tree(growth: Growth) -> GrownTree:
    run = growth.run
    plain = named_tree(run.model, growth.round_index, growth.label)
    tree, schema = run.with_sums(growth.round_index, growth.output), plain.schema
    ever_blank = np.asarray(np.isnan(run.data.values).any(axis=0))
    may_be_blank = frozenset(n for n in plain.may_be_blank if ever_blank[plain.rules[n].source])
    X, y = run.grown.X, run.grown.y
    sample = sample_for_tree(
        run.fit.params, X.shape, growth.round_index, growth.output, run.grown.weights
    )
    counts = run.grown.counts if sample.shares is None else sample.counts
    if sample.rows is not None:
        X, y, counts = X[sample.rows], y[sample.rows], counts_at(counts, sample.rows)
    has_blanks = may_be_blank or any(term.recoding for term in schema.terms)
    only_blanks = _splitting_off_blanks(tree, X) if has_blanks else set()
    grown = GrownTree(
        tree=tree,
        schema=schema,
        output_scale=run.fit.params.learning_rate,
        rules=rules_of(tree, schema, only_blanks),
        may_be_blank=may_be_blank,
        params=run.fit.params,
        label=growth.label,
        class_counts=class_counts(tree, X, y, counts, len(run.data.classes)),
        replayed=run.replayed,
    )
    return checked_on_rows(grown, run.data.values) if only_blanks else grown


def class_counts(tree: Tree, X: Floats32, y: Ints, counts: Counts, classes: int) -> Ints:
    totals = np.zeros((len(tree.nodes), classes), dtype=np.intp)
    totals[0] = tally(y, counts, classes)
    for node, rows in tree.rows_at_splits(X):
        left, right = tree.children(node)
        going_left = rows[tree.goes_left(node, X, rows)]
        totals[left] = tally(y[going_left], counts_at(counts, going_left), classes)
        totals[right] = totals[node] - totals[left]
    return totals


def _splitting_off_blanks(tree: Tree, X: Floats32) -> set[int]:
    """Splits that have all of their node's blanks on one side, and all its values on the other."""
    return {
        node for node, rows in tree.rows_at_splits(X) if not goes_with_blanks(tree, node, X, rows)
    }


@dataclass(frozen=True, kw_only=True)
class Residuals:
    """The predictions and residuals of a sample of a node's rows, sorted by one feature."""

    node_cases: int
    sampled_cases: int
    positions: Ints  # among the rows that trees grow on
    row_numbers: Ints
    y: Ints
    feature: Feature
    values: Floats
    x: Floats  # the values; or 1, 2, 3… if they would put rows on top of each other
    target: Floats
    log_odds: Floats
    p: Floats
    residual: Floats
    cover: Floats
    weight: Floats | None  # what the residual and the cover have been multiplied by


def residuals_of(growth: Growth, node: int, fallback: int) -> Residuals:
    """The node's residuals, sorted by the feature that it splits on, or else by `fallback`."""
    data, grown, inputs, tree = growth.run.data, growth.run.grown, growth.inputs, growth.tree
    feature = tree.rules[node].source if node in tree.rules else fallback
    members = np.flatnonzero(growth.rows_at(node))
    if not len(members):
        raise DataError(
            say("Sampling left this tree no rows, so it adds nothing; raise Row share.")
        )
    positions = members[stratified_sample(grown.y[members], MOST_RESIDUALS)]
    positions = positions[np.argsort(data.values[grown.places[positions], feature], kind="stable")]
    rows = grown.places[positions]
    values, described = data.values[rows, feature], data.features[feature]
    spaced = (
        not described.levels
        and len(rows) <= MOST_SPACED
        and bool((np.diff(values) > 0).all())
        and not np.isnan(values).any()
    )
    return Residuals(
        node_cases=tree.cases(node),
        sampled_cases=cases_in(positions, counts_at(growth.cases_drawn, positions)),
        positions=positions,
        row_numbers=data.row_numbers[rows],
        y=data.y[rows],
        feature=described,
        values=values,
        x=values if spaced else np.arange(1.0, len(rows) + 1),
        target=inputs.target[positions],
        log_odds=inputs.log_odds[growth.output, positions],
        p=inputs.p[positions],
        residual=inputs.residual[positions],
        cover=inputs.cover[positions],
        weight=None if inputs.weight is None else inputs.weight[positions],
    )


def after_round(growth: Growth, rows: Residuals) -> Residuals:
    """The same rows with their new predictions and residuals. Their covers stay the old ones."""
    logits = growth.run.fit.log_odds(growth.run.grown.X[rows.positions], growth.round_index + 1)
    p = class_probabilities(logits)[:, growth.label]
    residual = (1.0 if rows.weight is None else rows.weight) * (rows.target - p)
    return replace(rows, log_odds=logits[growth.output], p=p, residual=residual)


@cached
def counted_tree(
    data: Observations, model: BoostedModel, round_index: int, label: int
) -> NamedTree:
    plain = named_tree(model, round_index, label)
    if not data.has_rows:
        return plain
    jobs.claim_memory(model.schema.matrix_bytes(len(data.values)))
    X = model.schema.transform(data.values)
    counts = class_counts(plain.tree, X, data.strata, data.counts, len(data.classes))
    return CountedTree(
        **vars(plain),
        class_counts=counts if isinstance(data, Dataset) else counts.sum(axis=1, keepdims=True),
    )
