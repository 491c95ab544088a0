"""A linear model's coefficients, their errors and likelihood, and the units of odds ratios."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.linear.inference import Likelihood, Uncertainty, p_values, uncertainty_of
from core.linear.losses import against_reference, losses_and_probabilities, targets_for
from core.rows import Z_95
from logitlab.features.linear.design_matrix import design_for, with_unit_mean_weights
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.settings import PER
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Settings
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema
from logitlab.preparing.terms import Amount, Blank, Indicator, Term
from logitlab.text.numbers import round_step

MOST_PARAMETERS = 3000
NoErrorsReason = Literal["penalised", "balanced", "too many", "nearly alike"]

DATE_STEPS = (1.0, 7.0, 30.0, 365.0, 3650.0)  # in days, in place of powers of ten


@dataclass(frozen=True, kw_only=True)
class Coefficient:
    label: int  # the class
    term: str
    estimate: float
    std_error: float | None
    step: float = 1.0  # the change that the odds ratio is for
    reference: str | None = None  # for a level, the one that it is set against
    feature: Feature | None = None  # if the step is in that feature's unit
    ends: tuple[float, float] | None = None  # its lower and higher value, if two are compared
    is_intercept: bool = False
    of_levels: bool = False  # a level or a product of levels, so it has no unit
    blank_in: str | None = None  # the column, if the term is for being blank
    doublings: int = 0  # the factors of log 2 in the step: one for each logged number
    effect_size: float = 0.0  # the absolute change in log-odds over one standard deviation

    @property
    def z(self) -> float | None:
        return self.estimate / self.std_error if self.std_error else None

    @property
    def p(self) -> float | None:
        return None if self.z is None else float(p_values(np.array(self.z)))

    @property
    def strength(self) -> float:
        """What terms are ranked by: |z|, or the effect size if there are no standard errors."""
        return abs(self.z or self.effect_size)

    @property
    def log_ratio(self) -> float:
        return self.estimate * self.step

    @property
    def log_interval(self) -> tuple[float, float] | None:
        if self.std_error is None:
            return None
        margin = Z_95 * self.std_error * abs(self.step)
        return self.log_ratio - margin, self.log_ratio + margin


@dataclass(frozen=True)
class Coefficients:
    rows: tuple[Coefficient, ...]
    no_errors: NoErrorsReason | None  # why there are no standard errors

    def of_class(self, label: int) -> "Coefficients":
        return replace(self, rows=tuple(row for row in self.rows if row.label == label))

    @property
    def labels(self) -> list[int]:
        return sorted({row.label for row in self.rows})

    @property
    def terms(self) -> list[Coefficient]:
        return [row for row in self.rows if not row.is_intercept]


def natural_step(model: LinearModel, term: int) -> float:
    """The default step of a term: one unit, or a round fraction if the column spans less."""
    span = model.scaling.span[term]
    return 1.0 if span >= 1 else round_step(span / 2)


@cached
def coefficients(data: Dataset, model: LinearModel) -> Coefficients:
    """Each class's intercept and terms, against the reference class."""
    reference = reference_class(data, model)
    theta = against_reference(model.theta, reference)
    uncertainty = coefficient_uncertainty(data, model)
    errors = None if uncertainty is None else uncertainty.standard_errors()

    def error(k: int, place: int) -> float | None:
        return None if errors is None else float(errors[k, place])

    def of_class(k: int) -> Iterator[Coefficient]:
        intercept, *slopes = theta[k].tolist()
        yield Coefficient(
            label=k, term="intercept", estimate=intercept, std_error=error(k, 0), is_intercept=True
        )
        for j, term in enumerate(model.schema.terms):
            levels = None if term.group is None else model.schema.groupings[term.feature]
            marks_blanks = term.is_blank and len(term.factors) == 1
            yield Coefficient(
                label=k,
                term=term.name,
                estimate=slopes[j],
                std_error=error(k, 1 + j),
                step=1.0 if levels else natural_step(model, j),
                reference=levels.names[levels.reference] if levels else None,
                blank_in=data.features[term.feature].name if marks_blanks else None,
                effect_size=float(abs(slopes[j]) * model.scaling.deviation[j]),
            )

    rows = tuple(row for k in range(len(theta)) if k != reference for row in of_class(k))
    return Coefficients(rows, None if uncertainty else _no_errors_reason(model) or "nearly alike")


def reference_class(data: Dataset, model: LinearModel) -> int:
    """The class that the others are compared with. Logistic regression's is always 0."""
    return 0 if len(model.theta) == 1 else data.reference


