"""The tabs “Model” and “Round by round”, and their chart of the cost after each round."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats
from logitlab.features.boosting.model import BoostedModel, surfaces_by_round
from logitlab.features.boosting.page_model_view import tree_models
from logitlab.features.boosting.settings import STAGE
from logitlab.features.boosting.training import TrainingRun, cost_curves, run_of
from logitlab.features.boosting.training_view import (
    pruning_total,
    stop_reason,
    stop_reason_with_remarks,
    training_formulas,
)
from logitlab.features.evaluation.scores_view import (
    WAITING,
    accuracy_sentence,
    is_waiting,
    score_details,
)
from logitlab.features.linear.descent import frame_steps
from logitlab.features.one_row.row_view import explain_row
from logitlab.features.surface.controls_view import surface_controls
from logitlab.features.surface.outlines import plane_cut_by
from logitlab.features.surface.surface_figure import surface_figure
from logitlab.features.surface.surface_view import model_surface, surface_caption
from logitlab.kit.blocks import Block, Charts, Folded, Player, Words
from logitlab.kit.charts.theme import axis, dots, figure, part_lines
from logitlab.kit.menus import cross_check
from logitlab.kit.page import Tab
from logitlab.kit.plane import COARSE, plane_of
from logitlab.kit.study import Study
from logitlab.preparing.splitting import REFITTED, Part
from logitlab.text import counts
from logitlab.text.message import NOTHING, Message, say, sentences

TUNING_ADVICE = say(
    "To choose the number of rounds, open Tuning, under Model. Picking it from the held-out curve"
    " would make that cost look better than it is."
)


def rounds_figure(costs: Mapping[Part, Floats], rounds: Sequence[int] = ()) -> go.Figure:
    """The cost curves. With `rounds`, one animation frame marks each of them."""
    x = np.arange(float(max(map(len, costs.values()))))
    frames = [
        [dots([done] * len(costs), [cost[done] for cost in costs.values()], size=10)]
        for done in rounds
    ]
    traces = [*(frames[-1] if frames else ()), *part_lines(x, costs)]
    # Round limits seldom change, and a chart whose axes stay is redrawn much faster.
    top = math.ceil(10.5 * max(cost.max() for cost in costs.values())) / 10
    return figure(
        traces,
        axis(say("Rounds"), range=[-0.02 * len(x), 1.02 * (len(x) - 1)]),
        axis(say("Log loss"), range=[0, top]),
        say("Cost after each round"),
        frames=frames,
        height=440,
    )


def rounds_animation(
    study: Study,
    model: BoostedModel,
    costs: Mapping[Part, Floats],
    caption: Callable[[int], Message],
) -> tuple[Charts, Words]:
    """Returns the animated surface and costs, and the surface's caption."""
    rounds, wanted = model.ensemble.rounds, study.settings[STAGE]
    stage = rounds if wanted is None else min(wanted, rounds)
    stages = frame_steps(rounds, stage)
    plane = plane_cut_by(plane_of(study.data, study.axes, COARSE), model)
    surfaces = surfaces_by_round(plane, model, stages)
    figures = [
        surface_figure(
            plane, surfaces[-1], study.threshold, say("The surface so far"), frames=surfaces
        ),
        rounds_figure(costs, stages),
    ]
    player = Player(STAGE, stages, stage, list(map(caption, stages)))
    return Charts(figures, player=player), Words(surface_caption(plane), "small")


def shown_costs(study: Study, run: TrainingRun) -> dict[Part, Floats]:
    """The cost curves, without that of the folds while a slider is being dragged."""
    return cost_curves(run, with_folds=not is_waiting(study, run.model))


def _model(study: Study) -> list[Block]:
    run = run_of(study)
    figures = [
        model_surface(study, run.model, say("The decision surface")),
        rounds_figure(shown_costs(study, run)),
    ]
    return [
        Words(accuracy_sentence(study, run.model), "lead"),
        Charts(figures, explain_row),
        Words(score_details(study, run.model)),
        Words(sentences(stop_reason_with_remarks(run), pruning_total(run))),
        Words(surface_caption(study.plane, run.model), "small"),
        Folded(say("The formulas, with these settings"), training_formulas(run)),
    ]


def _rounds(study: Study) -> list[Block]:
    run = run_of(study)
    costs = shown_costs(study, run)
    picture, about = rounds_animation(study, run.model, costs, partial(_costs_after, costs=costs))
    advice = TUNING_ADVICE if study.data.held_out != "training" else NOTHING
    blocks: list[Block] = [
        picture,
        Words(WAITING if is_waiting(study, run.model) else advice),
        about,
    ]
    if run.fit.rounds < run.options.params.n_estimators:
        blocks.insert(0, Words(stop_reason(run), "lead"))
    return blocks


def _costs_after(stage: int, costs: Mapping[Part, Floats]) -> Message:
    values = {"rounds": counts.rounds(stage), "training": costs["training"][stage]}
    if refitted := [costs[part][stage] for part in REFITTED if part in costs]:
        return say(
            "After {rounds} the training cost is {training:#.4g} and the held-out cost"
            " {held:#.4g}.",
            held=refitted[0],
            **values,
        )
    if "test" not in costs:
        return say("After {rounds} the training cost is {training:#.4g}.", **values)
    return say(
        "After {rounds} the training cost is {training:#.4g} and the test cost {test:#.4g}.",
        test=costs["test"][stage],
        **values,
    )


ENSEMBLE_TAB = Tab(
    label=say("Model"),
    view=_model,
    controls=surface_controls,
    actions=partial(cross_check, tree_models),
    place_in_report=1,
)
ROUNDS_TAB = Tab(
    label=say("Round by round"),
    view=_rounds,
    controls=surface_controls,
    settings=(STAGE,),
)
