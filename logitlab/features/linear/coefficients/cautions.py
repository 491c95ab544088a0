"""Checks of a fit: collinearity, too few events or groups, informative blanks, influential rows."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.linear.diagnostics import case_influence
from core.linear.fit import theta_of
from logitlab.features.linear.coefficients.estimates import (
    MOST_PARAMETERS,
    coefficient_uncertainty,
    ordinary_uncertainty,
)
from logitlab.features.linear.design_matrix import design_for
from logitlab.features.linear.model import LinearModel, plain_fit
from logitlab.limits.cache import cached
from logitlab.preparing.blanks import InformativeMissingness, telling_blanks, training_blanks
from logitlab.preparing.dataset import Dataset

HIGH_INFLATION = 10  # for each of a column's terms
FEWEST_EVENTS = 10  # for each term
FEWEST_GROUPS, GROUPS_PER_COEFFICIENT = 40, 3  # for cluster-robust errors to hold
LARGE_MOVE = 1.0  # standard errors
MOST_LISTED_ROWS = 5


@dataclass(frozen=True)
class Inflation:
    """A column's generalised variance inflation factor, over all its terms."""

    column: str
    value: float
    terms: int

    @property
    def per_term(self) -> float:
        return float(self.value ** (1 / self.terms))


@dataclass(frozen=True)
class EventShortage:
    label: int  # the rarest class
    events: int
    terms: int
    of_groups: bool  # the events are groups, each of which has one class


@dataclass(frozen=True)
class InfluentialRow:
    number: int
    label: int
    move: float  # how far the fit moves without one of its cases, in standard errors


@dataclass(frozen=True)
class Influence:
    rows: tuple[InfluentialRow, ...] = ()  # the few that move the fit most
    influential_cases: int = 0  # how many cases move it by more than LARGE_MOVE

    @property
    def numbers(self) -> list[int]:
        """The numbers of the rows to try the fit without."""
        far = [row for row in self.rows if row.move > LARGE_MOVE]
        return sorted({row.number for row in far or self.rows})


@cached
def inflations(data: Dataset, model: LinearModel) -> list[Inflation]:
    """The variance inflation factors, if the fit is unpenalised."""
    if model.options.lam or len(model.schema.terms) > MOST_PARAMETERS:
        return []
    factors = design_for(data, model.options).inflation_factors()
    return [Inflation(data.features[j].name, *each) for j, each in factors.items()]


def collinear(data: Dataset, model: LinearModel) -> list[Inflation]:
    """The columns with a high variance inflation factor, the worst first."""
    high = (each for each in inflations(data, model) if each.per_term >= HIGH_INFLATION)
    return sorted(high, key=lambda each: -round(each.per_term, 6))


def event_shortage(data: Dataset, model: LinearModel) -> EventShortage | None:
    """The rarest class, if it has too few events for the number of terms."""
    groups, terms = _class_groups(data), len(model.schema.terms)
    events = data.class_cases(data.train) if groups is None else groups
    if (model.options.lam and not model.remedy) or events.min() >= FEWEST_EVENTS * terms:
        return None
    return EventShortage(int(events.argmin()), int(events.min()), terms, groups is not None)


@cached
def _class_groups(data: Dataset) -> Ints | None:
    """How many training groups each class has; None unless every group has a single class."""
    rows, classes = data.rows(data.train), len(data.classes)
    if rows.groups is None or len(pairs := np.unique(rows.groups * classes + rows.y)) > rows.units:
        return None
    return np.bincount(pairs % classes, minlength=classes)


def few_groups(data: Dataset, model: LinearModel) -> int | None:
    """How many groups there are, if they are too few for the model's standard errors."""
    if data.sampling.groups is None or not (uncertainty := coefficient_uncertainty(data, model)):
        return None
    groups = design_for(data, model.options).rows.units
    enough = max(FEWEST_GROUPS, GROUPS_PER_COEFFICIENT * len(uncertainty.covariance))
    return groups if groups < enough else None


@cached
def informative_blanks_of(data: Dataset) -> list[InformativeMissingness]:
    return telling_blanks(data, training_blanks(data))


@cached
def influence(data: Dataset, model: LinearModel) -> Influence:
    """The rows that move the fit most. Empty unless it is a maximum-likelihood fit with errors."""
    if not model.converged or not (uncertainty := ordinary_uncertainty(data, model)):
        return Influence()
    design = design_for(data, model.options)
    theta = theta_of(plain_fit(data, model.options, model.method))
    try:
        moves = case_influence(design.X, design.rows, theta)
    except np.linalg.LinAlgError:
        return Influence()
    moves /= np.sqrt(uncertainty.design_effect or 1)
    numbers = data.row_numbers[data.train]
    rows = tuple(
        InfluentialRow(int(numbers[place]), int(design.y[place]), float(moves[place]))
        for place in np.argsort(-moves.round(9), kind="stable")[:MOST_LISTED_ROWS]
    )
    return Influence(rows, data.cases(data.train[moves > LARGE_MOVE]))
