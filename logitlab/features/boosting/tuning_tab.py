"""The tab “Tuning”: choosing depth, rate and rounds by cross-validation."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from logitlab.features.boosting.settings import LEARNING_RATE, MAX_DEPTH, SCALE_POS_WEIGHT
from logitlab.features.boosting.tuning import (
    MOST_ROUNDS,
    NO_STOPPING,
    PATIENCE,
    Trial,
    Tuning,
    trial_of_sliders,
    tuning_of,
)
from logitlab.features.evaluation.scores_view import how_folded
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Words, method_fold
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.theme import (
    ACCENT,
    INK,
    band,
    dots,
    faded,
    figure,
    line,
    named_axis,
    shaded_cells,
)
from logitlab.kit.controls import Button, Control
from logitlab.kit.page import Tab
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.text import counts
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import fixed, number
from logitlab.text.table import Cell, TextTable

HEIGHT = 440

TRIAL_HEADER = (
    MAX_DEPTH.label,
    LEARNING_RATE.label,
    say("Rounds"),
    say("Log loss"),
    say("Standard error"),
)


def _grid_figure(tuning: Tuning, sliders: Trial) -> Figure:
    """The heatmap of depths and rates. A click reports the cell's place in `tuning.cells`."""
    best, shape = tuning.best, (len(tuning.depths), len(tuning.rates))
    excess = np.array([max(cell.cost - best.cost, 0.0) for cell in tuning.cells])
    # By standard errors, so that differences which mean nothing are not painted as large.
    scale = max(best.error, 1e-9)
    decimals = 3 - math.floor(math.log10(max(best.cost, 1e-4)))
    labels = [
        f"{'★ ' if cell is best else ''}{fixed(cell.cost, decimals)}"
        f"<br>{counts.rounds(cell.rounds)}"
        for cell in tuning.cells
    ]
    cells = shaded_cells(
        (scale / (scale + excess)).reshape(shape),
        np.reshape(labels, shape).tolist(),
        say("Depth {depth}, η = {rate}", depth="%{y}", rate="%{x}"),
        customdata=np.arange(len(labels)).reshape(shape).tolist(),
    )
    picture = figure(
        [cells],
        named_axis(say("Learning rate η"), list(map(number, tuning.rates)), fixedrange=True),
        named_axis(
            say("Depth"), list(map(str, tuning.depths)), autorange="reversed", fixedrange=True
        ),
        say("Lowest held-out log loss"),
        shapes=[_outline(tuning, sliders)] if tuning.cell(sliders.depth, sliders.rate) else [],
        height=HEIGHT,
    )
    return with_table(picture, TRIAL_HEADER, lambda: map(_cells, tuning.cells))


def _cells(trial: Trial) -> list[Cell]:
    return [trial.depth, trial.rate, trial.rounds, trial.cost, trial.error]


def _outline(tuning: Tuning, trial: Trial) -> dict[str, Any]:
    x, y = tuning.rates.index(trial.rate), tuning.depths.index(trial.depth)
    corners = {"x0": x - 0.49, "x1": x + 0.49, "y0": y - 0.48, "y1": y + 0.48}
    return {"type": "rect", "line": {"color": INK, "width": 2}, **corners}


def _curves_figure(best: Trial, sliders: Trial) -> Figure:
    mean, error, own = best.costs.mean, best.costs.error, sliders.costs.mean[: sliders.rounds + 1]
    x = np.arange(float(len(mean)))
    traces: list[Trace] = [
        band(x, mean - error, mean + error, say("± one standard error"), faded(ACCENT, 0.18)),
        line(x, mean, say("best combination"), ACCENT, width=2.5),
        line(np.arange(float(len(own))), own, say("current settings"), dash="dot"),
        dots([best.rounds], [best.cost], colour=ACCENT, symbol="star", size=13),
        dots([sliders.rounds], [sliders.cost]),
    ]
    across, up = say("Rounds"), say("Log loss on held-out folds")
    picture = figure(traces, across, up, say("Held-out log loss by round"), height=HEIGHT)
    header = [say("Round"), say("best combination"), say("Standard error"), say("current settings")]
    rounds = range(max(len(mean), len(own)))
    return with_table(picture, header, lambda: zip_longest(rounds, mean, error, own))


