"""The odds-change calculator, and the sentence that it writes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis.linear.coefficients import coefficients, natural_step
from analysis.linear.model import LinearModel
from analysis.settings.kinds import Settings
from core.arrays import Ints
from core.linear.odds import OddsChange
from data.dataset import Dataset
from text.lists import quoted
from text.numbers import number, percent, ratio, round_step
from text.table import TextTable


@dataclass(frozen=True)
class OddsStory:
    change: OddsChange
    term: str | None  # None for a typed coefficient
    is_level: bool
    sentence: str
    footnote: str

    def chain(self) -> TextTable:
        c = self.change
        before, times = number(c.odds_before), ratio(c.log_odds_change)
        after = ratio(math.log(c.odds_before) + c.log_odds_change)
        p = number(c.probability_before)
        return TextTable(
            ["Step", "Arithmetic", "Result"],
            [
                ["Probability before", "", percent(c.probability_before, 2)],
                ["Odds before", f"{p} / (1 − {p})", before],
                ["Odds ratio", f"exp({number(c.coefficient)} × {number(c.step)})", times],
                ["Odds after", f"{before} × {times}", after],
                ["Probability after", f"{after} / (1 + {after})", percent(c.probability_after, 2)],
                ["Change, in percentage points", "after − before", f"{c.percentage_points:+.2f}"],
            ],
        )


def plain_terms(data: Dataset, model: LinearModel) -> list[str]:
    """Terms with one odds ratio, strongest first. A feature that is also in a power has none."""
    terms = model.schema.terms
    bent = {feature for term in terms if not term.is_plain for feature in term.features}
    rows = coefficients(data, model).rows[1:]
    order = sorted(range(len(terms)), key=lambda j: -abs(rows[j].z or rows[j].weight))
    return [terms[j].name for j in order if terms[j].feature not in bent]


def odds_story(data: Dataset, model: LinearModel, settings: Settings) -> OddsStory:
    step, offered = settings[S.ODDS_STEP], plain_terms(data, model)
    if settings[S.ODDS_SOURCE] == "typed" or not offered:
        start, _ = _start(data, settings, data.train, "all")
        change = OddsChange(settings[S.COEFFICIENT], 1.0 if step is None else step, start)
        sentence = _sentence(_stepped("The feature", change.step), "the outcome", change, "")
        return OddsStory(change, None, False, sentence, "")

    name = next((term for term in offered if term == settings[S.TERM]), offered[0])
    j = model.schema.names.index(name)
    term = model.schema.terms[j]
    feature = quoted(data.features[term.feature].name)
    if term.group is not None:
        grouping, values = (
            model.schema.groupings[term.feature],
            data.values[data.train, term.feature],
        )
        reference = quoted(grouping.names[grouping.reference])
        step, subject = (
            1.0,
            f"{feature} being {quoted(grouping.names[term.group])} rather than {reference}",
        )
        in_reference = (
            grouping.group_of[np.nan_to_num(values, nan=-1).astype(np.intp)] == grouping.reference
        )
        start, origin = _start(data, settings, data.train[in_reference], f"the {reference}")
    else:
        if step is None:
            step = max(natural_step(model, j), round_step(model.scaling.deviation[j]))
        subject = _stepped(feature, step)
        start, origin = _start(data, settings, data.train, "all")
    row = replace(coefficients(data, model).rows[1 + j], step=step)
    doubt, footnote = "", f"The estimate ({model.estimator}) has no interval."
    if row.log_interval:
        low, high = row.log_interval
        doubt = "though chance alone could explain it" * (low < 0 < high)
        footnote = f"The 95% interval is {ratio(low)} to {ratio(high)} times the odds."
    change = OddsChange(row.estimate, step, start)
    outcome = f"{quoted(data.target)} being {quoted(data.classes[1])}"
    opening = "With the other features equal" if len(data.features) > 1 else "In this data"
    sentence = _sentence(f"{opening}, {subject}", outcome, change, doubt)
    return OddsStory(change, name, term.group is not None, sentence, footnote + origin)


def _start(data: Dataset, settings: Settings, rows: Ints, which: str) -> tuple[float, str]:
    """The starting probability; and, if it is the rate among `rows`, a sentence that says so."""
    rate = round(float(data.y[rows].mean()), 2)
    start = settings[S.START] or float(np.clip(rate, 0.01, 0.99))
    if start != rate:
        return start, ""
    return start, f" {percent(start)} is the rate among {which} training rows, rounded."


def _stepped(feature: str, step: float) -> str:
    return f"{feature} being {'lower' if step < 0 else 'higher'} by {number(abs(step), 6)}"


def _sentence(subject: str, outcome: str, change: OddsChange, aside: str) -> str:
    if not change.log_odds_change:
        return (
            f"{subject} goes with no change in the odds of {outcome}, so a probability of"
            f" {percent(change.probability_before)} stays as it is."
        )
    times = ratio(change.log_odds_change).replace("> ", "more than ").replace("< ", "less than ")
    rises = change.log_odds_change > 0
    asides = [aside] if aside else []
    if math.log(0.01) < change.log_odds_change < math.log(10):
        asides.insert(
            0,
            f"odds {number(100 * abs(change.odds_ratio - 1), 3)}% {'higher' if rises else 'lower'}",
        )
    brackets = f" ({'; '.join(asides)})" if asides else ""
    return (
        f"{subject} goes with {times} times the odds of {outcome}{brackets}, so a probability of "
        f"{percent(change.probability_before, 2)} becomes {percent(change.probability_after, 2)}, "
        f"a {'rise' if rises else 'fall'} of {abs(change.percentage_points):.2f} percentage points."
    )
