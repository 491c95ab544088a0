"""Each column on its own: its measured rows and events, and its crude estimates."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core import progress
from core.arrays import Bools, Floats, Ints
from core.linear.firth import fit_firth
from core.linear.fit import fit_logistic, fit_softmax, theta_of
from core.linear.inference import Uncertainty, redundant_columns, uncertainty_of
from core.linear.losses import against_reference
from core.linear.separation import separated_pairs
from core.progress import Task
from core.rows import Rows
from core.weighted_statistics import tally
from logitlab.features.linear.coefficients.estimates import MOST_PARAMETERS, Coefficient
from logitlab.features.linear.design_matrix import (
    Design,
    LinearOptions,
    design_for,
    with_unit_mean_weights,
)
from logitlab.features.linear.model import LARGEST_FIRTH_WORK
from logitlab.limits.cache import cached
from logitlab.preparing.blanks import training_blanks
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema


@dataclass(frozen=True)
class CrudeEstimates:
    rows: tuple[Coefficient, ...]
    separating: tuple[str, ...]  # these columns have Firth's estimates, or none


def crude_estimates(data: Dataset, options: LinearOptions) -> CrudeEstimates:
    """Each column's estimates from a model of it alone: non-blank rows, unpenalised, unbalanced."""
    return _crude(data, replace(options, lam=1.0, mix=0.0, balance=False))


@cached
def _crude(data: Dataset, options: LinearOptions) -> CrudeEstimates:
    design = design_for(data, options)
    estimates: list[Coefficient] = []
    separating = []
    for place, columns, measured in _crude_models(data, design):
        with progress.step_of(Task.FITTING, place, len(data.features)):
            X = design.X.take(columns, axis=1)[measured]
            rows = with_unit_mean_weights(design.rows.where(measured))
            kept = ~redundant_columns(X)
            X, columns = X.compress(kept, axis=1), columns[kept]
            theta, separated = _fit(X, rows, len(data.classes))
        if separated:
            separating.append(data.features[place].name)
        if theta is None:
            continue
        with suppress(np.linalg.LinAlgError):
            uncertainty = uncertainty_of(X, rows, theta, data.reference, separated=separated)
            estimates += _estimates(design, columns, theta, uncertainty)
    return CrudeEstimates(tuple(estimates), tuple(dict.fromkeys(separating)))


def _crude_models(data: Dataset, design: Design) -> Iterator[tuple[int, Ints, Bools | slice]]:
    """The (feature, terms, rows) of each crude model. That for being blank uses every row."""
    blanks, terms = training_blanks(data), design.schema.terms
    hidden = design.schema.fill_terms
    is_alone = [len(term.features) == 1 and term.name not in hidden for term in terms]
    alone = np.where(is_alone, design.schema.sources, -1)
    is_blank = np.array([term.is_blank for term in terms])
    for place in range(len(data.features)):
        columns = np.flatnonzero((alone == place) & ~is_blank)
        if 0 < len(columns) * len(data.classes) <= MOST_PARAMETERS:
            yield place, columns, ~blanks[place] if place in blanks else slice(None)
        if len(columns := np.flatnonzero((alone == place) & is_blank)):
            yield place, columns, slice(None)


def _fit(X: Floats, rows: Rows, classes: int) -> tuple[Floats | None, bool]:
    """θ, and whether the column separates the classes."""
    if not X.shape[1] or not rows.class_weights(classes).all():
        return None, False
    fit = (fit_logistic if classes == 2 else fit_softmax)(X, rows.y, weights=rows.weights)
    if not separated_pairs(X, rows.y, fit, rows.weights).any():
        return (theta_of(fit) if fit.stop == "converged" else None), False
    if classes > 2 or len(X) * X.shape[1] ** 2 > LARGEST_FIRTH_WORK:
        return None, True
    firth = fit_firth(X, rows.y, rows.weights)
    return (theta_of(firth) if firth.stop == "converged" else None), True


def _estimates(
    design: Design, columns: Ints, theta: Floats, uncertainty: Uncertainty
) -> list[Coefficient]:
    theta, errors = against_reference(theta, uncertainty.reference), uncertainty.standard_errors()
    return [
        Coefficient(
            label=k,
            term=design.schema.terms[j].name,
            estimate=float(theta[k, place] / design.scaling.scale[j]),
            std_error=float(errors[k, place] / design.scaling.scale[j]),
        )
        for k in range(len(theta))
        if k != uncertainty.reference
        for place, j in enumerate(columns, 1)
    ]


def measured_rows(data: Dataset, feature: int) -> Ints:
    """The training rows in which the feature is not blank."""
    return np.compress(~np.isnan(data.values[data.train, feature]), data.train)


def level_cases(data: Dataset, schema: Schema, feature: int) -> Ints:
    """The measured training cases of each group of a category's levels, by class."""
    grouping, classes = schema.groupings[feature], len(data.classes)
    rows = measured_rows(data, feature)
    cells = grouping.group_of[data.values[rows, feature].astype(np.intp)] * classes + data.y[rows]
    return tally(cells, data.counts_of(rows), len(grouping.names) * classes).reshape(-1, classes)


def curved_columns(schema: Schema) -> list[str]:
    """The names of the numeric columns that have a power or a spline."""
    curved = {term.feature for term in schema.terms if len(term.features) == 1 and not term.is_own}
    return [schema.features[place].name for place in sorted(curved)]