def _view(study: Study) -> list[Block]:
    tuning = tuning_of(study)
    sliders = trial_of_sliders(study, tuning)
    figures = [_grid_figure(tuning, sliders), _curves_figure(tuning.best, sliders)]
    return [
        Words(_lead(tuning.best), "lead"),
        Charts(figures, partial(_use_cell, tuning)),
        Words(say("Click a cell to use its depth, learning rate and number of rounds."), "hint"),
        Words(sentences(*_cautions(tuning), _simpler(tuning))),
        _table(tuning, sliders),
        *method_fold(*_method(study, tuning)),
    ]


def _placeholders(trial: Trial) -> dict[str, object]:
    return {"depth": trial.depth, "rate": trial.rate, "rounds": counts.rounds(trial.rounds)}


def _lead(best: Trial) -> Message:
    return say(
        "In cross-validation, the best combination is depth {depth} with learning rate {rate:g}"
        " and {rounds}: a log loss of {cost}.",
        cost=number(best.cost),
        **_placeholders(best),
    )


def _cautions(tuning: Tuning) -> Iterator[Message]:
    best = tuning.best
    if best.cost >= best.costs.mean[0]:
        yield say("That is no better than using no trees at all.")
        return
    if best.rounds > MOST_ROUNDS - PATIENCE:
        yield say(
            "That is at or near the limit of {most} rounds, so more might do better.",
            most=MOST_ROUNDS,
        )
    if best.depth == max(tuning.depths):
        yield say("No deeper trees were tried; raise Depth to try them.")


def _simpler(tuning: Tuning) -> Message:
    if tuning.simplest is tuning.best:
        return NOTHING
    return say(
        "Depth {depth} with learning rate {rate:g} and {rounds} is simpler, and within one"
        " standard error of the best.",
        **_placeholders(tuning.simplest),
    )


def _table(tuning: Tuning, sliders: Trial) -> TextTable:
    choices = (
        (say("Best combination"), tuning.best),
        (say("Simplest within one standard error"), tuning.simplest),
        (say("Current settings"), sliders),
    )
    return TextTable(
        [say("Choice"), *TRIAL_HEADER], [[name, *_cells(each)] for name, each in choices]
    )


def _weights_classes(study: Study) -> bool:
    scaled = len(study.data.classes) == 2 and study.settings[SCALE_POS_WEIGHT] != 1
    return scaled or study.settings[S.BALANCE]


def _method(study: Study, tuning: Tuning) -> Iterator[Message]:
    yield how_folded(study.data, tuning.folds)
    if _weights_classes(study):
        yield say("The class weights are used in fitting, but not in the held-out log loss.")
    if study.settings.overridden(list(NO_STOPPING)):
        yield say(
            "Early stopping and the residual threshold are ignored here, since cross-validation"
            " chooses the number of rounds. Using a combination turns them off."
        )
    yield say(
        "For each combination, rounds are added until the mean log loss has not fallen for"
        " {patience} rounds, up to {most}. Its cell shows the lowest mean and its round, in a"
        " deeper colour the nearer it is to the best.",
        patience=PATIENCE,
        most=MOST_ROUNDS,
    )
    yield say(
        "The best of many combinations looks a little better than it is; only test rows judge it"
        " fairly. An exported script uses the current settings, and does not repeat this search."
    )


def _use_cell(tuning: Tuning, click: Click) -> Changes:
    if click.item is None or not 0 <= click.item < len(tuning.cells):
        return {}
    return tuning.cells[click.item].changes


def _actions(study: Study) -> Iterator[Control]:
    tuning = tuning_of(study)
    yield Button(
        say("Use these: depth {depth}, η = {rate:g}, {rounds}", **_placeholders(tuning.best)),
        {**tuning.best.changes, S.TAB: "model"},
        say("Uses the best combination, and shows that model."),
    )
    if tuning.simplest is not tuning.best:
        yield Button(
            say(
                "Use the simpler one: depth {depth}, η = {rate:g}, {rounds}",
                **_placeholders(tuning.simplest),
            ),
            {**tuning.simplest.changes, S.TAB: "model"},
            say("Uses the simplest combination within one standard error of the best."),
        )


TUNING_TAB = Tab[Study](
    label=say("Tuning"),
    view=_view,
    actions=_actions,
    acts_early=True,
    ignores=(S.THRESHOLD,),
)
