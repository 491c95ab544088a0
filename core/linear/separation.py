"""Separation: whether some direction raises the likelihood forever, and which columns it needs.

A *pair* is a row and one class that the row does not have. It is separated if there is a direction
that makes that class ever less likely for the row and harms no other pair. An unpenalised fit
drives exactly those pairs to probability 0, so the search starts from the fit: pairs it left
clearly above 0 pin the direction to their null space. That space is usually empty, and the
linear programme runs only on what is left.
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
from scipy import optimize, sparse

from core import progress
from core.arrays import Bools, Floats, Ints
from core.linear.fit import LogisticFit, SoftmaxFit, fit_logistic, fit_softmax, theta_of
from core.linear.losses import against_reference, targets_for
from core.linear.problem import Problem
from core.processes import run_in_subprocess
from core.rows import Rows
from core.weighted_statistics import Counts, Weights, cases_where

MOST_DIRECTIONS = 2100  # an eigendecomposition cannot be interrupted; this one takes about a second
MOST_MARGINS = 20e6
QUICK_SECONDS, LONGEST_SECONDS = 0.7, 10.0  # for a linear programme
OUT_OF_TIME = 1  # linprog's status when it reaches its time limit


class TooLargeError(Exception):
    """So many pairs and directions are left that the search would exhaust time or memory."""


@dataclass(frozen=True, kw_only=True)
class Separation:
    """How many rows are separated, and by which groups of columns."""

    complete: bool | None  # None if only single groups were tried
    rows: int
    isolated_classes: tuple[int, ...]  # those told apart from every other class without error
    groups: tuple[int, ...]
    each_alone: bool  # every group separates by itself, not only together with the others


def find_separation(
    X: Floats, rows: Rows, fit: LogisticFit | SoftmaxFit, groups: Ints
) -> Separation | None:
    """Returns the separation in the rows, or None if there is none.

    `fit` is the unpenalised fit. Columns with the same `groups` value are named as one.
    """
    y = rows.y
    fit = fit if rows.weights is None else _refitted(X, y, fit)
    pairs = separated_pairs(X, y, fit)
    if not pairs.any():
        return None
    return _described(pairs, y, rows.counts, *_responsible_groups(X, y, fit, groups, pairs))


def separation_by_single_groups(
    X: Floats, rows: Rows, groups: Ints, filled: Mapping[int, Bools] | None = None
) -> Separation | None:
    """Returns the separation that groups of columns cause each by itself, without any fit.

    What it finds is certain, but it may miss a separation, or part of one.

    Given the rows in which some groups were `filled`, it tries only those, on their other rows.
    """
    y, counts, classes = rows.y, rows.counts, int(rows.y.max()) + 1
    alone = _separated_by_each(X, y, groups) if filled is None else {}
    for group, blank in (filled or {}).items():
        if (groups == group).any():
            alone[group] = np.zeros((len(y), classes), dtype=bool)
            measured = X[np.ix_(~blank, groups == group)]
            alone[group][~blank] = _separated_by(measured, y[~blank], classes)
    if not (singles := [g for g, found in alone.items() if found.any()]):
        return None
    pairs = np.any([alone[g] for g in singles], axis=0)
    singles.sort(key=lambda g: -alone[g].sum())
    found = _described(pairs, y, counts, singles, each_alone=False)
    return found if found.complete else replace(found, complete=None)


def _described(
    pairs: Bools, y: Ints, counts: Counts, named: list[int], each_alone: bool
) -> Separation:
    classes = pairs.shape[1]
    settled = pairs | (y[:, None] == np.arange(classes))
    isolated = [k for k in range(classes) if settled[y == k].all() and settled[:, k].all()]
    rows = cases_where(np.asarray(pairs.any(axis=1)), counts)
    return Separation(
        complete=bool(settled.all()),
        rows=rows,
        isolated_classes=tuple(isolated),
        groups=tuple(named),
        each_alone=each_alone,
    )


def _refitted(X: Floats, y: Ints, fit: LogisticFit | SoftmaxFit) -> LogisticFit | SoftmaxFit:
    """Refits without weights. Weights cannot make or undo a separation, but can hide one."""
    return fit_logistic(X, y) if isinstance(fit, LogisticFit) else fit_softmax(X, y)


def separated_pairs(
    X: Floats, y: Ints, fit: LogisticFit | SoftmaxFit, weights: Weights = None
) -> Bools:
    """Returns a (rows, classes) mask of the classes that each row is separated from."""
    fit = fit if weights is None else _refitted(X, y, fit)
    probabilities = fit.predict_proba(X)
    classes = probabilities.shape[1]
    is_other = y[:, None] != np.arange(classes)
    if (
        probabilities[is_other] < 0.99 * probabilities[np.arange(len(y)), y].repeat(classes - 1)
    ).all():
        return np.asarray(is_other)  # the fit itself gets every row right
    # The solver stops on a mean gradient, so one separated row may be left at rows × tolerance.
    saturated = np.asarray(is_other & (probabilities < max(1e-5, 1e-8 * len(y))))
    if not saturated.any():
        return saturated

    problem = Problem(X, targets_for(y, classes))
    base = int(np.bincount(y).argmax()) if classes > 2 else 0
    by_class = _null_space(problem, y, is_other & ~saturated, base)
    rows, others = np.nonzero(saturated)
    values = max(len(rows), classes * (1 + X.shape[1])) * by_class[0].shape[1]
    if classes > 2 and values > MOST_MARGINS:
        raise TooLargeError
    directions = np.array(by_class)
    margins = np.zeros((len(rows), directions.shape[2]))
    for k in range(classes):
        margins[y[rows] == k] += problem.design(rows[y[rows] == k]) @ directions[k]
        margins[others == k] -= problem.design(rows[others == k]) @ directions[k]
    margins[np.abs(margins) < 1e-7] = 0
    theta = against_reference(problem.in_own_units(theta_of(fit)), base)
    fitted = np.tensordot(theta, directions, axes=2)
    saturated[rows, others] = _can_be_positive(margins, fitted)
    return saturated


def _null_space(problem: Problem, y: Ints, pinned: Bools, base: int) -> list[Floats]:
    """Returns each class's (columns, directions) that move no pinned pair, with `base` held at 0.

    A class's pairs with the base leave it few directions, and only those are searched together.
    """
    classes = pinned.shape[1]
    rows_of = [np.flatnonzero(y == k) for k in range(classes)]
    held = np.zeros((1 + len(problem.mean), 0))

    def between(k: int, other: int) -> Iterator[Floats]:
        own, others = rows_of[k], rows_of[other]
        both = np.concatenate([own[pinned[own, other]], others[pinned[others, k]]])
        return problem.design_by_blocks(both)

    def free_of_base(k: int) -> Floats:
        none = np.zeros((len(held), len(held)))
        return _flat_directions(sum((rows.T @ rows for rows in between(k, base)), none))

    free = [held if k == base else free_of_base(k) for k in range(classes)]
    ends = np.cumsum([each.shape[1] for each in free])
    if classes == 2 or not ends[-1]:
        return [
            each if k != base else np.zeros((len(held), ends[-1])) for k, each in enumerate(free)
        ]
    if ends[-1] > MOST_DIRECTIONS:
        raise TooLargeError
    places = [np.arange(end - each.shape[1], end) for each, end in zip(free, ends, strict=True)]
    gram = np.zeros((ends[-1], ends[-1]))
    for k, other in combinations(np.delete(np.arange(classes), base).tolist(), 2):
        both = np.concatenate([places[k], places[other]])
        for rows in between(k, other):
            moved = np.hstack([rows @ free[k], -rows @ free[other]])
            gram[np.ix_(both, both)] += moved.T @ moved
    together = _flat_directions(gram)
    return [each @ together[place] for each, place in zip(free, places, strict=True)]


def _flat_directions(gram: Floats) -> Floats:
    values, vectors = np.linalg.eigh(gram)
    return np.asarray(vectors[:, values <= 1e-12 * max(1.0, values[-1])])


def _can_be_positive(margins: Floats, hint: Floats) -> Bools:
    """Marks the rows of `margins` that some β makes positive while it makes none negative.

    It maximises Σt subject to margins·β ≥ t and 0 ≤ t ≤ 1, unless β = `hint` already does.
    """
    movable = np.asarray(margins.any(axis=1))
    if (margins[movable] @ hint > 1e-6).all():
        return movable
    distinct, position = np.unique(margins[movable].round(9), axis=0, return_inverse=True)
    count, width = distinct.shape
    programme = partial(
        optimize.linprog,
        np.concatenate([np.zeros(width), -np.ones(count)]),
        A_ub=sparse.hstack([sparse.csr_array(-distinct), sparse.eye_array(count)]),
        b_ub=np.zeros(count),
        bounds=[(None, None)] * width + [(0, 1)] * count,
    )
    result = programme(options={"time_limit": QUICK_SECONDS})
    if result.status == OUT_OF_TIME:
        result = run_in_subprocess(partial(programme, options={"time_limit": LONGEST_SECONDS}))
    if result.success:  # otherwise trust the fit, which drove these pairs to zero
        movable[movable] = np.asarray(result.x)[width:][position] > 0.5
    return movable


def _responsible_groups(
    X: Floats, y: Ints, fit: LogisticFit | SoftmaxFit, groups: Ints, pairs: Bools
) -> tuple[list[int], bool]:
    """Returns the groups that cause the separation, and whether each separates by itself."""
    alone = _separated_by_each(X, y, groups)
    if sufficient := [g for g, found in alone.items() if found.sum() >= pairs.sum()]:
        return sufficient, True
    singles = [g for g, found in alone.items() if found.any()]
    if singles and (np.any([alone[g] for g in singles], axis=0) >= pairs).all():
        return sorted(singles, key=lambda g: -alone[g].sum()), True

    weight = np.abs(np.atleast_2d(fit.coef)).max(axis=0) * X.std(axis=0)
    ranked = sorted(alone, key=lambda g: -weight[groups == g].max())

    def enough(count: int) -> bool:
        columns = X[:, np.isin(groups, ranked[:count])]
        return bool(separated_pairs(columns, y, _refitted(columns, y, fit)).sum() >= pairs.sum())

    needed = bisect_left(range(len(ranked)), True, lo=1, key=enough)
    return ranked[:needed], needed == 1


def _separated_by_each(X: Floats, y: Ints, groups: Ints) -> dict[int, Bools]:
    classes = int(y.max()) + 1
    return {int(g): _separated_by(X[:, groups == g], y, classes) for g in np.unique(groups)}


def _separated_by(columns: Floats, y: Ints, classes: int) -> Bools:
    """Marks the pairs that one group separates: by a level that lacks a class, or by a cut."""
    progress.checkpoint()
    found = np.zeros((len(y), classes), dtype=bool)
    raised = columns > columns.min(axis=0)
    two_valued = ((columns == columns.max(axis=0)) | ~raised).all()
    if two_valued and raised.sum(axis=1).max() <= 1:
        level = raised @ np.arange(1, columns.shape[1] + 1)
        counts = np.bincount(level * classes + y, minlength=(columns.shape[1] + 1) * classes)
        return np.asarray(counts.reshape(-1, classes)[level] == 0)
    for x in columns.T:
        own = (x[y == k] for k in range(classes))
        low, high = np.array([(e.min(initial=np.inf), e.max(initial=-np.inf)) for e in own]).T
        for cut in high:
            below, above = high <= cut, low >= cut
            if (below | above).all() and not below.all():
                strictly = (x != cut) | (low[~below].min() > cut)
                found |= (below[y][:, None] != below) & strictly[:, None]
    return found
