"""The tab “Step by step”: its layout and controls, and the steps “Cover” and “A new row”."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from logitlab.features.boosting.ensemble_tab import rounds_figure, shown_costs
from logitlab.features.boosting.row_sum import RowSum, row_sum
from logitlab.features.boosting.row_tab import sum_table, tree_by_tree_figure
from logitlab.features.boosting.settings import MAIN_BOOSTING, MORE_BOOSTING, NODE, ROUND, WALK
from logitlab.features.boosting.step_by_step_view import STEPS
from logitlab.features.boosting.training import trees_of
from logitlab.features.boosting.tree.diagram_view import (
    HOW_TO_READ,
    TREE_SETTINGS,
    diagram_key,
    navigation_hint,
    node_menu,
    path_figure,
    round_and_class_controls,
    shown_growth,
    shown_node,
    shown_round,
    tree_chart,
)
from logitlab.features.boosting.tree.growth import Growth, residuals_of
from logitlab.features.boosting.tree.named_tree import Stage, checked_on_rows
from logitlab.features.boosting.tree.node_figure import (
    COVER_RESULTS,
    gain_figures,
    residuals_figure,
)
from logitlab.features.boosting.tree.node_view import MOST_WRITTEN_OUT, cover_formula, sample_note
from logitlab.features.boosting.tree.rules_view import path_sentence, rounded, rule_words
from logitlab.features.boosting.tree.split_report import SplitReport, split_report
from logitlab.features.one_row.value_slider import SlidingValue, sliding_value, value_slider
from logitlab.features.one_row.waterfall import labelled_value
from logitlab.features.surface.controls_view import row_editing_fold
from logitlab.kit import settings as S
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, Folded, Words
from logitlab.kit.charts.bars import bar_figure
from logitlab.kit.charts.theme import ACCENT, INK, MUTED, faded, rule
from logitlab.kit.controls import Button, Control, usual
from logitlab.kit.page import Tab
from logitlab.kit.plane import typical_row
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.text.formula import Formula, added, formula
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number, percent, tidied
from logitlab.text.table import Cell, TextTable

# The steps that draw the tree, and how far it has come in each.
STAGES: dict[str, Stage] = {"growth": "grown", "pruning": "pruned", "outputs": "finished"}


def _slider_feature(study: Study) -> tuple[int, SlidingValue] | None:
    """The feature that the new row's slider moves: the first numeric one, the axes first."""
    data = study.data
    for feature in (*study.axes, *range(len(data.features))):
        column = data.values[data.train, feature]
        if not data.features[feature].levels and np.isfinite(column).any():
            middle = float(typical_row(data)[feature])
            return feature, sliding_value(column, middle, study.settings[S.AT])
    return None


def _new_row_step(study: Study, growth: Growth) -> list[Block]:
    data, model, label = study.data, growth.run.model, growth.label
    values, feature = typical_row(data).copy(), study.axes[0]
    if sliding := _slider_feature(study):
        feature, at = sliding
        values[feature] = at.value
    tree, summed = checked_on_rows(growth.tree, values[None]), row_sum(model, values, label)
    leaf, p = tree.leaf_of(values), summed.additions[-1].probability
    lead = say(
        "A new row with {value} reaches one leaf in every tree. Together they give {label} a"
        " probability of {p}.",
        value=labelled_value(data, values, feature),
        label=quoted(data.titles[label]),
        p=percent(p),
    )
    others = say("Its other predictors are at their median or most common value.")
    waterfall = tree_by_tree_figure(data, label, summed)
    waterfall.layout["height"] = max(waterfall.layout["height"], 300)
    return [
        Words(lead, "lead"),
        Charts([path_figure(data, label, tree, leaf)]),
        Words(path_sentence(tree, growth.round_index, leaf)),
        Words(_sum_formula(summed, tree.params.learning_rate, model.several_classes), "formula"),
        Charts([waterfall]),
        sum_table(model, summed, label),
        Words(others if len(values) > 1 else NOTHING, "small"),
    ]


def _sum_formula(summed: RowSum, rate: float, several_classes: bool) -> Formula:
    outputs, last = [each.output for each in summed.additions], summed.additions[-1]
    total = formula(
        "{first} + {rate:g} × ({outputs})",
        first=rounded(summed.first_leaf),
        rate=rate,
        outputs=added(
            map(rounded, outputs if len(outputs) <= MOST_WRITTEN_OUT else [sum(outputs)])
        ),
    )
    if several_classes:
        return formula("z = {total} = {z}", total=total, z=rounded(last.log_odds))
    return formula(
        "p = σ({total}) = σ({z}) = {p}",
        total=total,
        z=rounded(last.log_odds),
        p=rounded(last.probability),
    )


