"""The tab “The trees”, for a trained model: the file's numbers, and where the rows go."""

from collections.abc import Iterator

from logitlab.features.boosting.settings import NODE, SPLIT_FEATURE
from logitlab.features.boosting.tree.diagram_view import (
    HOW_TO_READ,
    NODE_HINT,
    NODE_KEY,
    TREE_SETTINGS,
    levels_fold,
    navigation_hint,
    node_controls,
    round_and_class_controls,
    shown_node,
    shown_round,
    shown_tree,
    tree_chart,
)
from logitlab.features.boosting.tree.growth import CountedTree, Growth
from logitlab.features.boosting.tree.named_tree import NamedTree
from logitlab.features.boosting.tree.rules_view import rounded, split_words
from logitlab.features.boosting.tree.tree_tab import (
    axes_fold,
    class_mix,
    explained_tree,
    explained_tree_controls,
    node_panel,
)
from logitlab.features.trained.replay import replayed_run
from logitlab.features.trained.replay_view import replay_summary
from logitlab.features.trained.trained_trees import trained_of
from logitlab.kit import settings as S
from logitlab.kit.blocks import Beside, Block, Folded, Words
from logitlab.kit.controls import Control
from logitlab.kit.page import Tab
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.text import counts
from logitlab.text.lists import listed
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import exact, percent
from logitlab.text.table import Cell, TextTable

MOST_LISTED = 255
FROM_THE_FILE = say(
    "Covers, gains and leaves come from the model's file. Its leaves already include η."
)


def _replayed_growth(study: AnyStudy) -> Growth | None:
    """The shown tree's growth, if the data is the model's training rows and reproduces it."""
    model, data = trained_of(study), study.data
    run = replayed_run(model.contents, model, data) if isinstance(data, Dataset) else None
    return Growth(run, shown_round(study), study.shown_class) if run else None


def _view(study: AnyStudy) -> list[Block]:
    if growth := _replayed_growth(study):
        lead, picture, *rest = explained_tree(study, growth)
        return [lead, picture, *_about(study, growth.tree), *rest]
    data, tree = study.data, shown_tree(study)
    node = shown_node(study, tree)
    diagram = tree_chart(data, study.shown_class, tree, node)
    beside = node_panel(
        study, trained_of(study), tree, node, sentences(*_summary(data, tree, node))
    )
    return [
        Words(_lead(data, tree, node), "lead"),
        *([Beside([[diagram], beside], (5, 2))] if data.has_rows else [diagram, *beside]),
        *_about(study, tree),
        navigation_hint(tree, NODE_HINT),
        Folded(HOW_TO_READ, [Words(sentences(NODE_KEY, FROM_THE_FILE))]),
        *levels_fold(tree, tree.in_order()),
        Folded(say("Every node of this tree"), list(_nodes(tree))),
    ]


def _about(study: AnyStudy, tree: NamedTree) -> list[Block]:
    return [Words(_every_level(tree, shown_node(study, tree))), Words(replay_summary(study))]


def _every_level(tree: NamedTree, node: int) -> Message:
    """The sentence that lists all the levels of a split, whose box names only the first few."""
    rule = tree.rules.get(node)
    if rule is None or len(rule.levels) < 2:
        return NOTHING
    levels, yes = rule.level_names, set(rule.levels)
    return say(
        "Node {node} answers yes for {yes}, and no for {no}.",
        node=node,
        yes=listed((levels[each] for each in rule.levels), MOST_LISTED),
        no=listed((name for k, name in enumerate(levels) if k not in yes), MOST_LISTED)
        if len(yes) < len(levels)
        else say("any other category"),
    )


def _lead(data: Observations, tree: NamedTree, node: int) -> Message:
    if node in tree.rules:
        return say(
            "Node {node} splits on “{rule}”, which gained {gain} in training.",
            node=node,
            rule=split_words(tree, node),
            gain=rounded(tree.nodes["gain"][node]),
        )
    added = rounded(tree.added(node))
    if len(data.classes) > 2:
        return say("Leaf {node} adds {added} to its class's logit.", node=node, added=added)
    return say("Leaf {node} adds {added} to the log-odds.", node=node, added=added)


def _summary(data: Observations, tree: NamedTree, node: int) -> Iterator[Message]:
    yield say(
        "In training its cover was {cover}, {share} of the root's.",
        cover=rounded(tree.nodes["cover"][node]),
        share=percent(tree.cover_share(node, 0)),
    )
    if not isinstance(tree, CountedTree):
        return
    rows = counts.rows(tree.cases(node))
    if isinstance(data, Dataset) and tree.cases(node):
        mix = class_mix(data, tree.class_counts[node])
        yield say("In this data it is reached by {rows}: {mix}.", rows=rows, mix=mix)
    else:
        yield say("In this data it is reached by {rows}.", rows=rows)


def _nodes(tree: NamedTree) -> Iterator[Block]:
    header = [say("Node"), say("Split"), say("Cover"), say("Gain"), say("Leaf, with η")]
    lines: list[list[Cell]] = []
    for node in range(min(len(tree.nodes), MOST_LISTED)):
        cover, gain = (exact(tree.nodes[name][node]) for name in ("cover", "gain"))
        if node in tree.rules:
            lines.append([node, split_words(tree, node), cover, gain, ""])
        else:
            lines.append([node, "", cover, "", exact(tree.added(node))])
    if isinstance(tree, CountedTree):
        header.append(say("Rows of this data"))
        lines = [[*cells, tree.cases(node)] for node, cells in enumerate(lines)]
    yield TextTable(header, lines)
    yield Words(say("Nodes are numbered level by level, so a dump's numbers can differ."), "small")
    if len(tree.nodes) > MOST_LISTED:
        cut = say(
            "These are the first {most} of {nodes:,} nodes.",
            most=MOST_LISTED,
            nodes=len(tree.nodes),
        )
        yield Words(cut, "small")


def _controls(study: AnyStudy) -> Iterator[Control]:
    if growth := _replayed_growth(study):
        yield from explained_tree_controls(study, growth)
        return
    yield from round_and_class_controls(study)
    yield from node_controls(study, shown_tree(study))
    if study.data.has_rows:
        yield from axes_fold(study)


TREE_TAB = Tab(
    label=say("The trees"),
    view=_view,
    needs="model",
    controls=_controls,
    settings=(*TREE_SETTINGS, NODE, SPLIT_FEATURE),
    ignores=(S.THRESHOLD,),
    place_in_report=2,
)
