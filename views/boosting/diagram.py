"""What the boxes of a tree's diagram say. A tree that was grown here has more to tell."""

from collections.abc import Iterator, Sequence
from typing import Literal

from analysis.boosting.growth import GrownTree
from analysis.boosting.model import BoostedModel
from analysis.boosting.tree import NamedTree
from analysis.opened.rows import VisitedTree
from figures.boosting.tree import MOST_CLASSES
from figures.boosting.tree_layout import Box, Fact
from figures.boosting.tree_overview import Speck
from text import counts
from text.message import NOTHING, Message, say, sentences
from views.boosting.pruning import PRUNING_OUTCOMES
from views.boosting.rules import answer_words, node_label, rounded, split_words

Stage = Literal["grown", "pruned", "finished"]


def boxes_of(
    tree: NamedTree, top: int = 0, *, along: int | None = None, stage: Stage = "finished"
) -> list[Box]:
    drawn = tree.drawn(top, along)
    return [_box(tree, node, drawn, stage) for node in drawn]


def specks_of(tree: NamedTree, stage: Stage) -> list[Speck]:
    return [
        Speck(
            node=node,
            name=node_label(tree, node),
            children=tree.answers(node),
            depth=int(tree.nodes["depth"][node]),
            lean=_lean(tree, node, stage),
            ghost=_is_ghost(tree, node, stage),
        )
        for node in tree.in_order()
    ]


def diagram_key(model: BoostedModel, stage: Stage = "finished") -> Message:
    bars = say(
        "A node's top bar is the class mix of the rows it grew on. The grey bar and the edge's"
        " thickness are its share of the top node's cover; the violet bar is its gain, against"
        " the largest shown."
    )
    if stage != "finished":
        return bars
    if model.several_classes:
        leaves = say(
            "A leaf has this class's colour if it favours the class and is grey if it counts"
            " against it. Dotted nodes were pruned."
        )
    else:
        leaves = say(
            "A leaf has the colour of the class that it favours, and dotted nodes were pruned."
        )
    return sentences(bars, leaves)


def _box(tree: NamedTree, node: int, drawn: Sequence[int], stage: Stage) -> Box:
    children = tuple(child for child in tree.answers(node) if child in drawn)
    is_split, cover = node in tree.rules, _cover(tree, node, drawn[0])
    facts, headline = [cover], cover
    if isinstance(tree, GrownTree):
        facts.append(Fact(text=say("similarity {value}", value=rounded(tree.similarity(node)))))
    if isinstance(tree, VisitedTree):
        text = say("{count:,} of these rows", count=tree.cases(node))
        facts.append(Fact(text=text, short=counts.rows(tree.cases(node))))
    if is_split:
        facts.append(headline := _gain(tree, node, drawn))
    if is_split and stage != "grown" and isinstance(tree, GrownTree):
        facts += _pruning(tree, node)
    if stage == "finished" and tree.is_leaf(node):
        headline, *more = _outputs(tree, node)
        facts += [headline, *more]
    if is_split and not children:
        facts.append(headline := _fold(tree, node))
    return Box(
        node=node,
        title=split_words(tree, node) if is_split else say("Leaf {node}", node=node),
        facts=tuple(facts),
        headline=headline,
        children=children,
        edge=answer_words(tree, node),
        cover_share=cover.share,
        mix=tree.class_mix(node, MOST_CLASSES) if isinstance(tree, GrownTree) else (),
        lean=_lean(tree, node, stage),
        ghost=_is_ghost(tree, node, stage),
    )


def _lean(tree: NamedTree, node: int, stage: Stage) -> float:
    return float(tree.nodes["output"][node]) if stage == "finished" and tree.is_leaf(node) else 0.0


def _is_ghost(tree: NamedTree, node: int, stage: Stage) -> bool:
    return stage != "grown" and not tree.tree.survives(node)


def _cover(tree: NamedTree, node: int, top: int) -> Fact:
    cover = rounded(tree.nodes["cover"][node], 3)
    text = short = say("cover {cover}", cover=cover)
    if isinstance(tree, GrownTree):
        text = say("{rows}, cover {cover}", rows=counts.rows(tree.cases(node)), cover=cover)
    share = tree.cover_share(node, top)
    return Fact(text=text, short=short, meter="cover", share=share, figure=cover)


def _gain(tree: NamedTree, node: int, drawn: Sequence[int]) -> Fact:
    text = say("gain {value}", value=rounded(tree.nodes["gain"][node]))
    return Fact(text=text, short=text, meter="gain", share=tree.gain_share(node, drawn))


def _pruning(tree: GrownTree, node: int) -> Iterator[Fact]:
    outcome = tree.pruning(node)
    if outcome != "kept":
        yield Fact(text=say("gain − γ = {value}", value=rounded(tree.gain_over_gamma(node))))
        text = say("pruned: now a leaf") if tree.is_leaf(node) else PRUNING_OUTCOMES[outcome]
        yield Fact(text=text, short=PRUNING_OUTCOMES[outcome] if outcome == "pruned" else NOTHING)


def _outputs(tree: NamedTree, node: int) -> list[Fact]:
    added = say("η × output {value}", value=rounded(tree.added(node)))
    if not isinstance(tree, GrownTree) or tree.replayed:  # it is what an opened model's file has
        return [Fact(text=added, short=say("adds {value}", value=rounded(tree.added(node), 3)))]
    text, short = (
        say("output {value}", value=rounded(tree.nodes["output"][node], digits))
        for digits in (4, 3)
    )
    return [Fact(text=text, short=short), Fact(text=added)]


def _fold(tree: NamedTree, node: int) -> Fact:
    count = len(tree.in_order(node)) - 1
    return Fact(
        text=say("▾ {count} more nodes", count=count), short=say("▾ {count} more", count=count)
    )
