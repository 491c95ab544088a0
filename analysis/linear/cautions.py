"""What makes an unpenalised fit's estimates frail: collinearity, few events and single rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.linear.coefficients import MOST_PARAMETERS, coefficients
from analysis.linear.matrix import design_for
from analysis.linear.model import LinearModel, optimum, theta_of
from core.linear.diagnostics import case_influence, inflation_factors
from data.dataset import Dataset

HIGH_INFLATION = 10  # for each of a column's terms
FEWEST_EVENTS = 10  # for each term
FAR_MOVE = 1.0  # standard errors
FEW_ROWS = 5


@dataclass(frozen=True)
class Inflation:
    column: str
    value: float
    terms: int

    @property
    def per_term(self) -> float:
        return float(self.value ** (1 / self.terms))


@dataclass(frozen=True)
class Shortage:
    label: int  # the rarest class
    events: int
    terms: int


@dataclass(frozen=True)
class MovingRow:
    number: int
    label: int
    move: float  # in standard errors, without one of its cases


@dataclass(frozen=True)
class Influence:
    rows: tuple[MovingRow, ...] = ()  # the few that move the fit most
    far_cases: int = 0  # all those that move it far

    @property
    def numbers(self) -> list[int]:
        """Of the rows to try the fit without."""
        far = [row for row in self.rows if row.move > FAR_MOVE]
        return sorted({row.number for row in far or self.rows})


@cached
def inflations(data: Dataset, model: LinearModel) -> list[Inflation]:
    """Products of columns are set aside: they are like their factors by construction."""
    if model.options.lam or len(model.schema.terms) > MOST_PARAMETERS:
        return []
    design = design_for(data, model.options)
    own = np.array([len(term.features) == 1 for term in design.schema.terms])
    sources = design.schema.sources[own]
    factors = inflation_factors(design.X.compress(own, axis=1), sources, design.counts)
    sizes = Counter(sources.tolist())
    return [Inflation(data.features[j].name, value, sizes[j]) for j, value in factors.items()]


def collinear(data: Dataset, model: LinearModel) -> list[Inflation]:
    """The worst first."""
    high = (each for each in inflations(data, model) if each.per_term >= HIGH_INFLATION)
    return sorted(high, key=lambda each: -round(each.per_term, 6))


def shortage(data: Dataset, model: LinearModel) -> Shortage | None:
    cases, terms = data.class_cases(data.train), len(model.schema.terms)
    if (model.options.lam and not model.remedy) or cases.min() >= FEWEST_EVENTS * terms:
        return None
    return Shortage(int(cases.argmin()), int(cases.min()), terms)


@cached
def influence(data: Dataset, model: LinearModel) -> Influence:
    """Only of a maximum of the plain likelihood, which the approximation starts from."""
    if model.remedy or not model.converged or coefficients(data, model).no_errors:
        return Influence()
    design = design_for(data, model.options)
    theta = theta_of(optimum(data, model.options, model.method))
    try:
        moves = case_influence(design.X, design.y, theta, design.counts)
    except np.linalg.LinAlgError:
        return Influence()
    numbers = data.row_numbers[data.train]
    rows = tuple(
        MovingRow(int(numbers[place]), int(design.y[place]), float(moves[place]))
        for place in np.argsort(-moves.round(9), kind="stable")[:FEW_ROWS]
    )
    return Influence(rows, data.cases(data.train[moves > FAR_MOVE]))
