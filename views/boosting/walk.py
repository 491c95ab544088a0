"""The tab “Step by step”."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from analysis import settings as S
from analysis.boosting.node import residuals_of
from analysis.boosting.training import trees_of
from analysis.settings.kinds import Changes
from analysis.settings.presets import PRESETS
from analysis.study import Study
from figures.boosting.node import gain_figures, residuals_figure
from text.message import say
from views.blocks import THREE_ABREAST, Block, Charts, Words
from views.boosting.controls import ONE_TREE, round_and_class, shown_growth
from views.boosting.diagram import Stage, diagram_key
from views.boosting.node import sample_note
from views.boosting.rules import level_tick
from views.boosting.steps import STEPS
from views.boosting.tree_chart import moving_around, node_menu, shown_node, tree_chart
from views.common.editing import table_controls
from views.controls import Button, Control, usual
from views.declaring import LESSONS, Tab

# The steps that draw the tree, and how far it has come in each.
STAGES: dict[str, Stage] = {"growth": "grown", "pruning": "pruned", "outputs": "finished"}


def _view(study: Study) -> list[Block]:
    growth, name = shown_growth(study), study.settings[S.WALK]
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
    return [
        lead,
        Charts(figures, narrowest=THREE_ABREAST),
        Words(step.more),
        step.table,
        sample_note(rows),
    ]


def _controls(study: Study) -> Iterator[Control]:
    settings, steps = study.settings, list(S.WALK.options)
    position = shown_growth(study).round_index * len(steps) + steps.index(settings[S.WALK])
    for label, target in ((say("← Back"), position - 1), (say("Next →"), position + 1)):
        index, step = divmod(target, len(steps))
        changes: Changes = {S.ROUND: index + 1, S.WALK: steps[step]}
        beyond = not 0 <= index < trees_of(study).ensemble.rounds
        yield Button(label, changes, say("One step of the walk."), disabled=beyond)
    yield from round_and_class(study)
    if settings[S.WALK] in STAGES and (tree := shown_growth(study).tree).is_deep:
        yield node_menu(study, tree)
    reset = (*S.BOOSTING, *S.MORE_BOOSTING, S.BALANCE, S.WALK, S.ROUND)
    yield Button(
        say("Start over") if settings[S.DATA] == "dosage" else say("Dosage example"),
        {S.DATA: "dosage", **{each: each.default for each in reset}, **PRESETS["dosage"]},
        say("Four rows, small enough to check by hand."),
    )
    yield usual(settings, S.WALK)
    yield from table_controls(study)


WALK_TAB = Tab(
    label=say("Step by step"),
    view=_view,
    controls=_controls,
    settings=(*ONE_TREE, S.WALK, S.NODE),
    ignores=(S.THRESHOLD,),
    group=LESSONS,
)
