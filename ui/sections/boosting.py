"""Controls of the boosting page."""

from analysis import settings as S
from analysis.boosting.splits import split_report
from analysis.pages import PRESETS
from analysis.settings.kinds import Changes
from analysis.study import Study
from ui.controls import control, controls, folded, menu, new_line, preset, segments, slider
from ui.sections import shared
from ui.sections.rows import row_picker
from views.boosting.trees import CURVES_SHOWN, shown_tree


def sliders(study: Study) -> None:
    controls(study.settings, *S.BOOSTING)
    if panel := folded("More", "more", "Sampling, weights, the split search and stopping."):
        with panel:
            more_controls(study)


def more_controls(study: Study) -> None:
    several_classes = len(study.data.classes) > 2
    controls(
        study.settings,
        *(each for each in S.MORE_BOOSTING if not (several_classes and each is S.SCALE_POS_WEIGHT)),
    )


def round_and_class(study: Study) -> None:
    shown = shown_tree(study)
    rounds = shown.where[1].fit.rounds
    if rounds > 1:
        slider(S.ROUND, shown.round, 1, rounds, 1, 200)
    shared.class_menu(study)


def tree(study: Study) -> None:
    round_and_class(study)
    shown = shown_tree(study)
    named, node = shown.named, shown.node
    menu(S.NODE, node, named.in_order(), named.label, 280)
    preset(
        "Parent",
        {S.NODE: max(0, int(named.nodes["parent"][node]))},
        "Go to this node's parent.",
        disabled=not node,
    )
    if others := [curve.name for curve in split_report(*shown.where, node).curves[CURVES_SHOWN:]]:
        wanted = study.settings[S.SPLIT_FEATURE]
        menu(S.SPLIT_FEATURE, wanted if wanted in others else None, others, width=200)


def walk(study: Study) -> None:
    shown, steps = shown_tree(study), list(S.WALK.options)
    position = (shown.round - 1) * len(steps) + steps.index(study.settings[S.WALK])
    for label, target in (("← Back", position - 1), ("Next →", position + 1)):
        index, step = divmod(target, len(steps))
        changes: Changes = {S.ROUND: index + 1, S.WALK: steps[step]}
        preset(
            label,
            changes,
            "One step of the walk.",
            disabled=not 0 <= index < shown.where[1].fit.rounds,
        )
    round_and_class(study)
    by_hand = {
        each: each.default for each in (*S.BOOSTING, *S.MORE_BOOSTING, S.BALANCE, S.WALK, S.ROUND)
    } | PRESETS["dosage"]
    loaded = study.settings[S.DATA] == "dosage"
    preset(
        "Start over" if loaded else "Load the dosage example",
        {S.DATA: "dosage", **by_hand},
        "Four rows, small enough to check by hand.",
    )
    with new_line():
        segments(S.WALK, study.settings[S.WALK])


def one_row(study: Study) -> None:
    round_and_class(study)
    row_picker(study)


def importance(study: Study) -> None:
    control(study.settings, S.IMPORTANCE)
