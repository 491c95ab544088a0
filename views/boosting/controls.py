"""Controls of the XGBoost page."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.model import trees_of
from analysis.boosting.splits import split_report
from analysis.settings.kinds import Changes
from analysis.settings.presets import PRESETS
from analysis.study import Study
from text.message import say
from views.boosting.trees import CURVES_SHOWN, shown_tree
from views.common.controls import class_menu
from views.common.rows import row_picker
from views.controls import Button, Control, Line, Menu, Popover, Slider, all_usual, bind, usual


def sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, S.BOOSTING)
    yield Popover(
        key="more",
        label=say("More"),
        help=say("Sampling, weights, the split search and stopping."),
        content=partial(more_controls, study),
    )


def more_controls(study: Study) -> Iterator[Control]:
    for setting in S.MORE_BOOSTING:
        if setting is not S.SCALE_POS_WEIGHT or len(study.data.classes) == 2:
            yield usual(study.settings, setting)


def round_and_class(study: Study) -> Iterator[Control]:
    shown, rounds = shown_tree(study), trees_of(study).fit.rounds
    if rounds > 1:
        yield Slider(bind(S.ROUND, shown.round), low=1, high=rounds, step=1, width=200)
    yield from class_menu(study)


def tree(study: Study) -> Iterator[Control]:
    yield from round_and_class(study)
    shown = shown_tree(study)
    named, node = shown.named, shown.node
    yield Menu(bind(S.NODE, node), named.in_order(), named.label, width=280)
    parent = max(0, int(named.nodes["parent"][node]))
    yield Button(
        say("Parent"), {S.NODE: parent}, say("Go to this node's parent."), disabled=not node
    )
    if others := [curve.name for curve in split_report(*shown.where, node).curves[CURVES_SHOWN:]]:
        wanted = study.settings[S.SPLIT_FEATURE]
        yield Menu(bind(S.SPLIT_FEATURE, wanted if wanted in others else None), others, width=200)


def walk(study: Study) -> Iterator[Control]:
    settings, steps = study.settings, list(S.WALK.options)
    position = (shown_tree(study).round - 1) * len(steps) + steps.index(settings[S.WALK])
    for label, target in ((say("← Back"), position - 1), (say("Next →"), position + 1)):
        index, step = divmod(target, len(steps))
        changes: Changes = {S.ROUND: index + 1, S.WALK: steps[step]}
        beyond = not 0 <= index < trees_of(study).fit.rounds
        yield Button(label, changes, say("One step of the walk."), disabled=beyond)
    yield from round_and_class(study)
    reset = (*S.BOOSTING, *S.MORE_BOOSTING, S.BALANCE, S.WALK, S.ROUND)
    yield Button(
        say("Start over") if settings[S.DATA] == "dosage" else say("Load the dosage example"),
        {S.DATA: "dosage", **{each: each.default for each in reset}, **PRESETS["dosage"]},
        say("Four rows, small enough to check by hand."),
    )
    yield Line([usual(settings, S.WALK)])


def one_row(study: Study) -> Iterator[Control]:
    yield from round_and_class(study)
    yield from row_picker(study)


def importance(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.IMPORTANCE)
