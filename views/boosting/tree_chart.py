"""A tree's diagram as a block, in which folded boxes open, and the controls that do the same."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import plotly.graph_objects as go

from analysis import settings as S
from analysis.boosting.tree import NamedTree, Rule
from analysis.settings.kinds import Changes
from analysis.study import Study
from data.dataset import Dataset
from figures.boosting.tree import mixed_classes, tree_figure
from figures.boosting.tree_drawing import Look
from figures.boosting.tree_overview import Overview
from figures.theme import leanings
from text.message import NOTHING, say, sentences
from views.blocks import Block, Charts, Click, Folded, Words
from views.boosting.diagram import Stage, boxes_of, specks_of
from views.boosting.rules import node_label, rest_of_levels, route_to
from views.controls import Button, Control, Menu, bind


def shown_node(study: Study, tree: NamedTree) -> int:
    node = study.settings[S.NODE]
    return node if node < len(tree.nodes) else 0


def open_node(click: Click) -> Changes:
    return {} if click.item is None else {S.NODE: click.item}


def node_menu(study: Study, tree: NamedTree) -> Menu:
    return Menu(bind(S.NODE, shown_node(study, tree)), tree.in_order(), partial(node_label, tree))


def node_controls(study: Study, tree: NamedTree) -> Iterator[Control]:
    node = shown_node(study, tree)
    yield node_menu(study, tree)
    yield Button(
        say("Parent"),
        {S.NODE: tree.parent(node)},
        say("Go to this node's parent."),
        disabled=not node,
    )


def _look(data: Dataset, label: int, tree: NamedTree) -> Look:
    falling, rising = leanings(data, label)
    return Look(
        classes=mixed_classes(data, label),
        falling=falling,
        rising=rising,
        strongest=tree.largest_output or 1.0,
    )


def way_figure(data: Dataset, label: int, tree: NamedTree, leaf: int) -> go.Figure:
    """The tree with the way to `leaf` lit. In a deep tree, all off that way is folded."""
    look = replace(_look(data, label, tree), lit=tree.tree.lineage(leaf))
    return tree_figure(boxes_of(tree, along=leaf), look)


def tree_chart(
    data: Dataset, label: int, tree: NamedTree, node: int | None, *, stage: Stage = "finished"
) -> Charts:
    """The part of the tree around `node`, or else its top."""
    look = replace(_look(data, label, tree), chosen=node)
    boxes = boxes_of(tree, tree.top_for(node or 0), stage=stage)
    if not tree.is_deep:
        return Charts([tree_figure(boxes, look)], None if node is None else open_node)
    overview = Overview(specks_of(tree, stage))

    def with_all_parts() -> list[go.Figure]:
        opens = {each: tree.top_for(each) for each in tree.in_order()}
        parts = {each: boxes_of(tree, each, stage=stage) for each in set(opens.values())}
        return [tree_figure(boxes, look, overview, parts, opens)]

    return Charts([tree_figure(boxes, look, overview)], open_node, offline=with_all_parts)


def moving_around(tree: NamedTree, node: int | None) -> list[Words]:
    """What has to be said under a deep tree's `tree_chart`."""
    if not tree.is_deep:
        return []
    top = tree.top_for(node or 0)
    where = say("This is the subtree under: {route}.", route=route_to(tree, top))
    folded = say("Click a folded box (▾) to open it.")
    strip = say("The strip at the bottom is the whole tree: click there to move.")
    # Only as a hint, since a report's reader can move on and leave the sentence behind.
    return [Words(where if top else NOTHING, "hint"), Words(sentences(folded, strip), "small")]


def levels_fold(tree: NamedTree, nodes: Iterable[int], tried: Iterable[Rule] = ()) -> list[Block]:
    """The levels that these nodes' rules, and the `tried` ones, leave unnamed."""
    rules = [*(tree.rules[node] for node in nodes if node in tree.rules), *tried]
    said = (rest_of_levels(tree.schema, rule) for rule in rules)
    items = [Words(each, "item") for each in dict.fromkeys(said) if each]
    return [Folded(say("The other levels of the shortened rules"), items)] if items else []
