"""The tab “The trees”: one tree's diagram, and one of its nodes explained."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.growth import Growth
from analysis.boosting.node import residuals_of
from analysis.boosting.splits import split_report
from analysis.boosting.tree import NamedTree
from analysis.settings.kinds import Changes
from analysis.study import Study
from figures.boosting.node import gain_figures, residuals_figure
from figures.boosting.tree import tree_figure
from figures.theme import leanings
from text import counts
from text.message import NOTHING, say, sentences
from views.blocks import Block, Charts, Click, Folded, Words
from views.boosting.controls import ONE_TREE, round_and_class, shown_growth
from views.boosting.diagram import boxes_of, diagram_key
from views.boosting.node import candidates_table, node_arithmetic, residuals_table, sample_note
from views.boosting.pruning import HISTOGRAM_PRUNING, pruning_table, pruning_total, pruning_words
from views.boosting.rules import level_tick, node_label, route_to
from views.boosting.verdict import verdict
from views.controls import Button, Control, Menu, bind
from views.declaring import Tab

CURVES_SHOWN = 3


def _shown_node(study: Study, tree: NamedTree) -> int:
    node = study.settings[S.NODE]
    return node if node < len(tree.nodes) else 0


def open_node(click: Click) -> Changes:
    return {} if click.item is None else {S.NODE: click.item}


def _view(study: Study) -> list[Block]:
    growth = shown_growth(study)
    node = _shown_node(study, growth.tree)
    blocks = [*_diagram(study, growth, node), *_explanation(study, growth, node)]
    if growth.tree.rules:
        blocks.append(Folded(say("Every split's pruning test"), [pruning_table(growth.tree)]))
    return blocks


def _diagram(study: Study, growth: Growth, node: int) -> Iterator[Block]:
    run, tree = growth.run, growth.tree
    top = tree.top_for(node)
    picture = tree_figure(boxes_of(tree, top), *leanings(study.data, growth.label), chosen=node)
    yield Charts([picture], open_node)
    where = (
        say("This is the subtree under: {route}.", route=route_to(tree, top)) if top else NOTHING
    )
    yield Words(sentences(where, diagram_key(run.model)), "small")
    yield Words(
        say("Click a node to explain it, or to open a folded one. A wide tree scrolls sideways."),
        "hint",
    )
    if tree.params.gamma:
        search = HISTOGRAM_PRUNING if run.fit.method == "hist" else NOTHING
        yield Words(sentences(pruning_words(tree), pruning_total(run), search))


def _explanation(study: Study, growth: Growth, node: int) -> Iterator[Block]:
    tree, report = growth.tree, split_report(growth, node)
    rows = residuals_of(growth, node, study.axes[0])
    yield Words(say("Node {node}: {route}", node=node, route=route_to(tree, node)), "heading")
    single = say("This tree is a single leaf.") if tree.is_leaf(0) and not node else NOTHING
    yield Words(sentences(single, verdict(tree, node, report)), "lead")
    wanted = study.settings[S.SPLIT_FEATURE]
    asked_for = (curve for curve in report.curves[CURVES_SHOWN:] if curve.name == wanted)
    gains = gain_figures(
        [*report.curves[:CURVES_SHOWN], *asked_for], partial(level_tick, tree.schema)
    )
    yield Charts([residuals_figure(study.data, growth.label, rows), *gains], narrowest=300)
    if report.tried:
        yield candidates_table(tree.schema, report)
        tried = say(
            "{candidates} in all, of which minimum cover ruled out {ruled_out:,}.",
            candidates=counts.candidates(report.tried),
            ruled_out=report.ruled_out,
        )
        yield Words(tried, "small")
    yield node_arithmetic(growth, node, rows)
    yield Folded(say("This node's residuals"), [residuals_table(rows), sample_note(rows)])


def _controls(study: Study) -> Iterator[Control]:
    yield from round_and_class(study)
    growth = shown_growth(study)
    tree = growth.tree
    node = _shown_node(study, tree)
    yield Menu(bind(S.NODE, node), tree.in_order(), partial(node_label, tree))
    yield Button(
        say("Parent"),
        {S.NODE: tree.parent(node)},
        say("Go to this node's parent."),
        disabled=not node,
    )
    if others := [curve.name for curve in split_report(growth, node).curves[CURVES_SHOWN:]]:
        wanted = study.settings[S.SPLIT_FEATURE]
        yield Menu(bind(S.SPLIT_FEATURE, wanted if wanted in others else None), others)


TREE_TAB = Tab(
    label=say("The trees"),
    view=_view,
    controls=_controls,
    settings=(*ONE_TREE, S.NODE, S.SPLIT_FEATURE),
    ignores=(S.THRESHOLD,),
    place_in_report=2,
)