def _no_errors_reason(model: LinearModel) -> NoErrorsReason | None:
    if model.options.lam:
        return "penalised"
    if model.options.balance:
        return "balanced"
    return "too many" if model.theta.size > MOST_PARAMETERS else None


@cached
def coefficient_uncertainty(data: Dataset, model: LinearModel) -> Uncertainty | None:
    """The covariance in the file's units, from which all errors, intervals and Wald tests come."""
    if _no_errors_reason(model):
        return None
    design = design_for(data, model.options)
    theta, separated = design.scaling.to_solver_units(model.theta), bool(model.remedy)
    try:
        scaled = uncertainty_of(design.X, design.rows, theta, data.reference, separated=separated)
    except np.linalg.LinAlgError:
        return None
    return scaled.of_unscaled(design.scaling.shift, design.scaling.scale)


def ordinary_uncertainty(data: Dataset, model: LinearModel) -> Uncertainty | None:
    """The same covariance; but None for Firth's, which is too rough to build other errors on."""
    return None if model.remedy else coefficient_uncertainty(data, model)


@cached
def likelihood(data: Dataset, model: LinearModel) -> Likelihood:
    rows = with_unit_mean_weights(data.rows(data.train))
    targets = targets_for(rows.y, max(2, len(model.theta)))
    logits = model.logits(data.values, data.train)
    if len(logits) == 2:
        logits = logits[1:] - logits[:1]
    losses, _ = losses_and_probabilities(logits, targets)
    parameters = (len(data.classes) - 1) * model.theta.shape[1]
    mean_loss = float(np.average(losses, weights=rows.weights))
    return Likelihood.of(rows.y, mean_loss, parameters, rows.weights)


@cached
def _round_unit(data: Dataset, feature: int) -> float:
    """The power of ten nearest the standard deviation: within the range, and whole for integers."""
    measured = np.flatnonzero(~np.isnan(data.values[:, feature]))  # all rows, so no split moves it
    if not len(measured):
        return 1.0
    values, weights = data.values[measured, feature], data.weights_of(measured)
    variance = np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
    most = min(math.sqrt(10 * variance), np.ptp(values)) * (1 + 1e-9)
    if data.features[feature].is_date and most >= 1:
        return max(days for days in DATE_STEPS if days <= most)
    unit = round_step(most)
    return unit if (values % 1).any() else max(1.0, unit)


def chosen_units(settings: Settings) -> dict[str, float]:
    parts = (text.rpartition("=") for text in settings.names(S.UNITS))
    return {column: float(amount) for column, _, amount in parts}


def column_units(data: Dataset, settings: Settings) -> dict[str, float]:
    """The step of each numeric column, if odds ratios are per round amount. Logged ones double."""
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
    """The rows with the steps that the settings ask for. A term not in the model keeps its own."""
    places = {name: place for place, name in enumerate(model.schema.names)}
    units, per = column_units(data, settings), settings[PER]

    def stepped(row: Coefficient) -> Coefficient:
        place = places[row.term]
        term = model.schema.terms[place]
        if has_only_indicators(term):
            return replace(row, step=1.0, of_levels=True)
        if term.is_plain:
            row = replace(row, feature=data.features[term.feature])
        if per == "sd":
            row = replace(row, step=float(model.scaling.deviation[place]))
        elif per == "unit":
            row = replace(row, step=natural_step(model, place))
        else:
            doublings = _doublings(term, model.schema)
            row = replace(row, step=_step_in_units(term, data, units), doublings=doublings)
        ends = _only_two_values(data, term.feature) if term.is_plain else None
        return replace(row, ends=ends) if ends and ends[1] - ends[0] == row.step else row

    return tuple(
        row if row.is_intercept or row.term not in places else stepped(row) for row in rows
    )


@cached
def _only_two_values(data: Dataset, feature: int) -> tuple[float, float] | None:
    """A number's lower and higher value, if the training rows have only two, as 0 and 1."""
    x = data.values[data.train, feature]
    low, high = float(np.fmin.reduce(x)), float(np.fmax.reduce(x))
    return None if ((low < x) & (x < high)).any() else (low, high)


def has_only_indicators(term: Term) -> bool:
    return all(isinstance(factor, Indicator | Blank) for factor in term.factors)


def _step_in_units(term: Term, data: Dataset, units: dict[str, float]) -> float:
    """A term's step, as if each column were divided by its unit and logarithms were to base 2."""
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
