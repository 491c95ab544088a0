"""The tab “The trees”: one tree's diagram, and one of its nodes explained."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from core.arrays import Ints
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.settings import NODE, SPLIT_FEATURE
from logitlab.features.boosting.training import TrainingRun
from logitlab.features.boosting.training_view import pruning_total
from logitlab.features.boosting.tree.diagram_view import (
    HOW_TO_READ,
    NODE_HINT,
    TREE_SETTINGS,
    diagram_key,
    levels_fold,
    navigation_hint,
    node_controls,
    round_and_class_controls,
    shown_growth,
    shown_node,
    tree_chart,
)
from logitlab.features.boosting.tree.growth import GrownTree, Growth, residuals_of
from logitlab.features.boosting.tree.named_tree import NamedTree, Region, region_of
from logitlab.features.boosting.tree.node_figure import (
    as_thumbnail,
    gain_figures,
    region_traces,
    residuals_figure,
)
from logitlab.features.boosting.tree.node_view import (
    candidates_table,
    node_arithmetic,
    residuals_table,
    sample_note,
)
from logitlab.features.boosting.tree.reasons_view import (
    HISTOGRAM_PRUNING,
    pruning_table,
    pruning_words,
    reasons,
)
from logitlab.features.boosting.tree.rules_view import rounded, route_to
from logitlab.features.boosting.tree.split_report import split_report
from logitlab.features.surface.controls_view import axis_menus, row_editing_fold
from logitlab.features.surface.surface_view import model_surface, surface_caption
from logitlab.kit.blocks import THREE_ABREAST, Beside, Block, Charts, Folded, Words
from logitlab.kit.controls import Control, Fold, Menu, bind
from logitlab.kit.page import Tab
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.dataset import Observations
from logitlab.text import counts
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.table import TextTable

CURVES_SHOWN = 3
CHECKING_DIGITS = 7  # as many as XGBoost's single precision has
RECOMPUTED_NOTE = say(
    "Covers, gains and η × output come from the model's file. All other values are recomputed from"
    " this data."
)


def class_mix(data: Observations, cases: Ints) -> Message:
    mix = [
        say("{count:,} {label}", count=count, label=quoted(title, 24))
        for title, count in zip(data.titles, cases.tolist(), strict=True)
        if count
    ]
    if len(mix) > 4:
        mix[3:] = [say("rows of {count} more classes", count=len(mix) - 3)]
    return joined(mix)


def _node_summary(data: Observations, tree: GrownTree, node: int) -> Message:
    """The node's rows, cover, similarity and output, which a crowded diagram leaves out."""
    facts = tree.nodes[node]
    rows = say(
        "{rows}: {mix}. Cover {cover}, similarity {similarity}.",
        rows=counts.rows(tree.cases(node)),
        mix=class_mix(data, tree.class_counts[node]),
        cover=rounded(facts["cover"]),
        similarity=rounded(tree.similarity(node)),
    )
    if not tree.is_leaf(node):
        return rows
    output = say(
        "Output {output}, and η × output {added}.",
        output=rounded(facts["output"]),
        added=rounded(tree.added(node)),
    )
    return sentences(rows, output)


def _region_words(region: Region) -> Message:
    if region.is_empty:
        return say(
            "This node's rows cannot be drawn: on an axis, they are missing or in a rare category."
        )
    if not region.elsewhere:
        return say("The outline marks this node's region.") if region.on_axes else NOTHING
    others = listed(region.elsewhere, 3)
    if not region.reached.any():
        return say(
            "None of the points drawn reaches this node, whose rules use {others}.", others=others
        )
    return say(
        "The ringed points reach this node. It depends on {others}, which the axes do not show.",
        others=others,
    )


def explained_tree(study: AnyStudy, growth: Growth) -> list[Block]:
    tree, node = growth.tree, shown_node(study, growth.tree)
    calculation = list(_node_calculation(study, growth, node))  # raises if the tree has no rows
    headline, *remarks = reasons(tree, node, split_report(growth, node))
    single = say("This tree is a single leaf.") if tree.is_leaf(0) and not node else NOTHING
    diagram = tree_chart(study.data, growth.label, tree, node)
    summary = _node_summary(study.data, tree, node)
    panel = node_panel(study, growth.run.model, tree, node, summary, sentences(*remarks))
    blocks: list[Block] = [
        Words(sentences(single, headline), "lead"),
        Beside([[diagram], panel], (5, 2)),
        *_under_the_diagram(study, growth),
        *calculation,
    ]
    if tree.rules and tree.params.gamma:
        blocks.append(Folded(say("Every split's pruning test"), [pruning_table(tree)]))
    return blocks


