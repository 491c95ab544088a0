"""Controls that several tabs share: those of training, and the choice of one tree."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.growth import Growth
from analysis.boosting.training import run_of, trees_of
from analysis.study import Study
from data.errors import DataError
from text.message import say, sentences
from views.boosting.training import why_stopped
from views.common.controls import class_menu
from views.controls import Control, Fold, Slider, all_usual, bind, usual


def sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, S.BOOSTING)
    yield Fold(
        key="more",
        label=say("More"),
        help=say("Sampling, weights, the split search and stopping."),
        content=partial(more_controls, study),
    )


def more_controls(study: Study) -> Iterator[Control]:
    for setting in S.MORE_BOOSTING:
        if setting is not S.SCALE_POS_WEIGHT or len(study.data.classes) == 2:
            yield usual(study.settings, setting)


ONE_TREE = (S.ROUND, S.SHOWN_CLASS)


def shown_growth(study: Study) -> Growth:
    run = run_of(study)
    if not run.fit.rounds:
        raise DataError(sentences(say("No tree was kept."), why_stopped(run)))
    return Growth(run, min(study.settings[S.ROUND], run.fit.rounds) - 1, study.shown_class)


def round_and_class(study: Study) -> Iterator[Control]:
    shown, rounds = shown_growth(study).round_index + 1, trees_of(study).ensemble.rounds
    if rounds > 1:
        yield Slider(bind(S.ROUND, shown), low=1, high=rounds, step=1)
    yield from class_menu(study)