def _cover_step(study: Study, growth: Growth) -> list[Block]:
    tree, report = growth.tree, split_report(growth, 0)
    whole, least = float(tree.nodes["cover"][0]), tree.params.min_child_weight
    # Not by outcome, so that each keeps its place while the minimum moves.
    tried = sorted(report.listed, key=lambda each: (-round(each.gain, 9), each.rule.threshold))
    names = [rule_words(each.rule) for each in tried]
    refused = [each.outcome == "ruled out" for each in tried]
    bars = bar_figure(
        [say("The whole root"), *names],
        [whole, *(each.smaller_cover for each in tried)],
        say("Cover of the smaller side"),
        say("Candidate"),
        say("The dashed line is the minimum"),
        [faded(MUTED, 0.4), *(MUTED if each else ACCENT for each in refused)],
    )
    bars.layout |= {
        "height": max(bars.layout["height"], 330),
        "shapes": [rule(x=least, colour=INK, dash="dash")],
        "xaxis": bars.layout["xaxis"] | {"range": [0, 1.15 * max(whole, least)]},
    }
    lines: list[list[Cell]] = [
        [
            name,
            tidied(each.smaller_cover),
            tidied(whole - each.smaller_cover),
            tidied(each.gain),
            COVER_RESULTS[not is_refused],
        ]
        for name, each, is_refused in zip(names, tried, refused, strict=True)
    ]
    header = [
        say("Candidate"),
        say("Smaller cover"),
        say("Larger cover"),
        say("Gain"),
        say("Result"),
    ]
    more = say(
        "Cover counts a node's rows, and a row counts less when its prediction is sure. The"
        " minimum (min_child_weight) rules out splits while the tree grows; it is not a pruning"
        " step."
    )
    return [
        Words(_cover_lead(report, least), "lead"),
        Charts([bars]),
        Words(_root_cover(study, growth), "formula"),
        TextTable(header, lines),
        Words(more),
    ]


def _cover_lead(report: SplitReport, least: float) -> Message:
    minimum = say("Each side of a split needs a cover of at least {least}.", least=number(least))
    if not report.tried:
        return minimum
    if not report.ruled_out:
        return sentences(minimum, say("Every candidate split of the root has that much."))
    if report.ruled_out == report.tried:
        return sentences(minimum, say("No candidate split of the root has that much."))
    some = say(
        "That rules out {ruled_out:,} of the root's {tried:,} candidate splits.",
        ruled_out=report.ruled_out,
        tried=report.tried,
    )
    return sentences(minimum, some)


def _root_cover(study: Study, growth: Growth) -> Message:
    rows, worked = residuals_of(growth, 0, study.axes[0]), cover_formula(growth.run)
    if len(rows.cover) <= MOST_WRITTEN_OUT:
        worked = formula("{rule} = {terms}", rule=worked, terms=added(map(rounded, rows.cover)))
    total = rounded(growth.tree.nodes["cover"][0])
    return say(
        "The root's cover: {sum}", sum=formula("{worked} = {total}", worked=worked, total=total)
    )


STEPS_WITH_OWN_LAYOUT = {"cover": _cover_step, "predict": _new_row_step}


def _view(study: Study) -> list[Block]:
    growth, name = shown_growth(study), study.settings[WALK]
    if name in STEPS_WITH_OWN_LAYOUT:
        return STEPS_WITH_OWN_LAYOUT[name](study, growth)
    rows = residuals_of(growth, 0, study.axes[0])
    step, model, tree = STEPS[name](growth, rows), growth.run.model, growth.tree
    lead = Words(step.lead, "lead")
    if stage := STAGES.get(name):
        node = shown_node(study, tree) if tree.is_deep else None
        return [
            lead,
            tree_chart(study.data, growth.label, tree, node, stage=stage),
            Words(step.more),
            navigation_hint(tree),
            step.table,
            Folded(HOW_TO_READ, [Words(diagram_key(model, stage))]),
        ]
    drawn = step.after or rows
    figures = [
        residuals_figure(study.data, growth.label, drawn, bars=step.bars, earlier_p=step.earlier_p),
        *gain_figures(step.curves),
    ]
    if name == "next":
        figures.append(rounds_figure(shown_costs(study, growth.run)))
    return [
        lead,
        Charts(figures, narrowest=THREE_ABREAST),
        Words(step.more),
        step.table,
        *step.further,
        sample_note(rows),
    ]


def _back_and_next(study: Study) -> Iterator[Button]:
    """Buttons that go through each round's steps, and after the last round to the new row."""
    *steps, last = WALK.options
    rounds, name = trees_of(study).ensemble.rounds, study.settings[WALK]
    way = [*product(range(1, rounds + 1), steps), (rounds, last)]
    here = way.index((rounds if name == last else shown_round(study) + 1, name))
    for label, target in ((say("← Back"), here - 1), (say("Next →"), here + 1)):
        beyond = not 0 <= target < len(way)
        changes: Changes = dict(zip((ROUND, WALK), way[here if beyond else target], strict=True))
        yield Button(label, changes, say("Moves by one step of the calculation."), disabled=beyond)


def _controls(study: Study) -> Iterator[Control]:
    settings = study.settings
    yield from _back_and_next(study)
    if settings[WALK] == "predict" and (sliding := _slider_feature(study)):
        feature, at = sliding
        yield value_slider(study.data.features[feature], at)
    yield from round_and_class_controls(study)
    if settings[WALK] in STAGES and (tree := shown_growth(study).tree).is_deep:
        yield node_menu(study, tree)
    yield usual(settings, WALK)
    yield from row_editing_fold(study)


def _example_button(study: Study) -> Iterator[Control]:
    reset = (*MAIN_BOOSTING, *MORE_BOOSTING, S.BALANCE, WALK, ROUND)
    yield Button(
        say("Start over") if study.settings[S.DATA] == "dosage" else say("Dosage example"),
        {S.DATA: "dosage", **{each: each.on_samples.get("dosage", each.default) for each in reset}},
        say("Four rows, small enough to check by hand."),
    )


WALK_TAB = Tab(
    label=say("Step by step"),
    view=_view,
    controls=_controls,
    actions=_example_button,
    settings=(*TREE_SETTINGS, WALK, NODE, S.AT),
    ignores=(S.THRESHOLD,),
)