def node_panel(
    study: AnyStudy, model: BoostedModel, tree: NamedTree, node: int, *summary: Message
) -> list[Block]:
    """What stands beside the diagram: the node's route and summary, and with rows its region."""
    heading = say("Node {node}: {route}", node=node, route=route_to(tree, node))
    words = [Words(heading, "heading"), *map(Words, summary)]
    if not study.data.has_rows:
        return [*words]
    region = region_of(tree, node, study.plane, study.data.values)
    surface = model_surface(study, model, "", *region_traces(study.plane, region))
    return [Charts([as_thumbnail(surface, study.plane)]), *words, Words(_region_words(region))]


def _under_the_diagram(study: AnyStudy, growth: Growth) -> Iterator[Block]:
    run, tree = growth.run, growth.tree
    if tree.params.gamma:
        search = HISTOGRAM_PRUNING if run.fit.method == "hist" else NOTHING
        yield Words(sentences(pruning_words(tree), pruning_total(run), search))
    yield navigation_hint(tree, NODE_HINT)
    key = diagram_key(run.model, "grown" if tree.replayed else "finished")
    yield Folded(HOW_TO_READ, [Words(key), Words(surface_caption(study.plane))])


def _node_calculation(study: AnyStudy, growth: Growth, node: int) -> Iterator[Block]:
    tree, report = growth.tree, split_report(growth, node)
    rows = residuals_of(growth, node, study.axes[0])
    yield Words(say("The calculation for node {node}", node=node), "heading")
    wanted = study.settings[SPLIT_FEATURE]
    asked_for = (curve for curve in report.curves[CURVES_SHOWN:] if curve.feature.name == wanted)
    curves = [*report.curves[:CURVES_SHOWN], *asked_for]
    figures = [residuals_figure(study.data, growth.label, rows), *gain_figures(curves)]
    yield Charts(figures, narrowest=THREE_ABREAST)
    if report.tried:
        yield candidates_table(report)
    charted = (rule for curve in curves if isinstance(curve.x, list) for rule in curve.x)
    tried = [*(each.rule for each in report.listed), *charted]
    yield from levels_fold(tree, tree.in_order(), tried)
    yield (arithmetic := node_arithmetic(growth, node, rows))
    in_full = [[line[0], line[3]] for line in arithmetic.rows]
    details: list[Block] = [
        Words(_replay_note(growth.run)),
        TextTable([say("Quantity"), say("Value")], in_full, CHECKING_DIGITS),
        replace(residuals_table(rows), digits=CHECKING_DIGITS),
        sample_note(rows),
    ]
    yield Folded(say("This node's residuals, and its values with more digits"), details)


def _replay_note(run: TrainingRun) -> Message:
    """For a trained model, the sentences on what was recomputed and which splits were tried."""
    if not run.replayed:
        return NOTHING
    if run.uses_default_bins:
        tried = say(
            "The candidate splits are the edges of XGBoost's default bins, which fit all of the"
            " model's thresholds."
        )
    else:
        tried = say(
            "The candidate splits lie between all neighbouring values; XGBoost may have tried"
            " fewer."
        )
    return sentences(RECOMPUTED_NOTE, tried)


def explained_tree_controls(study: AnyStudy, growth: Growth) -> Iterator[Control]:
    yield from round_and_class_controls(study)
    node = shown_node(study, growth.tree)
    yield from node_controls(study, growth.tree)
    if others := [curve.feature.name for curve in split_report(growth, node).curves[CURVES_SHOWN:]]:
        wanted = study.settings[SPLIT_FEATURE]
        bound = bind(SPLIT_FEATURE, wanted if wanted in others else None)
        yield Menu(bound, others, placeholder=say("a predictor"))
    yield from axes_fold(study)
    yield from row_editing_fold(study)


def axes_fold(study: AnyStudy) -> Iterator[Control]:
    if len(study.whole.features) > 2:
        yield Fold(
            key="axes",
            label=say("Axes"),
            help=say("The two predictors on the decision surface's axes."),
            content=partial(axis_menus, study),
        )


TREE_TAB = Tab[Study](
    label=say("The trees"),
    view=lambda study: explained_tree(study, shown_growth(study)),
    controls=lambda study: explained_tree_controls(study, shown_growth(study)),
    settings=(*TREE_SETTINGS, NODE, SPLIT_FEATURE),
    place_in_report=2,
)
