"""The groups of held-out rows, by one or two columns, on which a model is clearly wrong more often.

docs/methods.md has the method, and benchmarks/worst_groups.py measures its false alarms.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np
from scipy.special import ndtri, rel_entr

from core.arrays import Array, Bools, Floats, Ints
from core.metrics import predicted_classes
from core.rows import Estimate, Rows
from core.weighted_statistics import rows_of_cases, tally
from logitlab.kit.model import Model, predictions
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.text.numbers import round_step

MOST_GROUPS = 3
FEWEST_UNITS = 30  # in a group and outside it, so that no figure tells of single rows
# The chance of naming any group if errors are independent. It is low because the errors of folds
# are not quite: each row's class has a part in the other rows' predictions.
FALSE_ALARMS = 0.001
LEAST_ODDS_RATIO = 1.5  # of an error in the group, against all rows
SECOND_CONDITION_Z, MISCALIBRATED_Z = 2.5, 3.0
MOST_UNEXPECTED = 0.25  # the share of its errors, in a group that is said to be only harder
CUT_SHARES = np.array([0.1, 0.25, 0.5, 0.75, 0.9])
MOST_LEVELS, MOST_VALUES = 50, 6  # a number with more values is cut at its quantiles
# These bound the work.
MOST_SEARCHED_ROWS, MOST_SEARCHED_VALUES = 50_000, 10_000_000
MOST_PAIRED_CONDITIONS, MOST_TESTED_GROUPS = 160, 100

Cause = Literal["biased", "overconfident", "harder", "unclear"]


@dataclass(frozen=True, order=True)
class Condition:
    feature: int
    value: float  # NaN for a blank
    relation: Literal["=", "<=", ">"] = "="

    def holds(self, values: Floats) -> Bools:
        x = values[:, self.feature]
        if self.relation == "=":
            return np.isnan(x) if math.isnan(self.value) else np.equal(x, self.value)
        return x <= self.value if self.relation == "<=" else x > self.value


@dataclass(frozen=True, kw_only=True)
class WorstGroup:
    conditions: tuple[Condition, ...]
    cases: int
    accuracy: float
    expected_accuracy: float  # the mean probability that the model gave its predictions
    cause: Cause
    label: int  # the class whose mean probability is furthest from its observed rate
    predicted_rate: float
    observed_rate: float


@cached
def worst_groups(data: Dataset, model: Model, threshold: float) -> list[WorstGroup]:
    """Up to three groups that have few rows in common, the least accurate first."""
    rows = data.rows_of(data.held_out)
    if data.held_out == "training" or rows.units < 2 * FEWEST_UNITS:
        return []
    p = predictions(data, model, data.held_out)
    predicted, groups = predicted_classes(p, threshold), []
    most = min(MOST_SEARCHED_ROWS, MOST_SEARCHED_VALUES // len(data.features))
    searched = np.sort(np.random.default_rng(0).permutation(len(p))[:most])
    for conditions in islice(_search(data, rows.where(searched), predicted[searched]), MOST_GROUPS):
        inside = np.all([each.holds(data.values)[rows.places] for each in conditions], axis=0)
        groups.append(_described(conditions, rows.where(inside), p[inside], predicted[inside]))
    return sorted(groups, key=lambda group: group.accuracy)


def _search(data: Dataset, rows: Rows, predicted: Ints) -> Iterator[tuple[Condition, ...]]:
    """Yields the groups' conditions. Each is found for its errors outside the earlier groups."""
    errors = replace(rows, y=(predicted != rows.y).astype(np.intp))
    values, weights = np.asfortranarray(data.values[errors.places]), _weights(errors)
    overall, conditions = _rate(errors), list(_conditions(data, errors, values))
    if not conditions or not 0 < overall < 1:
        return
    # Bonferroni's bound counts every condition and pair, though only the likeliest are tested.
    least_z = -float(ndtri(FALSE_ALARMS / math.comb(len(conditions) + 1, 2)))
    conditions = _most_promising(conditions, values, errors)
    masks = np.array([each.holds(values) for each in conditions])
    named: list[Bools] = []
    unnamed = np.ones(len(values), dtype=bool)

    def is_worse(first: int, second: int) -> bool:
        inside = masks[first] & masks[second]
        new, parents = inside & unnamed, [] if first == second else [masks[first], masks[second]]
        # Where classes are tied, a fold's surplus of one is its training rows' shortage. That makes
        # predictions worse than shuffled ones, which is no evidence against the model.
        shuffled = _rate_if_shuffled(rows.where(new), predicted[new], len(data.classes))
        return bool(
            _z(errors, new, ~new, at_most=shuffled) >= least_z
            and all(_z(errors, inside, each & ~inside) >= SECOND_CONDITION_Z for each in parents)
            and min(errors.where(each).units for each in (inside, ~inside)) >= FEWEST_UNITS
            and _rate(errors.where(inside)) >= _clearly_above(overall)
            and not any(_are_alike(inside, each, weights) for each in named)
        )

    while True:
        pairs = _worst_pairs(masks[:, unnamed], errors.where(unnamed), overall, least_z)
        if not (found := next((pair for pair in pairs if is_worse(*pair)), None)):
            return
        named.append(masks[found[0]] & masks[found[1]])
        unnamed &= ~named[-1]
        yield tuple(sorted({conditions[place] for place in found}))


