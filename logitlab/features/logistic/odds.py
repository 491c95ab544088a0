"""Numbers of the Odds tab: the term, step and starting probability, and the change they give."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from core.arrays import Floats, Ints
from core.linear.odds import OddsChange
from logitlab.errors import DataError
from logitlab.features.linear.coefficients.contrasts import log_odds_change
from logitlab.features.linear.coefficients.estimates import (
    Coefficient,
    chosen_units,
    coefficients,
    column_units,
    natural_step,
)
from logitlab.features.linear.model import LinearModel
from logitlab.features.logistic.settings import (
    COEFFICIENT,
    ODDS_AT,
    ODDS_SOURCE,
    ODDS_STEP,
    START,
    TERM,
)
from logitlab.kit.plane import typical_row
from logitlab.kit.setting_types import Settings
from logitlab.preparing.choices import column_and_value
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.edits import cell_value
from logitlab.preparing.schema import Schema, group_value
from logitlab.preparing.terms import Term
from logitlab.text.numbers import round_step


@dataclass(frozen=True, kw_only=True)
class OddsScenario:
    """A change in one feature and its effect on the odds, from a fitted or typed coefficient."""

    change: OddsChange
    starts_at_rate: bool = False  # of the reference level's training rows, or of all for a number
    # None of these for a typed coefficient:
    coefficient: Coefficient | None = None  # with the change's step
    feature: str = ""
    level: str | None = None
    baseline: dict[int, float] = field(default_factory=dict)  # the values that the ratio depends on
    floored: tuple[int, ...] = ()  # logged features that the change takes below their floor

    @property
    def term(self) -> str | None:
        return self.coefficient.term if self.coefficient else None

    @property
    def log_odds_after(self) -> float:
        return math.log(self.change.odds_before) + self.change.log_odds_change

    @property
    def could_be_chance(self) -> bool:
        if self.coefficient is None or self.coefficient.log_interval is None:
            return False
        low, high = self.coefficient.log_interval
        return low < 0 < high


def offered_terms(data: Dataset, model: LinearModel) -> dict[str, int]:
    """The place of each number's and level's own term, by name, strongest first.

    A feature that only the polynomial degree bends is not among them.
    """
    terms = model.schema.terms
    bent = {feature for term in terms if not term.is_plain for feature in term.features}
    bent -= _extended_features(model.schema)
    rows = coefficients(data, model).terms
    return {
        data.features[terms[j].feature].name if terms[j].group is None else terms[j].name: j
        for j in sorted(range(len(terms)), key=lambda j: -rows[j].strength)
        if terms[j].is_own and not terms[j].is_blank and terms[j].feature not in bent
    }


def odds_scenario(data: Dataset, model: LinearModel, settings: Settings) -> OddsScenario:
    offered = offered_terms(data, model)
    if settings[ODDS_SOURCE] == "fitted" and settings[TERM] not in (None, *offered):
        # The step and the start were chosen for that term, and for no other.
        settings = settings.changed({TERM: None, ODDS_STEP: None, START: None})
    step = settings[ODDS_STEP]
    if settings[ODDS_SOURCE] == "typed" or not offered:
        start, _ = _starting_probability(data, settings, data.train)
        return OddsScenario(
            change=OddsChange(settings[COEFFICIENT], 1.0 if step is None else step, start)
        )

    name = settings[TERM] or next(iter(offered))
    j = offered[name]
    term, level, rows = model.schema.terms[j], None, data.train
    if term.group is not None:
        grouping = model.schema.groupings[term.feature]
        levels = np.nan_to_num(data.values[rows, term.feature], nan=-1).astype(np.intp)
        rows = rows[grouping.group_of[levels] == grouping.reference]
        step, level = 1.0, grouping.names[term.group]
    elif step is None:
        step = _usual_step(data, model, j, settings)
    start, starts_at_rate = _starting_probability(data, settings, rows)
    feature, fitted = data.features[term.feature], coefficients(data, model).terms[j]
    coefficient = replace(fitted, term=name, step=step, feature=feature)
    scenario = OddsScenario(
        change=OddsChange(coefficient.estimate, step, start),
        starts_at_rate=starts_at_rate,
        coefficient=coefficient,
        feature=feature.name,
        level=level,
    )
    if term.feature not in _extended_features(model.schema):
        return scenario
    return _at_baseline(_baseline_row(data, settings.names(ODDS_AT)), scenario, data, model, term)


def _usual_step(data: Dataset, model: LinearModel, j: int, settings: Settings) -> float:
    feature = model.schema.terms[j].feature
    if feature in model.schema.floors:  # the term's spread is not in the file's units
        return round_step(typical_row(data)[feature] / 2)
    name = data.features[feature].name
    is_given = name in chosen_units(settings) or data.features[feature].is_date
    if is_given and (unit := column_units(data, settings).get(name)):
        return unit
    return max(natural_step(model, j), round_step(model.scaling.deviation[j]))


def _extended_features(schema: Schema) -> set[int]:
    """The features that are logged, or take part in an added term."""
    return {*schema.floors, *(j for term in schema.terms if term.addition for j in term.features)}


def _effect_modifiers(schema: Schema, term: Term) -> list[int]:
    """The features on whose values the odds ratio of `term`'s feature depends."""
    shared = [each for each in schema.terms if term.feature in each.features]
    others = sorted({j for each in shared for j in each.features} - {term.feature})
    is_bent = any(len(each.features) == 1 and not each.is_plain for each in shared)
    return [term.feature, *others] if is_bent else others


def _baseline_row(data: Dataset, texts: tuple[str, ...]) -> Floats:
    """The typical row, changed by each valid COLUMN=VALUE."""
    row, names = typical_row(data).copy(), data.feature_names
    for name, cell in filter(None, (column_and_value(names, text) for text in texts)):
        with suppress(DataError):  # the sentence names the value that is used
            if cell:
                row[names.index(name)] = cell_value(data.features[names.index(name)], cell)
    return row


def _at_baseline(
    row: Floats, scenario: OddsScenario, data: Dataset, model: LinearModel, term: Term
) -> OddsScenario:
    """The scenario from `row`. Its coefficient is the mean slope, through all terms."""
    assert scenario.coefficient is not None
    schema, step, rows = model.schema, scenario.change.step, np.array([row, row])
    if term.group is None:
        rows[1, term.feature] += step
    else:
        groups = schema.groupings[term.feature].reference, term.group
        rows[:, term.feature] = [group_value(schema, term.feature, group) for group in groups]
    before, after = schema.transform(rows)
    log_ratio, error = log_odds_change(data, model, after - before, 1)
    slope, modifiers = log_ratio / (step or 1.0), _effect_modifiers(schema, term)
    error = None if error is None else error / abs(step or 1.0)
    return replace(
        scenario,
        change=replace(scenario.change, coefficient=slope),
        coefficient=replace(scenario.coefficient, estimate=slope, std_error=error),
        baseline={j: float(row[j]) for j in modifiers},
        floored=tuple(j for j in modifiers if rows[:, j].min() < schema.floors.get(j, -math.inf)),
    )


def _starting_probability(data: Dataset, settings: Settings, rows: Ints) -> tuple[float, bool]:
    """The starting probability, and whether it is the rate among `rows`."""
    rate = round(float(np.average(data.y[rows], weights=data.weights_of(rows))), 2)
    start = settings[START] or float(np.clip(rate, 0.01, 0.99))
    return start, start == rate
