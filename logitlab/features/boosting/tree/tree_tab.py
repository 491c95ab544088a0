"""The tab “The trees”: one tree's diagram, and one of its nodes explained."""

from collections.abc import Iterator
from functools import partial

from core.arrays import Ints
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.settings import NODE, SPLIT_FEATURE
from logitlab.features.boosting.training import TrainingRun
from logitlab.features.boosting.training_view import pruning_total
from logitlab.features.boosting.tree.diagram_view import (
    TREE_SETTINGS,
    diagram_key,
    levels_fold,
    navigation_hints,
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
from logitlab.features.boosting.tree.rules_view import level_tick, rounded, route_to
from logitlab.features.boosting.tree.split_report import SplitReport, split_report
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

CURVES_SHOWN = 3
RECOMPUTED_NOTE = say(
    "Covers, gains and η × output are the file's own. Rows, residuals, similarities, outputs and"
    " losing candidates are recomputed from these rows."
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
        return say("Nothing is lit: its rows have a blank or a rare level on an axis.")
    if region.elsewhere and not region.reached.any():
        return say(
            "Outlined: where its rules about the axes, if any, hold. It also asks about {others},"
            " and none of the points drawn reaches it.",
            others=listed(region.elsewhere, 3),
        )
    if region.elsewhere and region.on_axes:
        return say(
            "Lit: where its rules about the axes hold. It also asks about {others}, so only the"
            " ringed points reach it.",
            others=listed(region.elsewhere, 3),
        )
    if region.elsewhere:
        return say(
            "Its rules ask only about {others}, not the axes. The ringed points reach it.",
            others=listed(region.elsewhere, 3),
        )
    if region.on_axes:
        return say("Lit: its region, on the whole model's surface.")
    return say("The root holds every row, so its region is the whole picture.")


def explained_tree(study: AnyStudy, growth: Growth) -> list[Block]:
    tree, node = growth.tree, shown_node(study, growth.tree)
    calculation = list(
        _node_calculation(study, growth, node)
    )  # first, since it refuses a tree without rows
    headline, *remarks = reasons(tree, node, split_report(growth, node))
    single = say("This tree is a single leaf.") if tree.is_leaf(0) and not node else NOTHING
    diagram = tree_chart(study.data, growth.label, tree, node)
    summary = _node_summary(study.data, tree, node)
    panel = node_panel(study, growth.run.model, tree, node, summary, sentences(*remarks))
    blocks: list[Block] = [
        Words(sentences(single, headline), "lead"),
        Beside([[diagram], panel], (5, 2)),
        *_under_the_diagram(growth, node),
        *calculation,
    ]
    if tree.rules and not tree.replayed:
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
    return [Charts([as_thumbnail(surface)]), *words, Words(_region_words(region), "small")]


def _under_the_diagram(growth: Growth, node: int) -> Iterator[Block]:
    run, tree = growth.run, growth.tree
    if tree.params.gamma:
        search = HISTOGRAM_PRUNING if run.fit.method == "hist" else NOTHING
        yield Words(sentences(pruning_words(tree), pruning_total(run), search))
    yield Words(say("Click a node to explain it."), "hint")
    yield from navigation_hints(tree, node)
    yield Words(
        sentences(diagram_key(run.model, "grown"), RECOMPUTED_NOTE)
        if tree.replayed
        else diagram_key(run.model),
        "small",
    )


def _node_calculation(study: AnyStudy, growth: Growth, node: int) -> Iterator[Block]:
    tree, report = growth.tree, split_report(growth, node)
    rows = residuals_of(growth, node, study.axes[0])
    yield Words(say("The working for node {node}", node=node), "heading")
    wanted = study.settings[SPLIT_FEATURE]
    asked_for = (curve for curve in report.curves[CURVES_SHOWN:] if curve.feature.name == wanted)
    curves = [*report.curves[:CURVES_SHOWN], *asked_for]
    gains = gain_figures(curves, partial(level_tick, tree.schema))
    yield Charts(
        [residuals_figure(study.data, growth.label, rows), *gains], narrowest=THREE_ABREAST
    )
    if report.tried:
        yield candidates_table(tree.schema, report)
        yield Words(_candidates_note(growth.run, report), "small")
    charted = (rule for curve in curves if isinstance(curve.x, list) for rule in curve.x)
    tried = [*(each.rule for each in report.listed), *charted]
    yield from levels_fold(tree, tree.in_order(), tried)
    yield node_arithmetic(growth, node, rows)
    yield Folded(say("This node's residuals"), [residuals_table(rows), sample_note(rows)])
    if caption := surface_caption(study.plane):
        yield Folded(say("About the surface"), [Words(caption, "small")])


def _candidates_note(run: TrainingRun, report: SplitReport) -> Message:
    candidates = counts.candidates(report.tried)
    if not run.replayed:
        return say(
            "{candidates} in all, of which minimum cover ruled out {ruled_out:,}.",
            candidates=candidates,
            ruled_out=report.ruled_out,
        )
    if run.uses_default_bins:
        return say(
            "The file keeps only the winner. These are {candidates}, recomputed at the edges of"
            " XGBoost's default bins, which fit all of the model's thresholds.",
            candidates=candidates,
        )
    return say(
        "The file keeps only the winner. These are {candidates}, recomputed between all"
        " neighbouring values; XGBoost may have tried fewer.",
        candidates=candidates,
    )


def explained_tree_controls(study: AnyStudy, growth: Growth) -> Iterator[Control]:
    yield from round_and_class_controls(study)
    node = shown_node(study, growth.tree)
    yield from node_controls(study, growth.tree)
    if others := [curve.feature.name for curve in split_report(growth, node).curves[CURVES_SHOWN:]]:
        wanted = study.settings[SPLIT_FEATURE]
        bound = bind(SPLIT_FEATURE, wanted if wanted in others else None)
        yield Menu(bound, others, placeholder=say("a feature"))
    yield from axes_fold(study)
    yield from row_editing_fold(study)


def axes_fold(study: AnyStudy) -> Iterator[Control]:
    if len(study.whole.features) > 2:
        yield Fold(
            key="axes",
            label=say("Axes"),
            help=say("The two features that the surface is drawn over."),
            content=partial(axis_menus, study),
        )


TREE_TAB = Tab[Study](
    label=say("The trees"),
    view=lambda study: explained_tree(study, shown_growth(study)),
    controls=lambda study: explained_tree_controls(study, shown_growth(study)),
    settings=(*TREE_SETTINGS, NODE, SPLIT_FEATURE),
    place_in_report=2,
)
