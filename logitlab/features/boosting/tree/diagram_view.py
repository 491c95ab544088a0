"""A tree's diagram: choosing the tree and the node that it shows, and what its boxes say."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.settings import NODE, ROUND
from logitlab.features.boosting.training import run_of, trees_of
from logitlab.features.boosting.training_view import stop_reason_with_remarks
from logitlab.features.boosting.tree.diagram_figure import (
    MOST_CLASSES,
    DiagramStyle,
    Overview,
    tree_figure,
    whole_figure,
)
from logitlab.features.boosting.tree.diagram_layout import Box, Fact
from logitlab.features.boosting.tree.growth import CountedTree, GrownTree, Growth, counted_tree
from logitlab.features.boosting.tree.named_tree import NamedTree, Rule, Stage
from logitlab.features.boosting.tree.node_figure import THRESHOLD
from logitlab.features.boosting.tree.reasons_view import PRUNING_OUTCOMES
from logitlab.features.boosting.tree.rules_view import (
    answer_words,
    node_label,
    rest_of_levels,
    rounded,
    rule_words,
    split_words,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Folded, Words
from logitlab.kit.charts.figure import Figure, with_table
from logitlab.kit.controls import Button, Control, Menu, Slider, bind
from logitlab.kit.menus import class_menu
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.dataset import Observations
from logitlab.text import counts
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.table import Cell

TREE_SETTINGS = (ROUND, S.SHOWN_CLASS)
HOW_TO_READ = say("How to read the charts")
NODE_HINT = say("Click a node to explain it.")
NODE_HEADER = (
    say("Node"),
    say("Split"),
    say("Predictor"),
    THRESHOLD,
    say("If yes"),
    say("If no"),
    say("If missing"),
    say("Gain"),
    say("Cover"),
    say("Value"),
)
NODE_KEY = say(
    "The grey bar and the line's thickness show a node's cover, which is its weight of data. The"
    " violet bar shows its split's gain, which is how much it improves the fit."
)


def shown_round(study: AnyStudy) -> int:
    """The chosen round, counted from 0."""
    if not (rounds := trees_of(study).ensemble.rounds):
        why = stop_reason_with_remarks(run_of(study)) if isinstance(study, Study) else NOTHING
        raise DataError(sentences(say("No tree was kept."), why))
    return min(study.settings[ROUND], rounds) - 1


def shown_growth(study: Study) -> Growth:
    return Growth(run_of(study), shown_round(study), study.shown_class)


def shown_tree(study: AnyStudy) -> NamedTree:
    if isinstance(study, Study) and not study.trained:
        return shown_growth(study).tree
    return counted_tree(study.data, trees_of(study), shown_round(study), study.shown_class)


def round_and_class_controls(study: AnyStudy) -> Iterator[Control]:
    shown, rounds = shown_round(study) + 1, trees_of(study).ensemble.rounds
    if rounds > 1:
        yield Slider(bind(ROUND, shown), low=1, high=rounds, step=1)
    yield from class_menu(study)


def shown_node(study: AnyStudy, tree: NamedTree) -> int:
    node = study.settings[NODE]
    return node if node < len(tree.nodes) else 0


def select_node(click: Click) -> Changes:
    return {} if click.item is None else {NODE: click.item}


def node_menu(study: AnyStudy, tree: NamedTree) -> Menu:
    return Menu(bind(NODE, shown_node(study, tree)), tree.in_order(), partial(node_label, tree))


def node_controls(study: AnyStudy, tree: NamedTree) -> Iterator[Control]:
    node = shown_node(study, tree)
    yield node_menu(study, tree)
    yield Button(
        say("Parent"),
        {NODE: tree.parent(node)},
        say("Go to this node's parent."),
        disabled=not node,
    )


def boxes_of(
    tree: NamedTree, top: int = 0, *, along: int | None = None, stage: Stage = "finished"
) -> list[Box]:
    return _boxes(tree, tree.drawn(top, along), stage)


def _boxes(tree: NamedTree, nodes: Sequence[int], stage: Stage) -> list[Box]:
    drawn, largest_gain = set(nodes), tree.largest_gain(nodes)
    return [_box(tree, node, drawn, nodes[0], largest_gain, stage) for node in nodes]


def diagram_key(model: BoostedModel, stage: Stage = "finished") -> Message:
    bars = sentences(say("A node's top bar shows the classes of its training rows."), NODE_KEY)
    if stage != "finished":
        return bars
    if model.several_classes:
        leaves = say(
            "A leaf has this class's colour if it raises the class's probability, and is grey if"
            " it lowers it. Dotted nodes were pruned."
        )
    else:
        leaves = say(
            "A leaf has the colour of the class that it favours, and dotted nodes were pruned."
        )
    return sentences(bars, leaves)


def _box(
    tree: NamedTree, node: int, drawn: set[int], top: int, largest_gain: float, stage: Stage
) -> Box:
    children = tuple(child for child in tree.answers(node) if child in drawn)
    is_split, cover = node in tree.rules, _cover(tree, node, top)
    facts, headline = [cover], cover
    if isinstance(tree, GrownTree):
        facts.append(Fact(text=say("similarity {value}", value=rounded(tree.similarity(node)))))
    elif isinstance(tree, CountedTree):
        text = say("{count:,} of these rows", count=tree.cases(node))
        facts.append(Fact(text=text, short=counts.rows(tree.cases(node))))
    if is_split:
        facts.append(headline := _gain(tree.nodes["gain"][node], largest_gain))
    if is_split and stage != "grown" and isinstance(tree, GrownTree):
        facts += _pruning(tree, node)
    if stage == "finished" and tree.is_leaf(node):
        headline, *more = _outputs(tree, node)
        facts += [headline, *more]
    if is_split and not children:
        facts.append(headline := _hidden_nodes(tree, node))
    return Box(
        node=node,
        title=split_words(tree, node) if is_split else say("Leaf {node}", node=node),
        facts=tuple(facts),
        headline=headline,
        children=children,
        edge=answer_words(tree, node),
        cover_share=cover.share,
        mix=tree.class_mix(node, MOST_CLASSES) if isinstance(tree, GrownTree) else (),
        leaf_output=tree.output_at(node, stage),
        removed=tree.is_removed(node, stage),
    )


def _cover(tree: NamedTree, node: int, top: int) -> Fact:
    cover = rounded(tree.nodes["cover"][node], 3)
    text = short = say("cover {cover}", cover=cover)
    if isinstance(tree, GrownTree):
        text = say("{rows}, cover {cover}", rows=counts.rows(tree.cases(node)), cover=cover)
    share = tree.cover_share(node, top)
    return Fact(text=text, short=short, meter="cover", share=share, figure=cover)


def _gain(gain: float, largest: float) -> Fact:
    text = say("gain {value}", value=rounded(gain))
    return Fact(text=text, short=text, meter="gain", share=float(gain / (largest or 1)))


def _pruning(tree: GrownTree, node: int) -> Iterator[Fact]:
    outcome = tree.pruning(node)
    if outcome != "kept":
        yield Fact(text=say("gain − γ = {value}", value=rounded(tree.gain_over_gamma(node))))
        text = say("pruned: now a leaf") if tree.is_leaf(node) else PRUNING_OUTCOMES[outcome]
        yield Fact(text=text, short=PRUNING_OUTCOMES[outcome] if outcome == "pruned" else NOTHING)


def _outputs(tree: NamedTree, node: int) -> list[Fact]:
    added = say("η × output {value}", value=rounded(tree.added(node)))
    if not isinstance(tree, GrownTree) or tree.replayed:  # a trained model's file has no more
        return [Fact(text=added, short=say("adds {value}", value=rounded(tree.added(node), 3)))]
    text, short = (
        say("output {value}", value=rounded(tree.nodes["output"][node], digits))
        for digits in (4, 3)
    )
    return [Fact(text=text, short=short), Fact(text=added)]


def _hidden_nodes(tree: NamedTree, node: int) -> Fact:
    count = len(tree.in_order(node)) - 1
    return Fact(
        text=say("▾ {count} more nodes", count=count), short=say("▾ {count} more", count=count)
    )


def path_figure(data: Observations, label: int, tree: NamedTree, leaf: int) -> Figure:
    """The diagram with the path to `leaf` highlighted. A deep tree's other branches are folded."""
    style = DiagramStyle(data, label, tree, path=tree.tree.lineage(leaf))
    return _with_exports(tree_figure(boxes_of(tree, along=leaf), style), style)


