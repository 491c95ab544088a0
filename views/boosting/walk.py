"""The tab “Step by step”."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from analysis import settings as S
from analysis.boosting.node import residuals_of
from analysis.boosting.training import trees_of
from analysis.settings.kinds import Changes
from analysis.settings.presets import PRESETS
from analysis.study import Study
from figures.boosting.node import gain_figures, residuals_figure
from figures.boosting.rounds import rounds_figure
from text.message import say
from views.blocks import THREE_ABREAST, Block, Charts, Words
from views.boosting.controls import ONE_TREE, round_and_class, shown_growth, shown_round
from views.boosting.cover import cover_step
from views.boosting.diagram import Stage, diagram_key
from views.boosting.ensemble import shown_costs
from views.boosting.new_row import new_row_controls, new_row_step
from views.boosting.node import sample_note
from views.boosting.rules import level_tick
from views.boosting.steps import STEPS
from views.boosting.tree_chart import moving_around, node_menu, shown_node, tree_chart
from views.common.editing import table_controls
from views.controls import Button, Control, usual
from views.declaring import LESSONS, Tab

# The steps that draw the tree, and how far it has come in each.
STAGES: dict[str, Stage] = {"growth": "grown", "pruning": "pruned", "outputs": "finished"}
OWN_VIEWS = {"cover": cover_step, "predict": new_row_step}


def _view(study: Study) -> list[Block]:
    growth, name = shown_growth(study), study.settings[S.WALK]
    if name in OWN_VIEWS:
        return OWN_VIEWS[name](study, growth)
    rows = residuals_of(growth, 0, study.axes[0])
    step, model, tree = STEPS[name](growth, rows), growth.run.model, growth.tree
    lead = Words(step.lead, "lead")
    if stage := STAGES.get(name):
        node = shown_node(study, tree) if tree.is_deep else None
        return [
            lead,
            tree_chart(study.data, growth.label, tree, node, stage=stage),
            Words(step.more),
            *moving_around(tree, node),
            step.table,
            Words(diagram_key(model, stage), "small"),
        ]
    drawn = rows if step.new_p is None else replace(rows, p=step.new_p)
    figures = [
        residuals_figure(study.data, growth.label, drawn, bars=step.bars, earlier_p=step.earlier_p),
        *gain_figures(step.curves, partial(level_tick, model.schema)),
    ]
    if name == "next":
        figures.append(rounds_figure(shown_costs(study, growth.run)))
    return [
        lead,
        Charts(figures, narrowest=THREE_ABREAST),
        Words(step.more),
        step.table,
        sample_note(rows),
    ]


def _back_and_next(study: Study) -> Iterator[Button]:
    """Through each round's steps. A new row comes once, after the last round."""
    *steps, last = S.WALK.options
    rounds, name = trees_of(study).ensemble.rounds, study.settings[S.WALK]
    way = [*product(range(1, rounds + 1), steps), (rounds, last)]
    here = way.index((rounds if name == last else shown_round(study) + 1, name))
    for label, target in ((say("← Back"), here - 1), (say("Next →"), here + 1)):
        beyond = not 0 <= target < len(way)
        changes: Changes = dict(
            zip((S.ROUND, S.WALK), way[here if beyond else target], strict=True)
        )
        yield Button(label, changes, say("One step of the walk."), disabled=beyond)


def _controls(study: Study) -> Iterator[Control]:
    settings = study.settings
    yield from _back_and_next(study)
    if settings[S.WALK] == "predict":
        yield from new_row_controls(study)
    yield from round_and_class(study)
    if settings[S.WALK] in STAGES and (tree := shown_growth(study).tree).is_deep:
        yield node_menu(study, tree)
    yield usual(settings, S.WALK)
    yield from table_controls(study)


def _to_the_example(study: Study) -> Iterator[Control]:
    reset = (*S.BOOSTING, *S.MORE_BOOSTING, S.BALANCE, S.WALK, S.ROUND)
    yield Button(
        say("Start over") if study.settings[S.DATA] == "dosage" else say("Dosage example"),
        {S.DATA: "dosage", **{each: each.default for each in reset}, **PRESETS["dosage"]},
        say("Four rows, small enough to check by hand."),
    )


WALK_TAB = Tab(
    label=say("Step by step"),
    view=_view,
    controls=_controls,
    actions=_to_the_example,
    settings=(*ONE_TREE, S.WALK, S.NODE, S.AT),
    ignores=(S.THRESHOLD,),
    group=LESSONS,
)
