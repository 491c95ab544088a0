"""One tree in the file's own terms: its rules, what each node says, and which part is drawn."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from analysis.boosting import BoostedModel
from analysis.words import number
from core.arrays import Array
from core.boosting.objective import similarity
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree
from data.dataset import Dataset
from data.encoding import Encoding

LEVELS_SHOWN = 3
Stage = Literal["grown", "pruned", "finished"]


@dataclass(frozen=True)
class Rule:
    text: str
    yes_is_left: bool
    only_blanks: bool = False


@dataclass(frozen=True)
class Box:
    """A node as it is drawn."""

    node: int
    title: str
    lines: tuple[str, ...]
    children: tuple[int, ...]  # those drawn, "yes" first
    edge: str  # the answer that leads here
    cover_share: float
    lean: float  # a leaf's output; 0 for the others
    ghost: bool
    folded: bool


def rule_for(
    encoding: Encoding,
    column: int,
    threshold: float,
    *,
    only_blanks: bool = False,
    missing_left: bool = False,
) -> Rule:
    term = encoding.terms[column]
    name = encoding.features[term.feature].name
    if only_blanks:
        return Rule(f"{name} is blank", missing_left, only_blanks=True)
    if term.group is not None:
        groups = encoding.groupings[term.feature].names
        return Rule(f"{name} is {groups[term.group]}", yes_is_left=False)
    shortest = np.format_float_positional(np.float32(threshold), 7, fractional=False, trim="-")
    return Rule(
        f"{name} < {shortest if len(shortest) < 14 else f'{threshold:.7g}'}", yes_is_left=True
    )


@dataclass(frozen=True)
class NamedTree:
    tree: Tree
    params: BoostingParams
    rules: dict[int, Rule]
    has_blanks: dict[int, bool]  # whether a split's feature is ever blank

    @property
    def nodes(self) -> Array:
        return self.tree.nodes

    def similarity(self, node: int) -> float:
        return float(
            similarity(self.nodes["residual_sum"][node], self.nodes["cover"][node], self.params)
        )

    def answers(self, node: int) -> tuple[int, ...]:
        """The children, "yes" first."""
        children = self.tree.children(node)
        return children if not children or self.rules[node].yes_is_left else children[::-1]

    def in_order(self, node: int = 0) -> list[int]:
        return [node, *(each for child in self.answers(node) for each in self.in_order(child))]

    def is_leaf(self, node: int) -> bool:
        return self.tree.survives(node) and not self.nodes["splits"][node]

    def is_spared(self, node: int) -> bool:
        return bool(self.nodes["splits"][node] and self.nodes["gain"][node] < self.params.gamma)

    def is_pruned(self, node: int) -> bool:
        return node in self.rules and not self.nodes["splits"][node]

    def answer(self, node: int) -> str:
        parent = int(self.nodes["parent"][node])
        return "yes" if node == self.answers(parent)[0] else "no"

    def edge(self, node: int) -> str:
        if not node:
            return ""
        parent = int(self.nodes["parent"][node])
        takes_blanks = (node == self.nodes["left"][parent]) == self.nodes["missing_left"][parent]
        shown = takes_blanks and self.has_blanks[parent] and not self.rules[parent].only_blanks
        return self.answer(node) + (", or blank" if shown else "")

    def route(self, node: int) -> str:
        steps = [
            f"{self.rules[int(self.nodes['parent'][n])].text}? {self.edge(n)}"
            for n in self.tree.lineage(node)[1:]
        ]
        return " → ".join(steps) or "all rows"

    def label(self, node: int) -> str:
        what = self.rules[node].text if node in self.rules else "leaf"
        pruned = " (pruned)" if self.is_pruned(node) or not self.tree.survives(node) else ""
        return f"{node}: {what}{pruned}"

    def top_for(self, node: int) -> int:
        """The root of the subtree that shows this node, with its children if it has any."""
        lineage = self.tree.lineage(node)
        depth = len(lineage) - 1 if node in self.rules else max(0, len(lineage) - 2)
        return lineage[depth - depth % LEVELS_SHOWN]

    def boxes(
        self, top: int = 0, *, along: int | None = None, stage: Stage = "finished"
    ) -> list[Box]:
        """A few levels from `top`; or, where the tree is deeper than that, the way to `along`."""
        depths = self.nodes["depth"]
        if along is not None and depths.max() > LEVELS_SHOWN:
            opened = set(self.tree.lineage(along)[:-1])
        else:
            opened = {node for node in self.rules if depths[node] < depths[top] + LEVELS_SHOWN}
        order = [top]
        for node in order:
            order += self.answers(node) if node in opened else ()
        return [self._box(node, node in opened, stage) for node in order]

    def _box(self, node: int, opened: bool, stage: Stage) -> Box:
        def short(value: float) -> str:
            return number(round(float(value), 9))

        facts, judged = self.nodes[node], stage != "grown"
        lines = [
            (
                f"{facts['rows']:,} row{'s' * int(facts['rows'] != 1)}, cover"
                f" {number(facts['cover'], 3)}"
            ),
            f"similarity {short(self.similarity(node))}",
        ]
        title = self.rules[node].text if node in self.rules else f"Leaf {node}"
        if node in self.rules:
            lines.append(f"gain {short(facts['gain'])}")
        if judged and (self.is_pruned(node) or self.is_spared(node)):
            lines.append(f"gain − γ = {short(facts['gain'] - self.params.gamma)}")
            lines.append(
                "kept by a strong child"
                if self.is_spared(node)
                else "pruned: now a leaf"
                if self.is_leaf(node)
                else "pruned"
            )
        has_output = stage == "finished" and self.is_leaf(node)
        if has_output:
            lines += [
                f"output {short(facts['output'])}",
                f"η × output {short(self.params.learning_rate * facts['output'])}",
            ]
        folded = node in self.rules and not opened
        if folded:
            lines.append(f"▾ {len(self.in_order(node)) - 1} more nodes")
        return Box(
            node,
            title,
            tuple(lines),
            self.answers(node) if opened else (),
            self.edge(node),
            float(facts["cover"] / (self.nodes["cover"][0] or 1)),
            float(facts["output"]) if has_output else 0.0,
            judged and not self.tree.survives(node),
            folded,
        )


def named_tree(data: Dataset, model: BoostedModel, round_index: int, label: int) -> NamedTree:
    tree = model.fit.tree(round_index, model.output_of(label))
    rules, has_blanks = {}, {}
    extents: dict[int, tuple[Any, Any, bool]] = {}
    for node in np.flatnonzero(tree.nodes["left"]).tolist():
        split = tree.nodes[node]
        term = model.encoding.terms[split["feature"]]
        if term.feature not in extents:
            column = data.values[:, term.feature].astype(np.float32)
            extents[term.feature] = (
                np.nanmin(column),
                np.nanmax(column),
                bool(np.isnan(column).any()),
            )
        low, high, has_blanks[node] = extents[term.feature]
        low, high = (low, high) if term.group is None else (0, 1)
        only_blanks = not low < split["threshold"] <= high
        rules[node] = rule_for(
            model.encoding,
            split["feature"],
            split["threshold"],
            only_blanks=only_blanks,
            missing_left=bool(split["missing_left"]),
        )
    return NamedTree(tree, model.fit.params, rules, has_blanks)
