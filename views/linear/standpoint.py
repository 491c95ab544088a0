"""Where the odds calculator stands, if added terms make that matter."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.linear.odds import OddsStory
from analysis.settings.kinds import HUGE, Changes
from analysis.study import Study
from data.dataset import Dataset
from data.feature import Feature
from text.lists import joined, quoted
from text.message import NOTHING, Message, say, verbatim
from text.numbers import round_step
from views.controls import Bound, Control, Menu, NumberBox


def standpoint_controls(study: Study, story: OddsStory) -> Iterator[Control]:
    for place, value in story.standpoint.items():
        feature = study.data.features[place]
        bound = Bound(
            key=f"odds_at_{place}",
            label=say("At {feature}", feature=feature.name),
            help=S.ODDS_AT.help,
            value=feature.written(value) if feature.levels else value,
            changes=partial(_moved, study.settings.names(S.ODDS_AT), feature),
        )
        if feature.levels:
            yield Menu(bound, feature.levels)
        else:
            yield NumberBox(bound, low=-HUGE, high=HUGE, step=round_step(abs(value) / 10 or 1.0))


def _moved(texts: tuple[str, ...], feature: Feature, value: str | float) -> Changes:
    others = (text for text in texts if not text.startswith(f"{feature.name}="))
    return {S.ODDS_AT: (*others, f"{feature.name}={value}")}


def standpoint_sentence(data: Dataset, story: OddsStory) -> Message:
    if not story.standpoint:
        return NOTHING
    places = (
        verbatim(
            "{feature} = {value}",
            feature=quoted(data.features[place].name),
            value=data.features[place].describe(value),
        )
        for place, value in story.standpoint.items()
    )
    return say(
        "This ratio depends on where you stand: it holds at {places}.", places=joined(places, 12)
    )
