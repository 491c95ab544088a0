"""What makes a fit's estimates frail: collinearity, few events or groups and single rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints
from core.linear.diagnostics import case_influence, inflation_factors
from logitlab.features.linear.coefficients.estimates import MOST_PARAMETERS, coefficient_uncertainty
from logitlab.features.linear.design_matrix import design_for
from logitlab.features.linear.model import LinearModel, plain_fit, theta_of
from logitlab.limits.cache import cached
from logitlab.preparing.blanks import TellingBlank, telling_blanks, training_blanks
from logitlab.preparing.dataset import Dataset

HIGH_INFLATION = 10  # for each of a column's terms
FEWEST_EVENTS = 10  # for each term
FEWEST_GROUPS, GROUPS_PER_COEFFICIENT = 40, 3  # with fewer, the sandwich is too small
LARGE_MOVE = 1.0  # standard errors
MOST_LISTED_ROWS = 5


@dataclass(frozen=True)
class Inflation:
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
    move: float  # in standard errors, without one of its cases


@dataclass(frozen=True)
class Influence:
    rows: tuple[InfluentialRow, ...] = ()  # the few that move the fit most
    far_cases: int = 0  # all those that move it far

    @property
    def numbers(self) -> list[int]:
        """Of the rows to try the fit without."""
        far = [row for row in self.rows if row.move > LARGE_MOVE]
        return sorted({row.number for row in far or self.rows})


@cached
def inflations(data: Dataset, model: LinearModel) -> list[Inflation]:
    """Products of columns are set aside: they are like their factors by construction.

    So are the terms for being blank, which are not part of their columns' values.
    """
    if model.options.lam or len(model.schema.terms) > MOST_PARAMETERS:
        return []
    design = design_for(data, model.options)
    own = np.array([len(t.features) == 1 and not t.is_blank for t in design.schema.terms])
    if not own.any():
        return []
    sources = design.schema.sources[own]
    factors = inflation_factors(
        design.X if own.all() else design.X.compress(own, axis=1), sources, design.rows.weights
    )
    sizes = Counter(sources.tolist())
    return [Inflation(data.features[j].name, value, sizes[j]) for j, value in factors.items()]


def collinear(data: Dataset, model: LinearModel) -> list[Inflation]:
    """The worst first."""
    high = (each for each in inflations(data, model) if each.per_term >= HIGH_INFLATION)
    return sorted(high, key=lambda each: -round(each.per_term, 6))


def event_shortage(data: Dataset, model: LinearModel) -> EventShortage | None:
    groups, terms = _class_groups(data), len(model.schema.terms)
    events = data.class_cases(data.train) if groups is None else groups
    if (model.options.lam and not model.remedy) or events.min() >= FEWEST_EVENTS * terms:
        return None
    return EventShortage(int(events.argmin()), int(events.min()), terms, groups is not None)


@cached
def _class_groups(data: Dataset) -> Ints | None:
    """The training groups of each class, if the class is the group's and not the row's."""
    rows, classes = data.rows(data.train), len(data.classes)
    if rows.groups is None or len(pairs := np.unique(rows.groups * classes + rows.y)) > rows.units:
        return None
    return np.bincount(pairs % classes, minlength=classes)


def few_groups(data: Dataset, model: LinearModel) -> int | None:
    """How many groups there are, if they are too few for the model's standard errors."""
    if data.sampling.groups is None or not (known := coefficient_uncertainty(data, model)):
        return None
    groups = design_for(data, model.options).rows.units
    enough = max(FEWEST_GROUPS, GROUPS_PER_COEFFICIENT * len(known.covariance))
    return groups if groups < enough else None


@cached
def informative_blanks_of(data: Dataset) -> list[TellingBlank]:
    return telling_blanks(data, training_blanks(data))


@cached
def influence(data: Dataset, model: LinearModel) -> Influence:
    """Only of a maximum of the plain likelihood, which the approximation starts from."""
    if model.remedy or not model.converged or not (known := coefficient_uncertainty(data, model)):
        return Influence()
    design = design_for(data, model.options)
    theta = theta_of(plain_fit(data, model.options, model.method))
    try:
        moves = case_influence(design.X, design.rows, theta) / np.sqrt(known.design_effect or 1)
    except np.linalg.LinAlgError:
        return Influence()
    numbers = data.row_numbers[data.train]
    rows = tuple(
        InfluentialRow(int(numbers[place]), int(design.y[place]), float(moves[place]))
        for place in np.argsort(-moves.round(9), kind="stable")[:MOST_LISTED_ROWS]
    )
    return Influence(rows, data.cases(data.train[moves > LARGE_MOVE]))
