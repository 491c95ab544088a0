"""What the boxes of a tree's diagram say. A tree that was grown here has more to tell."""

from collections.abc import Iterator
from typing import Literal

from analysis.boosting.growth import GrownTree
from analysis.boosting.model import BoostedModel
from analysis.boosting.tree import NamedTree
from figures.boosting.tree_layout import Box
from text import counts
from text.message import Message, say
from text.numbers import number
from views.boosting.pruning import PRUNING_OUTCOMES
from views.boosting.rules import answer_words, split_words

Stage = Literal["grown", "pruned", "finished"]


def boxes_of(
    tree: NamedTree, top: int = 0, *, along: int | None = None, stage: Stage = "finished"
) -> list[Box]:
    drawn = tree.drawn(top, along)
    return [
        _box(tree, node, tuple(child for child in tree.answers(node) if child in drawn), stage)
        for node in drawn
    ]


def diagram_key(model: BoostedModel) -> Message:
    if model.several_classes:
        return say(
            "A thicker edge carries more cover. A leaf has this class's colour if it favours the"
            " class and is grey if it counts against it. Dotted nodes were pruned."
        )
    return say(
        "A thicker edge carries more cover. A leaf has the colour of the class that it favours,"
        " and dotted nodes were pruned."
    )


def _box(tree: NamedTree, node: int, children: tuple[int, ...], stage: Stage) -> Box:
    has_output, is_split = stage == "finished" and tree.is_leaf(node), node in tree.rules
    lines = list(_facts(tree, node))
    if is_split and stage != "grown" and isinstance(tree, GrownTree):
        lines += _pruning(tree, node)
    if has_output:
        lines += _outputs(tree, node)
    if is_split and not children:
        lines.append(say("▾ {count} more nodes", count=len(tree.in_order(node)) - 1))
    return Box(
        node=node,
        title=split_words(tree, node) if is_split else say("Leaf {node}", node=node),
        lines=tuple(lines),
        children=children,
        edge=answer_words(tree, node),
        cover_share=tree.cover_share(node),
        lean=float(tree.nodes["output"][node]) if has_output else 0.0,
        ghost=stage != "grown" and not tree.tree.survives(node),
    )


def _facts(tree: NamedTree, node: int) -> Iterator[Message]:
    facts = tree.nodes[node]
    cover = number(facts["cover"], 3)
    if isinstance(tree, GrownTree):
        yield say("{rows}, cover {cover}", rows=counts.rows(facts["rows"]), cover=cover)
        yield say("similarity {value}", value=_short(tree.similarity(node)))
    else:
        yield say("cover {cover}", cover=cover)
    if node in tree.rules:
        yield say("gain {value}", value=_short(facts["gain"]))


def _pruning(tree: GrownTree, node: int) -> Iterator[Message]:
    outcome = tree.pruning(node)
    if outcome != "kept":
        yield say("gain − γ = {value}", value=_short(tree.gain_over_gamma(node)))
        yield say("pruned: now a leaf") if tree.is_leaf(node) else PRUNING_OUTCOMES[outcome]


def _outputs(tree: NamedTree, node: int) -> Iterator[Message]:
    if isinstance(tree, GrownTree):
        yield say("output {value}", value=_short(tree.nodes["output"][node]))
    yield say("η × output {value}", value=_short(tree.added(node)))


def _short(value: float) -> str:
    return number(round(float(value), 9))
