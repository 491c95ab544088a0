"""The odds-change calculator, and the sentence that it writes."""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis.coefficients import coefficients, natural_step, reference_level
from analysis.linear import LinearModel
from analysis.setting import Settings
from analysis.words import TextTable, number, percent, ratio, round_step
from core.linear.odds import OddsChange
from data.dataset import Dataset
from data.messages import quoted


@dataclass(frozen=True)
class OddsStory:
    change: OddsChange
    term: str | None  # None for a typed coefficient
    is_level: bool
    sentence: str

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
    terms = model.encoding.terms
    bent = {feature for term in terms if term.powers for feature in term.features}
    rows = coefficients(data, model).rows[1:]
    order = sorted(range(len(terms)), key=lambda j: -abs(rows[j].z or rows[j].weight))
    return [terms[j].name for j in order if terms[j].feature not in bent]


def odds_story(data: Dataset, model: LinearModel, settings: Settings) -> OddsStory:
    share = float(np.clip(round(data.y[data.train].mean(), 2), 0.01, 0.99))
    start, step = settings[S.START] or share, settings[S.ODDS_STEP]
    offered = plain_terms(data, model)
    if settings[S.ODDS_SOURCE] == "typed" or not offered:
        change = OddsChange(settings[S.COEFFICIENT], 1.0 if step is None else step, start)
        return OddsStory(
            change,
            None,
            False,
            _sentence(_stepped("the feature", change.step), "the outcome", change, ""),
        )

    name = next((term for term in offered if term == settings[S.TERM]), offered[0])
    j = model.encoding.names.index(name)
    term = model.encoding.terms[j]
    feature = quoted(data.features[term.feature].name)
    if term.group is not None:
        level = model.encoding.groupings[term.feature].names[term.group]
        step, subject = (
            1.0,
            f"{feature} being {quoted(level)} rather than {quoted(reference_level(model, j))}",
        )
    else:
        if step is None:
            step = max(natural_step(model, j), round_step(model.scaling.deviation[j]))
        subject = _stepped(feature, step)
    row = replace(coefficients(data, model).rows[1 + j], step=step)
    if row.log_interval:
        low, high = row.log_interval
        doubt = ", which includes no difference" if low < 0 < high else ""
        aside = f"95% interval {ratio(low)} to {ratio(high)} times{doubt}"
    else:
        aside = f"a {model.estimator} estimate".replace("a e", "an e")
    change = OddsChange(row.estimate, step, start)
    outcome = f"{quoted(data.target)} being {quoted(data.classes[1])}"
    opening = "With the other features equal" if len(data.features) > 1 else "In this data"
    return OddsStory(
        change,
        name,
        term.group is not None,
        _sentence(f"{opening}, {subject}", outcome, change, aside),
    )


def _stepped(feature: str, step: float) -> str:
    return f"{feature} being {'lower' if step < 0 else 'higher'} by {number(abs(step), 6)}"


def _sentence(subject: str, outcome: str, change: OddsChange, aside: str) -> str:
    subject = subject[0].upper() + subject[1:]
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
