"""What the settings ask of a threshold, and the one that does it best."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.ranking import Best, Ranking, Worths, best_threshold, mean_values
from logitlab.errors import DataError
from logitlab.features.evaluation.scores import ranked_rows
from logitlab.features.evaluation.settings import CAPACITY, EVALUATION, OUT_OF, WORTHS
from logitlab.kit import settings as S
from logitlab.kit.model import Model
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import Study
from logitlab.text.message import say

# Finer than the slider's steps, since a capacity can fill within one of them.
CANDIDATES = np.arange(round(1000 * S.THRESHOLD.low), round(1000 * S.THRESHOLD.high) + 1) / 1000
EVERY_CASE_TAKEN = Worths(tp=1, fp=1, fn=0, tn=0)  # the best threshold then fills the capacity


def worths_of(settings: Settings) -> Worths:
    tp, fp, fn, tn = (float(settings[each]) for each in WORTHS)
    return Worths(tp=tp, fp=fp, fn=fn, tn=tn)


def asks_for_value(settings: Settings) -> bool:
    return settings[EVALUATION] == "value" or bool(settings.overridden(WORTHS))


def capacity_share(settings: Settings) -> float | None:
    """The share of cases that can be handled; None if all can."""
    capacity, out_of = settings[CAPACITY], settings[OUT_OF]
    return capacity / out_of if capacity is not None and capacity < out_of else None


def most_taken(settings: Settings, cases: float) -> float:
    capacity = settings[CAPACITY]
    return cases if capacity is None else min(cases, capacity * cases / settings[OUT_OF])


def is_over_capacity(ranked: Ranking, threshold: float, settings: Settings) -> bool:
    return ranked.taken_at(threshold) > most_taken(settings, ranked.cases)


def values_at(ranked: Ranking, thresholds: Floats | float, settings: Settings) -> Floats:
    """The value of each threshold, per `OUT_OF` cases."""
    means = mean_values(ranked, worths_of(settings), ranked.steps_at(thresholds))
    return means * settings[OUT_OF]


@dataclass(frozen=True)
class ThresholdChoice:
    ranked: Ranking  # the training rows that chose it, each predicted by a refit without it
    best: Best


def chosen_on_folds(study: Study, model: Model, worths: Worths) -> ThresholdChoice:
    data = study.data
    if not data.scoring_folds:
        raise DataError(say("There are too few rows of each class to cross-validate."))
    ranked = ranked_rows(data, model, data.folded_part, 1)
    if not ranked.has_both_classes:
        raise DataError(say("One class has too few rows to hold any out."))
    most = most_taken(study.settings, ranked.cases)
    return ThresholdChoice(ranked, best_threshold(ranked, worths, CANDIDATES, most))
