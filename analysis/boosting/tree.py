"""One tree in the file's own terms: its rules, what each node says, and which part is drawn."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.boosting.model import BoostedModel, tree_rows
from analysis.cache import cached
from core.arrays import Array, Floats, Floats32
from core.boosting.fit import sampled
from core.boosting.objective import similarity
from core.boosting.params import BoostingParams
from core.boosting.tree import Tree
from data.dataset import Dataset
from data.schema import Schema
from text.counts import counted
from text.numbers import number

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
    schema: Schema,
    column: int,
    threshold: float,
    *,
    only_blanks: bool = False,
    missing_left: bool = False,
) -> Rule:
    term = schema.terms[column]
    name = schema.features[term.feature].name
    if only_blanks:
        return Rule(f"{name} is blank", missing_left, only_blanks=True)
    if term.group is not None:
        groups = schema.groupings[term.feature].names
        return Rule(f"{name} is {groups[term.group]}", yes_is_left=False)
    return Rule(f"{name} < {_written(threshold)}", yes_is_left=True)


def _written(threshold: float) -> str:
    shortest = np.format_float_positional(np.float32(threshold), 7, fractional=False, trim="-")
    return shortest if len(shortest) < 14 else f"{threshold:.7g}"


@dataclass(frozen=True)
class NamedTree:
    tree: Tree
    params: BoostingParams
    rules: dict[int, Rule]
    has_blanks: dict[int, bool]  # whether a split's feature is ever blank
    # A split of blanks from values still has a threshold, which rows it never saw can lie beyond.
    with_blanks: dict[int, str]  # the answer for the blanks' side, where some row does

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
        return bool(self.nodes["splits"][node]) and self.is_weak(self.nodes["gain"][node])

    def is_weak(self, gain: float) -> bool:
        """With the growers' room for rounding, since a gain equal to γ survives."""
        return bool(gain < self.params.gamma * (1 - 1e-12))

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
        if takes_blanks and self.rules[parent].only_blanks:
            return self.with_blanks.get(parent, "yes")
        if takes_blanks and self.has_blanks[parent]:
            return "yes, or blank" if self.answer(node) == "yes" else "no, or blank"
        return self.answer(node)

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
            f"{counted(int(facts['rows']), 'row')}, cover {number(facts['cover'], 3)}",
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


@cached
def named_tree(data: Dataset, model: BoostedModel, round_index: int, label: int) -> NamedTree:
    output, schema = model.output_of(label), model.schema
    tree = model.fit.tree(round_index, output)
    splits = np.flatnonzero(tree.nodes["left"]).tolist()
    blank_features = np.asarray(np.isnan(data.values).any(axis=0))
    has_blanks = {
        node: bool(blank_features[schema.terms[tree.nodes["feature"][node]].feature])
        for node in splits
    }
    only_blanks = set[int]()
    if any(has_blanks.values()):
        X = tree_rows(data, model.options).X
        sample, _ = sampled(model.fit.params, X.shape, round_index, output)
        only_blanks = _splitting_off_blanks(tree, X if sample is None else X[sample])
    rules = {
        node: rule_for(
            schema,
            split["feature"],
            split["threshold"],
            only_blanks=node in only_blanks,
            missing_left=bool(split["missing_left"]),
        )
        for node, split in zip(splits, tree.nodes[splits], strict=True)
    }
    named = NamedTree(tree, model.fit.params, rules, has_blanks, {})
    return true_of(named, schema, data.values) if only_blanks else named


def _splitting_off_blanks(tree: Tree, X: Floats32) -> set[int]:
    """Splits that have all of their node's blanks on one side, and all its values on the other."""
    return {
        node for node, rows in tree.rows_at_splits(X) if not _goes_with_blanks(tree, node, X[rows])
    }


def _goes_with_blanks(tree: Tree, node: int, X: Floats32) -> bool:
    """Whether any row that has a value takes the side that blanks take."""
    split = tree.nodes[node]
    present = ~np.isnan(X[:, split["feature"]])
    return bool((present & (tree.goes_left(node, X) == split["missing_left"])).any())


def true_of(named: NamedTree, schema: Schema, values: Floats) -> NamedTree:
    """With answers that also hold for these rows, which the tree may never have seen."""
    tree, X = named.tree, schema.transform(values)
    found = {
        node: _answer_with_blanks(schema, tree.nodes[node])
        for node, rows in tree.rows_at_splits(X)
        if named.rules[node].only_blanks and _goes_with_blanks(tree, node, X[rows])
    }
    return replace(named, with_blanks=named.with_blanks | found)


def _answer_with_blanks(schema: Schema, split: Array) -> str:
    term, threshold = schema.terms[int(split["feature"])], _written(float(split["threshold"]))
    if term.group is None:
        return f"yes, or < {threshold}" if split["missing_left"] else f"yes, or ≥ {threshold}"
    level = schema.groupings[term.feature].names[term.group]
    return f"yes, or not {level}" if split["missing_left"] else f"yes, or {level}"