def _conditions(data: Dataset, rows: Rows, values: Floats) -> Iterator[Condition]:
    """Each column's blanks, its common categories or few values, and both sides of its cuts."""
    for place, feature in enumerate(data.features):
        present = ~np.isnan(values[:, place])
        if not present.all():
            yield Condition(place, math.nan)
        distinct, which = np.unique(values[present, place], return_inverse=True)
        sizes, has_few = tally(which, rows.where(present).counts), len(distinct) <= MOST_VALUES
        if feature.levels or has_few:
            common = np.argsort(-sizes, kind="stable")[:MOST_LEVELS]
            yield from (Condition(place, each) for each in distinct[common].tolist())
        if not feature.levels:
            cuts = distinct[:-1].tolist() if has_few else _cuts(distinct, sizes)
            yield from (Condition(place, cut, side) for cut in cuts for side in ("<=", ">"))


def _cuts(distinct: Floats, sizes: Array) -> list[float]:
    """Round numbers near five of a column's quantiles."""
    cuts = np.minimum(distinct[rows_of_cases(CUT_SHARES * sizes.sum(), sizes)], distinct[-2])
    step = round_step((np.ptp(cuts) or np.ptp(distinct)) / 20)
    return sorted({float(f"{round(cut / step) * step:.12g}") for cut in cuts})


def _most_promising(conditions: list[Condition], values: Floats, errors: Rows) -> list[Condition]:
    """The conditions whose rows have the clearest excess of errors, in their given order."""
    summed = _weights(errors)[:, None] * np.column_stack(
        [np.ones(len(values)), errors.y - _rate(errors)]
    )
    totals, excesses = np.array([each.holds(values) @ summed for each in conditions]).T
    order = np.argsort(-excesses / np.sqrt(totals + 1), kind="stable")
    return [conditions[place] for place in np.sort(order[:MOST_PAIRED_CONDITIONS])]


def _worst_pairs(masks: Bools, errors: Rows, overall: float, z: float) -> list[tuple[int, int]]:
    """The pairs of conditions with the highest lower bound (Wilson's) on their error rate.

    A condition alone is its own pair, and comes before any other pair that has the same rows.
    """
    weighted = masks * np.sqrt(_weights(errors))
    with_error = weighted[:, errors.y == 1]
    totals, wrong = weighted @ weighted.T, with_error @ with_error.T
    firsts, seconds = np.nonzero(np.triu(wrong > _clearly_above(overall) * totals))
    totals, wrong = totals[firsts, seconds], wrong[firsts, seconds]
    spread = z * np.sqrt(wrong * (1 - wrong / totals) + z**2 / 4)
    bounds = (wrong + z**2 / 2 - spread) / (totals + z**2)
    order = np.lexsort([firsts != seconds, -bounds.round(9)])[:MOST_TESTED_GROUPS]
    return list(zip(firsts[order].tolist(), seconds[order].tolist(), strict=True))


