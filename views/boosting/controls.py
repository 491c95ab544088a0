"""Controls that several tabs share: those of training, and the choice of one tree."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.growth import Growth
from analysis.boosting.training import run_of, trees_of
from analysis.boosting.tree import NamedTree
from analysis.opened.rows import opened_tree
from analysis.settings.boosting import MAIN_BOOSTING, MORE_BOOSTING, ROUND, SCALE_POS_WEIGHT
from analysis.study import Study
from data.errors import DataError
from text.message import say, sentences
from views.boosting.training import why_stopped
from views.common.controls import class_menu
from views.controls import Control, Fold, Slider, all_usual, bind, usual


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


ONE_TREE = (ROUND, S.SHOWN_CLASS)


def shown_round(study: Study) -> int:
    """Counted from 0."""
    if not (rounds := trees_of(study).ensemble.rounds):
        raise DataError(sentences(say("No tree was kept."), why_stopped(run_of(study))))
    return min(study.settings[ROUND], rounds) - 1


def shown_growth(study: Study) -> Growth:
    return Growth(run_of(study), shown_round(study), study.shown_class)


def shown_tree(study: Study) -> NamedTree:
    if study.opened:
        return opened_tree(study.data, study.opened.model, shown_round(study), study.shown_class)
    return shown_growth(study).tree


def round_and_class(study: Study) -> Iterator[Control]:
    shown, rounds = shown_round(study) + 1, trees_of(study).ensemble.rounds
    if rounds > 1:
        yield Slider(bind(ROUND, shown), low=1, high=rounds, step=1)
    yield from class_menu(study)