def _with_exports(diagram: Figure, style: DiagramStyle) -> Figure:
    """The diagram, with the picture of the whole tree and the table of its nodes."""
    tree = style.tree

    def whole() -> Figure:
        return whole_figure(_boxes(tree, tree.breadth_first(0, tree.rules), style.stage), style)

    header = [*NODE_HEADER, *([say("Rows")] if isinstance(tree, CountedTree) else [])]
    diagram.whole = whole
    return with_table(diagram, header, partial(_node_rows, tree))


def _node_rows(tree: NamedTree) -> Iterator[list[Cell]]:
    """Each node's cells under `NODE_HEADER`, and its number of rows if that is known."""
    # A trained model's pipeline or dummies may fill a missing value before the trees see it.
    missing = tree.schema.transform(np.full((1, len(tree.schema.features)), np.nan))
    for node in sorted(tree.tree.surviving()):
        facts = tree.nodes[node]
        cases = [tree.cases(node)] if isinstance(tree, CountedTree) else []
        if tree.is_leaf(node):
            yield [node, say("leaf"), *[None] * 6, facts["cover"], tree.added(node), *cases]
            continue
        rule = tree.rules[node]
        threshold = rule.threshold if rule.kind == "below" else None
        split = rule_words(rule), rule.feature.name, threshold
        if_missing = tree.tree.children(node)[0 if tree.tree.goes_left(node, missing)[0] else 1]
        children = *tree.answers(node), if_missing
        yield [node, *split, *children, facts["gain"], facts["cover"], None, *cases]