def _weights(rows: Rows) -> Floats:
    return np.ones(len(rows.y)) if rows.weights is None else rows.weights.astype(float)


def _rate(errors: Rows) -> float:
    return float(np.average(errors.y, weights=errors.weights))


def _rate_if_shuffled(rows: Rows, predicted: Ints, classes: int) -> float:
    """The error rate to expect if these predictions were dealt to the rows at random."""
    agreeing = (
        rows.class_weights(classes) / rows.total_weight @ tally(predicted, rows.weights, classes)
    )
    return max(0, 1 - float(agreeing) / rows.total_weight)


def _clearly_above(rate: float) -> float:
    """The least error rate that is worth naming beside this one."""
    return LEAST_ODDS_RATIO * rate / (1 + (LEAST_ODDS_RATIO - 1) * rate)


def _are_alike(one: Bools, other: Bools, weights: Floats) -> bool:
    """Whether most of the smaller group lies in the larger."""
    return bool(2 * weights @ (one & other) > min(weights @ one, weights @ other))


def _z(errors: Rows, inside: Bools, outside: Bools, at_most: float = 1) -> float:
    """The likelihood-ratio test's z for more errors inside than outside; 0 if there are no more.

    The error rate inside counts as `at_most` if it is higher.
    """
    if not outside.any():
        return 0.0
    sides = errors.where(inside), errors.where(outside)
    rates = np.array([min(_rate(sides[0]), at_most), _rate(sides[1])])
    if rates[0] <= rates[1]:
        return 0.0
    centre = _rate(errors.where(inside | outside))
    sizes = np.array([_effective_size(each, centre) for each in sides])
    pooled = sizes @ rates / sizes.sum()
    return math.sqrt(
        max(0, 2 * sizes @ (rel_entr(rates, pooled) + rel_entr(1 - rates, 1 - pooled)))
    )


def _effective_size(errors: Rows, centre: float) -> float:
    """How many independent rows of equal weight would say as much of the error rate."""
    residuals = errors.y.astype(float) - centre
    if errors.is_simple_sample or not (scatter := errors.scatter(residuals[:, None])[0, 0]):
        return errors.units
    return float(min(errors.cases, errors.total_weight * _weights(errors) @ residuals**2 / scatter))


def _described(
    conditions: tuple[Condition, ...], rows: Rows, p: Floats, predicted: Ints
) -> WorstGroup:
    """The group's figures, and whether its probabilities account for its errors."""
    is_right, confidence = predicted == rows.y, p[np.arange(len(p)), predicted]
    accuracy = rows.mean(1.0 * is_right).value
    observed = rows.class_weights(p.shape[1]) / rows.total_weight
    means = np.average(p, axis=0, weights=rows.weights)
    label = 1 if p.shape[1] == 2 else int(np.abs(means - observed).argmax())
    bias = rows.mean(p[:, label] - (rows.y == label))
    overconfidence = rows.mean(confidence - is_right)

    def is_clear(gap: Estimate) -> bool:
        """Whether it is beyond chance, and amounts to a tenth of the group's errors."""
        return abs(gap.value) > max(MISCALIBRATED_Z * (gap.error or 0), (1 - accuracy) / 10)

    cause: Cause = "harder"
    if is_clear(bias):
        cause = "biased"
    elif overconfidence.value > 0 and is_clear(overconfidence):
        cause = "overconfident"
    elif overconfidence.value > MOST_UNEXPECTED * (1 - accuracy):
        cause = "unclear"
    return WorstGroup(
        conditions=conditions,
        cases=rows.cases,
        accuracy=accuracy,
        expected_accuracy=accuracy + overconfidence.value,
        cause=cause,
        label=label,
        predicted_rate=float(means[label]),
        observed_rate=float(observed[label]),
    )
