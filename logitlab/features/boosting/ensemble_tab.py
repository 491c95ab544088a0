"""The tabs “Model” and “Round by round”, and their chart of the log loss after each round."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest

import numpy as np

from core.arrays import Floats
from logitlab.features.boosting.model import BoostedModel, surfaces_by_round
from logitlab.features.boosting.page_model_view import tree_models
from logitlab.features.boosting.settings import STAGE
from logitlab.features.boosting.training import TrainingRun, cost_curves, run_of
from logitlab.features.boosting.training_view import (
    early_stop_reason,
    pruning_total,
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
from logitlab.kit.blocks import Block, Charts, Folded, Player, Words, method_fold
from logitlab.kit.charts.figure import Figure, with_table
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.theme import axis, dots, figure, part_lines
from logitlab.kit.menus import cross_check
from logitlab.kit.page import Tab
from logitlab.kit.plane import COARSE, plane_of
from logitlab.kit.study import Study
from logitlab.preparing.splitting import PART_NAMES, PART_ROWS, REFITTED, Part
from logitlab.text import counts
from logitlab.text.message import NOTHING, Message, say, sentences

TUNING_ADVICE = say(
    "Tuning can suggest the number of rounds. A score that was used to choose it looks a little"
    " better than it is."
)


def rounds_figure(costs: Mapping[Part, Floats], rounds: Sequence[int] = ()) -> Figure:
    """The cost curves. With `rounds`, one animation frame marks each of them."""
    x = np.arange(float(max(map(len, costs.values()))))
    frames = [
        [dots([done] * len(costs), [cost[done] for cost in costs.values()], size=10)]
        for done in rounds
    ]
    curves = part_lines(x, costs)
    # Round limits seldom change, and a chart whose axes stay is redrawn much faster.
    top = math.ceil(10.5 * max(cost.max() for cost in costs.values())) / 10
    picture = figure(
        [*(frames[-1] if frames else ()), *curves],
        axis(say("Rounds"), range=[-0.02 * len(x), 1.02 * (len(x) - 1)]),
        axis(say("Log loss"), range=[0, top]),
        say("Log loss after each round"),
        frames=frames,
        height=440,
    )
    with_ghost(picture, curves, depends_on_rows=True)
    header = [say("Round"), *(PART_NAMES[part] for part in costs)]
    return with_table(picture, header, lambda: zip_longest(range(len(x)), *costs.values()))


def rounds_animation(
    study: Study,
    model: BoostedModel,
    costs: Mapping[Part, Floats],
    caption: Callable[[int], Message],
) -> tuple[Charts, list[Block]]:
    """Returns the animated surface and costs, and a fold with the surface's caption."""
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
    return Charts(figures, player=player), method_fold(surface_caption(plane))


def shown_costs(study: Study, run: TrainingRun) -> dict[Part, Floats]:
    """The cost curves, without that of the folds while a slider is being dragged."""
    return cost_curves(run, with_folds=not is_waiting(study, run.model))


def _model(study: Study) -> list[Block]:
    run = run_of(study)
    figures = [
        model_surface(study, run.model, say("The decision surface")),
        rounds_figure(shown_costs(study, run)),
    ]
    caption = Words(surface_caption(study.plane, run.model))
    return [
        Words(accuracy_sentence(study, run.model), "lead"),
        Charts(figures, explain_row),
        Words(score_details(study, run.model)),
        Words(sentences(stop_reason_with_remarks(run), pruning_total(run))),
        Folded(say("How this is computed"), [caption, *training_formulas(run)]),
    ]


def _rounds(study: Study) -> list[Block]:
    run = run_of(study)
    costs = shown_costs(study, run)
    picture, about = rounds_animation(study, run.model, costs, partial(_costs_after, costs=costs))
    advice = TUNING_ADVICE if study.data.held_out != "training" else NOTHING
    lead = [Words(reason, "lead")] if (reason := early_stop_reason(run)) else []
    return [*lead, picture, Words(WAITING if is_waiting(study, run.model) else advice), *about]


def _costs_after(stage: int, costs: Mapping[Part, Floats]) -> Message:
    values = {"rounds": counts.rounds(stage), "training": costs["training"][stage]}
    held_out = [part for part in costs if part == "test" or part in REFITTED]
    if not held_out:
        return say("After {rounds} the training log loss is {training:#.4g}.", **values)
    return say(
        "After {rounds} the training log loss is {training:#.4g}; on the {rows} it is {held:#.4g}.",
        rows=PART_ROWS[held_out[0]],
        held=costs[held_out[0]][stage],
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
