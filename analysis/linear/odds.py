"""The odds-change calculator: which term, which step and which starting probability."""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis.linear.coefficients import Coefficient, coefficients, natural_step
from analysis.linear.model import LinearModel
from analysis.settings.kinds import Settings
from core.arrays import Ints
from core.linear.odds import OddsChange
from data.dataset import Dataset
from text.numbers import round_step


@dataclass(frozen=True, kw_only=True)
class OddsStory:
    change: OddsChange
    starts_at_rate: bool = False  # of the reference level's training rows, or of all for a number
    # None of these for a typed coefficient:
    coefficient: Coefficient | None = None  # with the change's step
    feature: str = ""
    level: str | None = None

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


def plain_terms(data: Dataset, model: LinearModel) -> list[str]:
    """Terms with one odds ratio, strongest first. A feature that is also in a power has none."""
    terms = model.schema.terms
    bent = {feature for term in terms if not term.is_plain for feature in term.features}
    rows = coefficients(data, model).terms
    order = sorted(range(len(terms)), key=lambda j: -rows[j].strength)
    return [terms[j].name for j in order if terms[j].feature not in bent]


def odds_story(data: Dataset, model: LinearModel, settings: Settings) -> OddsStory:
    step, offered = settings[S.ODDS_STEP], plain_terms(data, model)
    if settings[S.ODDS_SOURCE] == "typed" or not offered:
        start, _ = _start(data, settings, data.train)
        return OddsStory(
            change=OddsChange(settings[S.COEFFICIENT], 1.0 if step is None else step, start)
        )

    j = model.schema.names.index(
        next((name for name in offered if name == settings[S.TERM]), offered[0])
    )
    term, level, rows = model.schema.terms[j], None, data.train
    if term.group is not None:
        grouping = model.schema.groupings[term.feature]
        levels = np.nan_to_num(data.values[rows, term.feature], nan=-1).astype(np.intp)
        rows = rows[grouping.group_of[levels] == grouping.reference]
        step, level = 1.0, grouping.names[term.group]
    elif step is None:
        step = max(natural_step(model, j), round_step(model.scaling.deviation[j]))
    start, starts_at_rate = _start(data, settings, rows)
    coefficient = replace(coefficients(data, model).terms[j], step=step)
    return OddsStory(
        change=OddsChange(coefficient.estimate, step, start),
        starts_at_rate=starts_at_rate,
        coefficient=coefficient,
        feature=data.features[term.feature].name,
        level=level,
    )


def _start(data: Dataset, settings: Settings, rows: Ints) -> tuple[float, bool]:
    """The starting probability, and whether it is the rate among `rows`."""
    rate = round(float(np.average(data.y[rows], weights=data.counts_of(rows))), 2)
    start = settings[S.START] or float(np.clip(rate, 0.01, 0.99))
    return start, start == rate
