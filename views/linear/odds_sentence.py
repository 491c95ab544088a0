"""An odds ratio as one sentence, which keeps odds, probability and percentage points apart."""

import math
from collections.abc import Iterator

from analysis.linear.odds import OddsStory
from core.linear.odds import OddsChange
from data.dataset import Dataset
from figures.linear.forest import WIDEST_RATIO
from text.lists import quoted
from text.message import Message, say, strung, verbatim
from text.numbers import number, percent, ratio


def odds_sentence(data: Dataset, story: OddsStory) -> Message:
    change = story.change
    if not change.log_odds_change:
        return _no_change_sentence(data, story)
    values = {
        "difference": _difference(story),
        "odds": _odds(data, story),
        "before": percent(change.probability_before, 2),
        "after": percent(change.probability_after, 2),
        "points": _points(change),
    }
    if story.term is None:
        return say(
            "{difference} goes with {odds}, so a probability of {before} becomes {after},"
            " {points}.",
            **values,
        )
    if len(data.features) > 1:
        return say(
            "With the other features equal, {difference} goes with {odds}, so a probability of"
            " {before} becomes {after}, {points}.",
            **values,
        )
    return say(
        "In this data, {difference} goes with {odds}, so a probability of {before} becomes"
        " {after}, {points}.",
        **values,
    )


def _no_change_sentence(data: Dataset, story: OddsStory) -> Message:
    values = {
        "difference": _difference(story),
        "outcome": _outcome(data, story),
        "before": percent(story.change.probability_before),
    }
    if story.term is None:
        return say(
            "{difference} goes with no change in the odds of {outcome}, so a probability of"
            " {before} stays as it is.",
            **values,
        )
    if len(data.features) > 1:
        return say(
            "With the other features equal, {difference} goes with no change in the odds of"
            " {outcome}, so a probability of {before} stays as it is.",
            **values,
        )
    return say(
        "In this data, {difference} goes with no change in the odds of {outcome}, so a probability"
        " of {before} stays as it is.",
        **values,
    )


def _difference(story: OddsStory) -> Message:
    feature = say("The feature") if story.term is None else quoted(story.feature)
    if story.level is not None and story.coefficient and story.coefficient.reference is not None:
        return say(
            "{feature} being {level} rather than {reference}",
            feature=feature,
            level=quoted(story.level),
            reference=quoted(story.coefficient.reference),
        )
    step = number(abs(story.change.step))
    if story.change.step < 0:
        return say("{feature} being lower by {step}", feature=feature, step=step)
    return say("{feature} being higher by {step}", feature=feature, step=step)


def _outcome(data: Dataset, story: OddsStory) -> Message:
    if story.term is None:
        return say("the outcome")
    return say(
        "{target} being {positive}", target=quoted(data.target), positive=quoted(data.classes[1])
    )


def _odds(data: Dataset, story: OddsStory) -> Message:
    log_ratio, outcome = story.change.log_odds_change, _outcome(data, story)
    if log_ratio > WIDEST_RATIO:
        odds = say("more than 1,000,000 times the odds of {outcome}", outcome=outcome)
    elif log_ratio < -WIDEST_RATIO:
        odds = say("less than 0.000001 times the odds of {outcome}", outcome=outcome)
    else:
        odds = say("{ratio} times the odds of {outcome}", ratio=ratio(log_ratio), outcome=outcome)
    asides = strung("; ", _asides(story))
    return verbatim("{odds} ({asides})", odds=odds, asides=asides) if asides else odds


def _asides(story: OddsStory) -> Iterator[Message]:
    change = story.change
    if math.log(0.01) < change.log_odds_change < math.log(10):
        share = number(100 * abs(change.odds_ratio - 1), 3)
        yield (
            say("odds {share}% higher", share=share)
            if change.log_odds_change > 0
            else say("odds {share}% lower", share=share)
        )
    if story.could_be_chance:
        yield say("though chance alone could explain it")


def _points(change: OddsChange) -> Message:
    points = abs(change.percentage_points)
    if change.log_odds_change > 0:
        return say("a rise of {points:.2f} percentage points", points=points)
    return say("a fall of {points:.2f} percentage points", points=points)
