"""Each column on its own: its levels' rows and events, and its crude estimates."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from analysis.cache import cached
from analysis.linear.coefficients import MOST_PARAMETERS, Coefficient
from analysis.linear.matrix import Design, LinearOptions, design_for
from analysis.linear.model import LARGEST_FIRTH_WORK, theta_of
from core import progress
from core.arrays import Floats, Ints
from core.cases import tally
from core.linear.firth import fit_firth
from core.linear.fit import fit_logistic, fit_softmax
from core.linear.inference import redundant_columns, standard_errors
from core.linear.separation import find_separation
from core.progress import Task
from data.dataset import Dataset
from data.schema import Schema


@dataclass(frozen=True)
class Crude:
    rows: tuple[Coefficient, ...]
    separating: tuple[str, ...]  # these columns have Firth's estimates, or none


def crude_estimates(data: Dataset, options: LinearOptions) -> Crude:
    """By plain likelihood, whatever penalty or weights the model has."""
    return _crude(data, replace(options, lam=1.0, mix=0.0, balance=False))


@cached
def _crude(data: Dataset, options: LinearOptions) -> Crude:
    design = design_for(data, options)
    rows: list[Coefficient] = []
    separating = []
    for place, feature in enumerate(data.features):
        own = np.flatnonzero([term.features == {place} for term in design.schema.terms])
        if not 0 < len(own) * len(data.classes) <= MOST_PARAMETERS:
            continue
        with progress.step_of(Task.FITTING, place, len(data.features)):
            own = own[~redundant_columns(design.X.take(own, axis=1))]
            X = design.X.take(own, axis=1)
            theta, separated = _fit(X, design, len(data.classes))
        if separated:
            separating.append(feature.name)
        if theta is not None:
            rows += _estimates(data, design, own, theta)
    return Crude(tuple(rows), tuple(separating))


def _fit(X: Floats, design: Design, classes: int) -> tuple[Floats | None, bool]:
    """θ, and whether the column separates the classes."""
    if not X.shape[1]:
        return None, False
    fit = (fit_logistic if classes == 2 else fit_softmax)(X, design.y, weights=design.weights)
    if find_separation(X, design.y, fit, np.zeros(X.shape[1], np.intp), design.counts) is None:
        return (theta_of(fit) if fit.stop == "converged" else None), False
    if classes > 2 or len(X) * X.shape[1] ** 2 > LARGEST_FIRTH_WORK:
        return None, True
    firth = fit_firth(X, design.y, design.counts)
    return (theta_of(firth) if firth.stop == "converged" else None), True


def _estimates(data: Dataset, design: Design, own: Ints, theta: Floats) -> list[Coefficient]:
    X, single = design.X.take(own, axis=1), len(theta) == 1
    try:
        errors = standard_errors(X, design.y, theta, data.reference, design.counts)
    except np.linalg.LinAlgError:
        return []
    theta = theta if single else theta - theta[data.reference]
    return [
        Coefficient(
            label=1 if single else k,
            term=design.schema.terms[j].name,
            estimate=float(theta[k, place] / design.scaling.scale[j]),
            std_error=float(errors[k, place] / design.scaling.scale[j]),
            step=1.0,
        )
        for k in range(len(theta))
        if single or k != data.reference
        for place, j in enumerate(own, 1)
    ]


def level_cases(data: Dataset, schema: Schema, feature: int) -> Ints:
    """The training cases of each group of a category's levels, by class."""
    grouping, classes = schema.groupings[feature], len(data.classes)
    levels = np.nan_to_num(data.values[data.train, feature], nan=-1).astype(np.intp)
    groups = grouping.group_of[levels]
    # The model takes a row of no group as one of the reference level.
    cells = np.where(groups < 0, grouping.reference, groups) * classes + data.y[data.train]
    return tally(cells, data.counts_of(data.train), len(grouping.names) * classes).reshape(
        -1, classes
    )


def two_value_cases(data: Dataset, schema: Schema, feature: int) -> dict[float, Ints]:
    """The training cases of each value, by class, if a number has only two, such as 0 and 1."""
    filled = np.nan_to_num(data.values[data.train, feature], nan=schema.fills[feature])
    low, high, classes = float(filled.min()), float(filled.max()), len(data.classes)
    if low == high or not np.isin(filled, (low, high)).all():
        return {}
    cells = (filled == high) * classes + data.y[data.train]
    cases = tally(cells, data.counts_of(data.train), 2 * classes)
    return {low: cases[:classes], high: cases[classes:]}


def filled_columns(data: Dataset, schema: Schema) -> list[str]:
    """The numbers that have blanks among the training rows."""
    blank = (j for j in schema.fills if np.isnan(data.values[data.train, j]).any())
    return [data.features[j].name for j in blank]


def merged_blank_columns(data: Dataset, schema: Schema) -> list[str]:
    """The categories whose blanks, among the training rows, are too few for a level."""
    merged = (j for j, each in schema.groupings.items() if each.group_of[-1] in each.group_of[:-1])
    return [data.features[j].name for j in merged if np.isnan(data.values[data.train, j]).any()]


def curved_columns(schema: Schema) -> list[str]:
    """The numbers that have several terms of their own."""
    own = Counter(term.feature for term in schema.terms if len(term.features) == 1)
    return [f.name for j, f in enumerate(schema.features) if own[j] > 1 and not f.levels]
