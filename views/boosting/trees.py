"""The tab “The trees”: one tree's diagram, and one of its nodes explained."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.growth import Growth
from analysis.boosting.node import residuals_of
from analysis.boosting.region import region_of
from analysis.boosting.replayed_run import ReplayedRun
from analysis.boosting.splits import SplitReport, split_report
from analysis.boosting.training import TrainingRun
from analysis.study import Study
from figures.boosting.node import gain_figures, residuals_figure
from figures.boosting.region import region_traces, shrunk
from text import counts
from text.message import NOTHING, Message, say, sentences
from views.blocks import THREE_ABREAST, Beside, Block, Charts, Folded, Words
from views.boosting.controls import ONE_TREE, round_and_class, shown_growth
from views.boosting.diagram import diagram_key
from views.boosting.node import candidates_table, node_arithmetic, residuals_table, sample_note
from views.boosting.pruning import HISTOGRAM_PRUNING, pruning_table, pruning_total, pruning_words
from views.boosting.rules import level_tick, route_to
from views.boosting.summary import node_summary, region_words
from views.boosting.tree_chart import (
    levels_fold,
    moving_around,
    node_controls,
    shown_node,
    tree_chart,
)
from views.boosting.verdict import reasons
from views.common.controls import two_features
from views.common.editing import table_controls
from views.common.surface import caption_of, model_surface
from views.controls import Control, Fold, Menu, bind
from views.declaring import Tab

CURVES_SHOWN = 3
RECOMPUTED = say(
    "Covers, gains and η × output are the file's own. Rows, residuals, similarities, outputs and"
    " losing candidates are recomputed from these rows."
)


def explained_tree(study: Study, growth: Growth) -> list[Block]:
    tree, node = growth.tree, shown_node(study, growth.tree)
    working = list(_working(study, growth, node))  # first, since it refuses a tree without rows
    headline, *remarks = reasons(tree, node, split_report(growth, node))
    single = say("This tree is a single leaf.") if tree.is_leaf(0) and not node else NOTHING
    diagram = tree_chart(study.data, growth.label, tree, node)
    blocks: list[Block] = [
        Words(sentences(single, headline), "lead"),
        Beside([[diagram], _beside(study, growth, node, sentences(*remarks))], (5, 2)),
        *_under_the_diagram(growth, node),
        *working,
    ]
    if tree.rules and not tree.replayed:
        blocks.append(Folded(say("Every split's pruning test"), [pruning_table(tree)]))
    return blocks


def _beside(study: Study, growth: Growth, node: int, remarks: Message) -> list[Block]:
    tree = growth.tree
    region = region_of(tree, node, study.plane, study.data.values)
    surface = model_surface(study, growth.run.model, "", *region_traces(study.plane, region))
    return [
        Charts([shrunk(surface)]),
        Words(say("Node {node}: {route}", node=node, route=route_to(tree, node)), "heading"),
        Words(node_summary(study.data, tree, node)),
        Words(remarks),
        Words(region_words(region), "small"),
    ]


def _under_the_diagram(growth: Growth, node: int) -> Iterator[Block]:
    run, tree = growth.run, growth.tree
    if tree.params.gamma:
        search = HISTOGRAM_PRUNING if run.fit.method == "hist" else NOTHING
        yield Words(sentences(pruning_words(tree), pruning_total(run), search))
    yield Words(say("Click a node to explain it."), "hint")
    yield from moving_around(tree, node)
    yield Words(
        sentences(diagram_key(run.model, "grown"), RECOMPUTED)
        if tree.replayed
        else diagram_key(run.model),
        "small",
    )


def _working(study: Study, growth: Growth, node: int) -> Iterator[Block]:
    tree, report = growth.tree, split_report(growth, node)
    rows = residuals_of(growth, node, study.axes[0])
    yield Words(say("The working for node {node}", node=node), "heading")
    wanted = study.settings[S.SPLIT_FEATURE]
    asked_for = (curve for curve in report.curves[CURVES_SHOWN:] if curve.name == wanted)
    curves = [*report.curves[:CURVES_SHOWN], *asked_for]
    gains = gain_figures(curves, partial(level_tick, tree.schema))
    yield Charts(
        [residuals_figure(study.data, growth.label, rows), *gains], narrowest=THREE_ABREAST
    )
    if report.tried:
        yield candidates_table(tree.schema, report)
        yield Words(_tried(growth.run, report), "small")
    charted = (rule for curve in curves if isinstance(curve.x, list) for rule in curve.x)
    tried = [*(each.rule for each in report.listed), *charted]
    yield from levels_fold(tree, tree.in_order(), tried)
    yield node_arithmetic(growth, node, rows)
    yield Folded(say("This node's residuals"), [residuals_table(rows), sample_note(rows)])
    if caption := caption_of(study.plane):
        yield Folded(say("About the surface"), [Words(caption, "small")])


def _tried(run: TrainingRun, report: SplitReport) -> Message:
    candidates = counts.candidates(report.tried)
    if not isinstance(run, ReplayedRun):
        return say(
            "{candidates} in all, of which minimum cover ruled out {ruled_out:,}.",
            candidates=candidates,
            ruled_out=report.ruled_out,
        )
    if run.has_its_bins:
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


def explaining_controls(study: Study, growth: Growth) -> Iterator[Control]:
    yield from round_and_class(study)
    node = shown_node(study, growth.tree)
    yield from node_controls(study, growth.tree)
    if others := [curve.name for curve in split_report(growth, node).curves[CURVES_SHOWN:]]:
        wanted = study.settings[S.SPLIT_FEATURE]
        bound = bind(S.SPLIT_FEATURE, wanted if wanted in others else None)
        yield Menu(bound, others, placeholder=say("a feature"))
    yield from axes_fold(study)
    yield from table_controls(study)


def axes_fold(study: Study) -> Iterator[Control]:
    if len(study.whole.features) > 2:
        yield Fold(
            key="axes",
            label=say("Axes"),
            help=say("The two features that the surface is drawn over."),
            content=partial(two_features, study),
        )


TREE_TAB = Tab[Study](
    label=say("The trees"),
    view=lambda study: explained_tree(study, shown_growth(study)),
    controls=lambda study: explaining_controls(study, shown_growth(study)),
    settings=(*ONE_TREE, S.NODE, S.SPLIT_FEATURE),
    place_in_report=2,
)