def tree_chart(
    data: Observations, label: int, tree: NamedTree, node: int | None, *, stage: Stage = "finished"
) -> Charts:
    """The part of the tree around `node`, or else its top."""
    style = DiagramStyle(data, label, tree, stage=stage, chosen=node)
    boxes = boxes_of(tree, tree.top_for(node or 0), stage=stage)
    overview = Overview(tree) if tree.is_deep else None
    diagram = _with_exports(tree_figure(boxes, style, overview), style)
    if not tree.is_deep:
        return Charts([diagram], None if node is None else select_node)

    def with_all_parts() -> list[Figure]:
        opens = {each: tree.top_for(each) for each in tree.in_order()}
        parts = {each: boxes_of(tree, each, stage=stage) for each in set(opens.values())}
        return [_with_exports(tree_figure(boxes, style, overview, parts, opens), style)]

    return Charts([diagram], select_node, offline=with_all_parts)


def navigation_hint(tree: NamedTree, otherwise: Message = NOTHING) -> Words:
    """The hint on moving around a deep tree's `tree_chart`, which holds in a report too."""
    if not tree.is_deep:
        return Words(otherwise, "hint")
    hint = say(
        "This tree is shown in parts. Click a folded box (▾), or the overview under the tree, to"
        " see another."
    )
    return Words(hint, "small")


def levels_fold(tree: NamedTree, nodes: Iterable[int], tried: Iterable[Rule] = ()) -> list[Block]:
    """A fold with the levels left out of these nodes' shortened rules, and the `tried` ones."""
    rules = [*(tree.rules[node] for node in nodes if node in tree.rules), *tried]
    said = (rest_of_levels(rule) for rule in rules)
    items = [Words(each, "item") for each in dict.fromkeys(said) if each]
    return [Folded(say("Categories left out of the shortened rules"), items)] if items else []
