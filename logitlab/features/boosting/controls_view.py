"""Controls that several tabs share: those of training, and the choice of one tree."""

from collections.abc import Iterator
from functools import partial

from logitlab.errors import DataError
from logitlab.features.boosting.settings import (
    MAIN_BOOSTING,
    MORE_BOOSTING,
    ROUND,
    SCALE_POS_WEIGHT,
)
from logitlab.features.boosting.training import run_of, trees_of
from logitlab.features.boosting.training_view import stop_reason_with_remarks
from logitlab.features.boosting.tree.growth import Growth, counted_tree
from logitlab.features.boosting.tree.named import NamedTree
from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Fold, Slider, all_usual, bind, usual
from logitlab.kit.menus import class_menu
from logitlab.kit.study import AnyStudy, Study
from logitlab.text.message import NOTHING, say, sentences


def sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, MAIN_BOOSTING)
    yield Fold(
        key="more",
        label=say("More"),
        help=say("Sampling, weights, the split search and stopping."),
        content=partial(more_controls, study),
    )


def more_controls(study: Study) -> Iterator[Control]:
    for setting in MORE_BOOSTING:
        if setting is not SCALE_POS_WEIGHT or len(study.data.classes) == 2:
            yield usual(study.settings, setting)


TREE_SETTINGS = (ROUND, S.SHOWN_CLASS)


def shown_round(study: AnyStudy) -> int:
    """Counted from 0."""
    if not (rounds := trees_of(study).ensemble.rounds):
        why = stop_reason_with_remarks(run_of(study)) if isinstance(study, Study) else NOTHING
        raise DataError(sentences(say("No tree was kept."), why))
    return min(study.settings[ROUND], rounds) - 1


def shown_growth(study: Study) -> Growth:
    return Growth(run_of(study), shown_round(study), study.shown_class)


def shown_tree(study: AnyStudy) -> NamedTree:
    if isinstance(study, Study) and not study.trained:
        return shown_growth(study).tree
    return counted_tree(study.data, trees_of(study), shown_round(study), study.shown_class)


def round_and_class_controls(study: AnyStudy) -> Iterator[Control]:
    shown, rounds = shown_round(study) + 1, trees_of(study).ensemble.rounds
    if rounds > 1:
        yield Slider(bind(ROUND, shown), low=1, high=rounds, step=1)
    yield from class_menu(study)
