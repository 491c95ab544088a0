"""The switch between a tab's own scores, gains and value. A report has each that applies."""

from collections.abc import Callable, Iterator

from logitlab.features.evaluation.gains_view import gains_controls, gains_view
from logitlab.features.evaluation.scores_view import View, on_release
from logitlab.features.evaluation.settings import DECIDING, EVALUATION, JUDGED_BY
from logitlab.features.evaluation.thresholds import asks_for_value
from logitlab.features.evaluation.thresholds_view import (
    Models,
    ModelsOf,
    judged_ranking,
    judged_rows,
    outcome,
)
from logitlab.features.evaluation.value_view import value_controls, value_view
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, OnlyOffline, Words
from logitlab.kit.controls import Control, Segments, bind
from logitlab.kit.menus import threshold
from logitlab.kit.study import Study
from logitlab.text.message import Message, say

Scores = Callable[[Study, Models], list[Block]]
JUDGING = (*DECIDING, S.FOLDS, S.SHOWN_CLASS)
NEEDS_TWO_CLASSES = say(
    "Value is not offered with three or more classes: the most probable one is predicted, so there"
    " is no threshold to choose. The Logistic page sets one class against the rest, and has one."
)


def _offered(study: Study) -> list[str]:
    """Gains and value are claims about new rows, so they need some held out."""
    if study.data.held_out == "training":
        return ["scores"]
    return list(EVALUATION.options) if len(study.data.classes) == 2 else ["scores", "gains"]


def _open_part(study: Study) -> str:
    asked, offered = study.settings[EVALUATION], _offered(study)
    return asked if asked in offered else offered[-1]


def judging_controls(study: Study, models_of: ModelsOf) -> Iterator[Control]:
    shown = _open_part(study)
    if len(offered := _offered(study)) > 1:
        yield Segments(bind(EVALUATION, shown), offered, EVALUATION.describe)
    yield from threshold(study)
    if shown == "gains":
        yield from gains_controls(study, models_of)
    elif shown == "value":
        yield from value_controls(study, models_of)


def judging_view(models_of: ModelsOf, scores: Scores) -> View:
    return on_release(
        lambda study: _judged(study, models_of(study), scores),
        lambda study: (fitted.model for fitted in models_of(study)),
    )


def _judged(study: Study, models: Models, scores: Scores) -> list[Block]:
    shown = _open_part(study)
    others = OnlyOffline(lambda: gains_and_value(study, models, without=shown))
    if shown == "scores":
        return [*scores(study, models), others]
    if shown == "gains" and (why_not := _why_no_gains(study, models)):
        return [*_with_warning(scores(study, models), why_not), others]
    opened = value_view(study, models) if shown == "value" else _gains(study, models)
    return [*opened, others, OnlyOffline(lambda: [_heading("scores"), *scores(study, models)])]


def _with_warning(blocks: list[Block], warning: Message) -> list[Block]:
    lead, picture, *rest = blocks
    return [lead, picture, Words(warning, "warning"), *rest]


def gains_and_value(study: Study, models: Models, without: str = "") -> list[Block]:
    """For a report. Value needs folds, so it is there only if it was asked for."""
    blocks: list[Block] = []
    if without != "gains" and "gains" in _offered(study) and not _why_no_gains(study, models):
        blocks += [_heading("gains"), *_gains(study, models)]
    if without != "value" and "value" in _offered(study) and asks_for_value(study.settings):
        blocks += [_heading("value"), *value_view(study, models)]
    return blocks


def _heading(name: str) -> Words:
    return Words(JUDGED_BY[name], "heading")


def _gains(study: Study, models: Models) -> list[Block]:
    blocks = gains_view(study, models)
    if "value" in _offered(study):
        return blocks
    if study.settings[EVALUATION] == "value":
        return _with_warning(blocks, NEEDS_TWO_CLASSES)
    return [*blocks, Words(NEEDS_TWO_CLASSES, "small")]


def _why_no_gains(study: Study, models: Models) -> Message | None:
    ranked = judged_ranking(study, models[0].model)
    values = {"rows": judged_rows(study), "outcome": outcome(study)}
    if not ranked.positives:
        return say("The {rows} hold no {outcome}, so there are no gains to show.", **values)
    if not ranked.negatives:
        return say("All the {rows} are {outcome}, so there are no gains to show.", **values)
    return None
