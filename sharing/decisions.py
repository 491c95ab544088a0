"""Gains, value and the best threshold, for the JSON."""

from collections.abc import Iterator
from typing import Any

from analysis.common.deciding import (
    EVERY_CASE_TAKEN,
    Chosen,
    asks_for_value,
    values_at,
    worths_of,
)
from analysis.common.evaluation import curves
from analysis.study import Study
from core import metrics
from core.ranking import Ranking
from data.parts import REFITTED, Part
from text.message import Message
from views.common.choosing import choice_cautions, choose
from views.common.finding import capacity_sentence, judged
from views.common.gains import fills_capacity, top_shares
from views.common.judging import NEEDS_TWO_CLASSES
from views.common.value import sign_caution
from views.fitted import Fitted
from views.pages import models_of


def part_key(part: Part) -> str:
    """Held-out scores are under "test", however they were got."""
    return "test" if part in REFITTED else part


def decisions_of(study: Study) -> dict[str, Any]:
    return {each.json_key: _decision(study, each) for each in models_of(study)}


def decision_notes(study: Study) -> Iterator[Message]:
    yield capacity_sentence(study)
    if asks_for_value(study.settings):
        yield sign_caution(study) if len(study.data.classes) == 2 else NEEDS_TWO_CLASSES
    for fitted in models_of(study):
        if chosen := _chosen(study, fitted):
            yield from choice_cautions(study, chosen)


def _chosen(study: Study, fitted: Fitted[Any]) -> Chosen | Message | None:
    """None unless worths or a capacity ask for a choice, which takes folds."""
    if len(study.data.classes) == 2 and asks_for_value(study.settings):
        return choose(study, fitted, worths_of(study.settings))
    return choose(study, fitted, EVERY_CASE_TAKEN) if fills_capacity(study) else None


def _decision(study: Study, fitted: Fitted[Any]) -> dict[str, Any]:
    data, part, ranked = study.data, study.data.held_out, judged(study, fitted.model)
    only = study.shown_class if len(data.classes) > 2 else None
    line = next(iter(curves(data, fitted.model, part, only)), None)
    return {
        "class": data.classes[study.shown_class],
        "part": part_key(part),
        "auc": line and line.auc,
        "auc_interval": line and line.auc_interval,
        "calibration_slope": line and line.calibration.slope and line.calibration.slope.value,
        "calibration_intercept": line and line.calibration.intercept.value,
        "gains": _gains(study, ranked) if ranked.has_both_classes else [],
        "current": _at(study, ranked, study.threshold) if len(data.classes) == 2 else None,
        "best": _best(study, ranked, _chosen(study, fitted)),
    }


def _gains(study: Study, ranked: Ranking) -> list[dict[str, float]]:
    shares = top_shares(study, ranked)
    return [
        {"taken": share, "found": gain, "lift": gain / share}
        for share, gain in zip(shares.tolist(), ranked.gains(shares).tolist(), strict=True)
    ]


def _at(study: Study, ranked: Ranking, threshold: float) -> dict[str, Any]:
    confusion, settings = ranked.confusion_at(threshold), study.settings
    value = float(values_at(ranked, threshold, settings)) if asks_for_value(settings) else None
    return {
        "threshold": threshold,
        "taken": ranked.share_at(threshold),
        "found": metrics.recall(confusion, 1).value,
        "specificity": metrics.specificity(confusion, 1).value,
        "value": value,
    }


def _best(study: Study, ranked: Ranking, chosen: Chosen | Message | None) -> dict[str, Any] | None:
    if not isinstance(chosen, Chosen) or (threshold := chosen.best.threshold) is None:
        return None
    return {
        **_at(study, ranked, threshold),
        "take": chosen.best.take,
        "folds": _at(study, chosen.ranked, threshold),
    }
