"""The change in each term that its odds ratio is given for."""

import math
from dataclasses import replace

import numpy as np

from logitlab.features.linear.coefficients.estimates import Coefficient, natural_step
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.settings import PER
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Settings
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema
from logitlab.preparing.terms import Amount, Blank, Indicator, Term
from logitlab.text.numbers import round_step


@cached
def _round_unit(data: Dataset, feature: int) -> float:
    """The power of ten nearest the standard deviation, within the range; if whole, at least 1."""
    known = np.flatnonzero(~np.isnan(data.values[:, feature]))  # all rows, so no split moves it
    if not len(known):
        return 1.0
    values, weights = data.values[known, feature], data.weights_of(known)
    variance = np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
    unit = round_step(min(math.sqrt(10 * variance), np.ptp(values)) * (1 + 1e-9))
    return unit if (values % 1).any() else max(1.0, unit)


def chosen_units(settings: Settings) -> dict[str, float]:
    parts = (text.rpartition("=") for text in settings.names(S.UNITS))
    return {column: float(amount) for column, _, amount in parts}


def column_units(data: Dataset, settings: Settings) -> dict[str, float]:
    """Of the numbers that have one in force. A logged number's is a doubling."""
    if settings[PER] != "round":
        return {}
    chosen = chosen_units(settings)
    return {
        feature.name: chosen.get(feature.name) or _round_unit(data, place)
        for place, feature in enumerate(data.features)
        if not feature.levels and feature.name not in settings.names(S.LOGS)
    }


def in_units(
    rows: tuple[Coefficient, ...], data: Dataset, model: LinearModel, settings: Settings
) -> tuple[Coefficient, ...]:
    """Each with the step that the settings ask for. A term that the model lacks keeps its own."""
    places = {name: place for place, name in enumerate(model.schema.names)}
    units, per = column_units(data, settings), settings[PER]

    def stepped(row: Coefficient) -> Coefficient:
        place = places[row.term]
        term = model.schema.terms[place]
        if has_only_indicators(term):
            return replace(row, step=1.0, of_levels=True)
        if per == "sd":
            return replace(row, step=float(model.scaling.deviation[place]))
        if per == "unit":
            return replace(row, step=natural_step(model, place))
        return replace(
            row, step=_step_in_units(term, data, units), doublings=_doublings(term, model.schema)
        )

    return tuple(
        row if row.is_intercept or row.term not in places else stepped(row) for row in rows
    )


def has_only_indicators(term: Term) -> bool:
    return all(isinstance(factor, Indicator | Blank) for factor in term.factors)


def _step_in_units(term: Term, data: Dataset, units: dict[str, float]) -> float:
    """As if each column had been divided by its unit, and each logarithm were to base 2."""
    return math.prod(
        units.get(data.features[factor.feature].name, math.log(2))
        ** (factor.power if isinstance(factor, Amount) else 1)
        for factor in term.factors
        if not isinstance(factor, Indicator | Blank)
    )


def _doublings(term: Term, schema: Schema) -> int:
    return sum(
        factor.power if isinstance(factor, Amount) else 1
        for factor in term.factors
        if factor.feature in schema.floors
    )
