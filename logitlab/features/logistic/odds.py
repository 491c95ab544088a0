"""The odds-change calculator: which term, which step and which starting probability."""

import math
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from core.arrays import Floats, Ints
from core.linear.odds import OddsChange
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
from logitlab.kit.setting_types import HUGE, Settings
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema, group_value
from logitlab.preparing.terms import Term
from logitlab.text.numbers import round_step


@dataclass(frozen=True)
class Contrast:
    """The difference in log-odds between two rows."""

    log_ratio: float
    std_error: float | None
    floored: tuple[int, ...]  # logged features that are too small in either row


def extended_features(schema: Schema) -> set[int]:
    """Those that are logged, or take part in an added term."""
    return {*schema.floors, *(j for term in schema.terms if term.addition for j in term.features)}


def effect_modifiers(schema: Schema, own: Term) -> list[int]:
    """Those whose values decide the odds ratio of `own`'s feature."""
    shared = [term for term in schema.terms if own.feature in term.features]
    others = sorted({j for term in shared for j in term.features} - {own.feature})
    is_bent = any(len(term.features) == 1 and not term.is_plain for term in shared)
    return [own.feature, *others] if is_bent else others


def baseline_row(data: Dataset, texts: tuple[str, ...]) -> Floats:
    """The typical row, with each COLUMN=VALUE that fits it."""
    row = typical_row(data).copy()
    for place, feature in enumerate(data.features):
        for text in texts:
            if text.startswith(prefix := f"{feature.name}="):
                with suppress(ValueError):  # the sentence names the value that is used
                    row[place] = _parsed_value(feature, text.removeprefix(prefix))
    return row


def _parsed_value(feature: Feature, text: str) -> float:
    value = feature.levels.index(text) if feature.levels else float(text)
    if not abs(value) <= HUGE:
        raise ValueError(text)
    return value


def contrast(data: Dataset, model: LinearModel, own: Term, row: Floats, step: float) -> Contrast:
    """From the reference level to that of `own`, or one step along its number."""
    schema, rows = model.schema, np.array([row, row])
    if own.group is None:
        rows[1, own.feature] += step
    else:
        groups = schema.groupings[own.feature].reference, own.group
        rows[:, own.feature] = [group_value(schema, own.feature, group) for group in groups]
    before, after = schema.transform(rows)
    deciding = effect_modifiers(schema, own)
    floored = [j for j in deciding if rows[:, j].min() < schema.floors.get(j, -math.inf)]
    return Contrast(*log_odds_change(data, model, after - before, 1), tuple(floored))


@dataclass(frozen=True, kw_only=True)
class OddsScenario:
    change: OddsChange
    starts_at_rate: bool = False  # of the reference level's training rows, or of all for a number
    # None of these for a typed coefficient:
    coefficient: Coefficient | None = None  # with the change's step
    feature: str = ""
    level: str | None = None
    baseline_row: dict[int, float] = field(default_factory=dict)  # by feature, if the ratio varies
    floored: tuple[int, ...] = ()  # logged features that it takes below their floor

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
    """Each number and level with its own term's place, strongest first.

    A feature that only the polynomial degree bends is not among them.
    """
    terms = model.schema.terms
    bent = {feature for term in terms if not term.is_plain for feature in term.features}
    bent -= extended_features(model.schema)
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
    coefficient = replace(coefficients(data, model).terms[j], term=name, step=step)
    story = OddsScenario(
        change=OddsChange(coefficient.estimate, step, start),
        starts_at_rate=starts_at_rate,
        coefficient=coefficient,
        feature=data.features[term.feature].name,
        level=level,
    )
    if term.feature not in extended_features(model.schema):
        return story
    return _at_baseline(baseline_row(data, settings.names(ODDS_AT)), story, data, model, term)


def _usual_step(data: Dataset, model: LinearModel, j: int, settings: Settings) -> float:
    feature = model.schema.terms[j].feature
    if feature in model.schema.floors:  # the term's spread is not in the file's units
        return round_step(typical_row(data)[feature] / 2)
    name = data.features[feature].name
    if name in chosen_units(settings) and (unit := column_units(data, settings).get(name)):
        return unit
    return max(natural_step(model, j), round_step(model.scaling.deviation[j]))


def _at_baseline(
    row: Floats, story: OddsScenario, data: Dataset, model: LinearModel, term: Term
) -> OddsScenario:
    """The coefficient becomes the mean slope over the step, through all the feature's terms."""
    assert story.coefficient is not None
    step = story.change.step
    found = contrast(data, model, term, row, step)
    slope = found.log_ratio / (step or 1.0)
    error = None if found.std_error is None else found.std_error / abs(step or 1.0)
    return replace(
        story,
        change=replace(story.change, coefficient=slope),
        coefficient=replace(story.coefficient, estimate=slope, std_error=error),
        standpoint={j: float(row[j]) for j in effect_modifiers(model.schema, term)},
        floored=found.floored,
    )


def _starting_probability(data: Dataset, settings: Settings, rows: Ints) -> tuple[float, bool]:
    """The starting probability, and whether it is the rate among `rows`."""
    rate = round(float(np.average(data.y[rows], weights=data.weights_of(rows))), 2)
    start = settings[START] or float(np.clip(rate, 0.01, 0.99))
    return start, start == rate
