"""The tabs of the whole ensemble: its surface, and its growth round by round."""

from collections.abc import Mapping
from functools import partial

from analysis import settings as S
from analysis.boosting.training import TrainingRun, cost_curves, run_of
from analysis.study import Study
from core.arrays import Floats
from data.parts import REFITTED, Part
from figures.boosting.rounds import rounds_figure
from text import counts
from text.message import NOTHING, Message, say, sentences
from views.blocks import Block, Charts, Folded, Words
from views.boosting.fitted import tree_models
from views.boosting.playing import played_rounds
from views.boosting.pruning import pruning_total
from views.boosting.training import how_it_ended, training_formulas, why_stopped
from views.common.accuracy import accuracy_sentence, score_details
from views.common.controls import axes, cross_check
from views.common.held_out import WAITING, is_waiting
from views.common.rows import explain_row
from views.common.surface import caption_of, model_surface
from views.declaring import LESSONS, Tab

MODEL = say("Model")
BY_TUNING = say(
    "To choose the number of rounds, open Tuning, under Model. Picking it from the held-out curve"
    " would make that cost look better than it is."
)


def shown_costs(study: Study, run: TrainingRun) -> dict[Part, Floats]:
    """Without the folds' curve while it waits for a slider's release."""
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
        Words(sentences(why_stopped(run), pruning_total(run))),
        Words(caption_of(study.plane, run.model), "small"),
        Folded(say("The formulas, with these settings"), training_formulas(run)),
    ]


def _rounds(study: Study) -> list[Block]:
    run = run_of(study)
    costs = shown_costs(study, run)
    picture, about = played_rounds(study, run.model, costs, partial(_costs_after, costs=costs))
    advice = BY_TUNING if study.data.held_out != "training" else NOTHING
    blocks: list[Block] = [
        picture,
        Words(WAITING if is_waiting(study, run.model) else advice),
        about,
    ]
    if run.fit.rounds < run.options.params.n_estimators:
        blocks.insert(0, Words(how_it_ended(run), "lead"))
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
    label=MODEL,
    view=_model,
    controls=axes,
    actions=partial(cross_check, tree_models),
    place_in_report=1,
    group=MODEL,
)
ROUNDS_TAB = Tab(
    label=say("Round by round"), view=_rounds, controls=axes, settings=(S.STAGE,), group=LESSONS
)
