"""The tab “Tuning”: choosing depth, rate and rounds by cross-validation."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.tuning import (
    MOST_ROUNDS,
    NO_STOPPING,
    PATIENCE,
    Trial,
    Tuning,
    trial_of_sliders,
    tuning_of,
)
from analysis.settings.kinds import Changes
from analysis.study import Study
from figures.boosting.tuning import curves_figure, grid_figure
from text import counts
from text.message import NOTHING, Message, say, sentences
from text.numbers import number
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Click, Folded, Words
from views.boosting.ensemble import MODEL
from views.common.held_out import how_folded
from views.controls import Button, Control
from views.declaring import Tab

STOPPING = say(
    "Early stopping and the residual threshold play no part here, since the folds choose the"
    " number of rounds. Using a cell turns them off."
)
WEIGHTED = say("The classes are weighted in fitting, but not in the held-out loss.")


def _view(study: Study) -> list[Block]:
    tuning = tuning_of(study)
    sliders = trial_of_sliders(study, tuning)
    figures = [grid_figure(tuning, sliders), curves_figure(tuning.best, sliders)]
    stops = study.settings.overridden(list(NO_STOPPING))
    return [
        Words(_lead(tuning.best), "lead"),
        Charts(figures, partial(_use_cell, tuning)),
        Words(
            say("Click a cell to set the sliders to its values; it then has a frame."),
            "hint",
        ),
        Words(sentences(*_cautions(tuning), _simpler(tuning))),
        _table(tuning, sliders),
        Words(STOPPING if stops else NOTHING, "small"),
        Words(WEIGHTED if _weights_classes(study) else NOTHING, "small"),
        Folded(say("How the cells are scored"), [Words(each) for each in _method(study, tuning)]),
    ]


def _named(trial: Trial) -> dict[str, object]:
    return {"depth": trial.depth, "rate": trial.rate, "rounds": counts.rounds(trial.rounds)}


def _lead(best: Trial) -> Message:
    return say(
        "On held-out folds of the training rows, the best cell is depth {depth} with η = {rate:g}"
        " and {rounds}: a log loss of {cost}.",
        cost=number(best.cost),
        **_named(best),
    )


def _cautions(tuning: Tuning) -> Iterator[Message]:
    best = tuning.best
    if best.cost >= best.costs.mean[0]:
        yield say("That is no better than the first leaf alone, so the trees add nothing here.")
        return
    if best.rounds > MOST_ROUNDS - PATIENCE:
        yield say(
            "That is at or near the limit of {most} rounds, so more might do better.",
            most=MOST_ROUNDS,
        )
    if best.depth == max(tuning.depths):
        yield say("No deeper trees were tried; the slider can try them.")


def _simpler(tuning: Tuning) -> Message:
    if tuning.simplest is tuning.best:
        return say("No simpler cell comes within one standard error of the best.")
    return say(
        "Depth {depth} with η = {rate:g} and {rounds} is simpler, and within one standard error of"
        " the best.",
        **_named(tuning.simplest),
    )


def _table(tuning: Tuning, sliders: Trial) -> TextTable:
    choices = (
        (say("The best cell"), tuning.best),
        (say("One standard error"), tuning.simplest),
        (say("The sliders"), sliders),
    )
    rows: list[list[Cell]] = [
        [name, each.depth, each.rate, each.rounds, each.cost, each.error] for name, each in choices
    ]
    settings = [S.MAX_DEPTH.label, S.LEARNING_RATE.label, say("Rounds")]
    return TextTable([say("Choice"), *settings, say("Log loss"), say("Standard error")], rows)


def _weights_classes(study: Study) -> bool:
    scaled = len(study.data.classes) == 2 and study.settings[S.SCALE_POS_WEIGHT] != 1
    return scaled or study.settings[S.BALANCE]


def _method(study: Study, tuning: Tuning) -> Iterator[Message]:
    yield how_folded(study.data, tuning.folds)
    yield say(
        "A cell adds rounds until the mean loss has not fallen for {patience}, or there are {most}."
        " It shows the lowest mean and its round. The best cell has the deepest colour, and one"
        " standard error above it has half that.",
        patience=PATIENCE,
        most=MOST_ROUNDS,
    )
    yield say(
        "The lowest of many losses is a little flattering; only test rows judge the choice fairly."
        " An exported script fits the model that the sliders describe, and does not repeat this"
        " search."
    )


def _use_cell(tuning: Tuning, click: Click) -> Changes:
    if click.item is None or not 0 <= click.item < len(tuning.cells):
        return {}
    return tuning.cells[click.item].changes


def _actions(study: Study) -> Iterator[Control]:
    tuning = tuning_of(study)
    yield Button(
        say("Use these: depth {depth}, η = {rate:g}, {rounds}", **_named(tuning.best)),
        {**tuning.best.changes, S.TAB: "model"},
        say("Sets depth, rate and trees to the best cell's, and shows that model."),
    )
    if tuning.simplest is not tuning.best:
        yield Button(
            say(
                "Use the simpler cell: depth {depth}, η = {rate:g}, {rounds}",
                **_named(tuning.simplest),
            ),
            {**tuning.simplest.changes, S.TAB: "model"},
            say("Takes the simplest cell within one standard error of the best."),
        )


TUNING_TAB = Tab[Study](
    label=say("Tuning"),
    view=_view,
    actions=_actions,
    acts_early=True,
    ignores=(S.THRESHOLD,),
    group=MODEL,
)
