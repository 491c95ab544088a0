"""One tree in the data's own terms: its rules, the part that is drawn, and a node's region."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeVar

import numpy as np

from core.arrays import Array, Bools, Floats, Floats32, Ints
from core.boosting.tree import Tree
from logitlab.features.boosting.model import BoostedModel
from logitlab.kit.plane import Axis, Plane
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema

LEVELS_SHOWN = 3
Stage = Literal["grown", "pruned", "finished"]  # how far a tree has come
# With "yes or beyond", values that lie beyond a threshold go the way of the blanks.
Answer = Literal["yes", "no", "yes or blank", "no or blank", "yes or beyond"]


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A split's question, about a feature as the data has it."""

    column: int  # of the model
    source: int  # the place of the feature that the column is made from
    feature: Feature
    level_names: Sequence[str]  # of the groups of its levels, if it is a category
    kind: Literal["below", "levels", "blank", "equal"]
    threshold: float
    level: int | None  # the group that the column stands for, if it is an indicator
    yes_is_left: bool
    blanks_left: bool  # where the data's missing values go, which may be filled first
    # A number that the trees take for missing: all that answers yes if the kind is "equal", and
    # otherwise one that goes against the threshold.
    exception: float | None = None
    levels: tuple[int, ...] = ()  # the groups that answer yes, if the kind is "levels"


def rule_for(
    schema: Schema,
    column: int,
    threshold: float,
    *,
    only_blanks: bool,
    missing_left: bool,
    right_levels: Sequence[int] = (),
) -> Rule:
    term = schema.terms[column]

    def goes_left(values: Floats) -> Bools:
        x = (term.recoding.apply(values) if term.recoding else values).astype(np.float32)
        below = ~np.isin(x, right_levels) if right_levels else x < threshold
        return np.where(np.isnan(x), missing_left, below)

    level, grouping = term.group, schema.groupings.get(term.feature)
    blanks_left = bool(goes_left(np.array([np.nan]))[0]) if term.recoding else missing_left
    rule = partial(
        Rule,
        column=column,
        source=term.feature,
        feature=schema.features[term.feature],
        level_names=grouping.names if grouping else (),
        threshold=threshold,
        level=level,
        blanks_left=blanks_left,
    )
    if term.recoding and grouping:
        groups = np.arange(-1.0, len(grouping.names))  # −1 is an unseen one
        unseen_left, *lefts = goes_left(groups if term.is_code else 1.0 * (groups == level))
        levels = tuple(np.flatnonzero(np.array(lefts) != unseen_left).tolist())
        return rule(
            kind="levels" if levels else "blank", yes_is_left=not unseen_left, levels=levels
        )
    if term.is_code:
        return rule(kind="levels", yes_is_left=False, levels=tuple(right_levels))
    exception = term.recoding.as_missing if term.recoding else None
    if only_blanks or np.isinf(threshold):
        kind: Literal["blank", "equal"] = "blank" if exception is None else "equal"
        return rule(kind=kind, yes_is_left=missing_left, exception=exception)
    if level is not None:
        return rule(kind="levels", yes_is_left=False, levels=(level,))
    is_exception = exception is not None and (exception < threshold) != missing_left
    return rule(kind="below", yes_is_left=True, exception=exception if is_exception else None)


def rules_of(tree: Tree, schema: Schema, only_blanks: Collection[int] = ()) -> dict[int, Rule]:
    """The rule of every split, pruned or not. Those in `only_blanks` part blanks from values."""
    return {
        node: rule_for(
            schema,
            int(split["feature"]),
            float(split["threshold"]),
            only_blanks=node in only_blanks,
            missing_left=bool(split["missing_left"]),
            right_levels=tree.right_levels(node).tolist() if len(tree.level_keys) else (),
        )
        for node, split in enumerate(tree.nodes)
        if split["left"]
    }


@dataclass(frozen=True, kw_only=True)
class NamedTree:
    tree: Tree
    schema: Schema
    output_scale: float
    rules: dict[int, Rule]
    may_be_blank: frozenset[int]  # splits whose feature is not known to be always filled
    # A split of blanks from values still has a threshold, which rows it never saw can lie beyond.
    values_with_blanks: frozenset[int] = frozenset()

    @property
    def nodes(self) -> Array:
        return self.tree.nodes

    def parent(self, node: int) -> int:
        return int(self.nodes["parent"][node])

    def added(self, node: int) -> float:
        return float(self.output_scale * self.nodes["output"][node])

    def cover_share(self, node: int, top: int) -> float:
        return float(self.nodes["cover"][node] / (self.nodes["cover"][top] or 1))

    def largest_gain(self, among: Collection[int]) -> float:
        return max((float(self.nodes["gain"][n]) for n in among if n in self.rules), default=0.0)

    @property
    def is_deep(self) -> bool:
        """Whether the tree is too deep to be drawn whole."""
        return bool(self.nodes["depth"].max() > LEVELS_SHOWN)

    def leaf_of(self, values: Floats) -> int:
        return self.tree.leaf_of(self.schema.transform(values[None])[0])

    def answers(self, node: int) -> tuple[int, ...]:
        """The children, "yes" first."""
        children = self.tree.children(node)
        return children if not children or self.rules[node].yes_is_left else children[::-1]

    def in_order(self, node: int = 0) -> list[int]:
        return [node, *(each for child in self.answers(node) for each in self.in_order(child))]

    def is_leaf(self, node: int) -> bool:
        return self.tree.survives(node) and not self.nodes["splits"][node]

    def is_pruned(self, node: int) -> bool:
        return node in self.rules and not self.nodes["splits"][node]

    def is_removed(self, node: int, stage: Stage) -> bool:
        return stage != "grown" and not self.tree.survives(node)

    def output_at(self, node: int, stage: Stage) -> float:
        """A finished leaf's output, and otherwise 0."""
        has_output = stage == "finished" and self.is_leaf(node)
        return float(self.nodes["output"][node]) if has_output else 0.0

    def answer(self, node: int) -> Answer:
        """The answer to the parent's rule that leads to this node."""
        parent = self.parent(node)
        rule, is_left = self.rules[parent], node == self.nodes["left"][parent]
        takes_blanks = is_left == rule.blanks_left
        yes = is_left == rule.yes_is_left
        if takes_blanks and rule.kind == "blank":
            return "yes or beyond" if parent in self.values_with_blanks else "yes"
        if takes_blanks and parent in self.may_be_blank:
            return "yes or blank" if yes else "no or blank"
        return "yes" if yes else "no"

    def top_for(self, node: int) -> int:
        """The root of the subtree that shows this node, with its children if it has any."""
        lineage = self.tree.lineage(node)
        depth = len(lineage) - 1 if node in self.rules else max(0, len(lineage) - 2)
        return lineage[depth - depth % LEVELS_SHOWN]

    def drawn(self, top: int = 0, along: int | None = None) -> list[int]:
        """The nodes to draw: a few levels from `top`, or in a deep tree the path to `along`."""
        depths = self.nodes["depth"]
        if along is not None and self.is_deep:
            expanded = set(self.tree.lineage(along)[:-1])
        else:
            expanded = {node for node in self.rules if depths[node] < depths[top] + LEVELS_SHOWN}
        return self.breadth_first(top, expanded)

    def breadth_first(self, top: int, expanded: Collection[int]) -> list[int]:
        """`top`, and the children of the `expanded` nodes under it, level by level."""
        order = [top]
        for node in order:
            order += self.answers(node) if node in expanded else ()
        return order


AnyTree = TypeVar("AnyTree", bound=NamedTree)


def named_tree(model: BoostedModel, round_index: int, label: int) -> NamedTree:
    """One of the model's trees, with its rules as far as they are known without data."""
    tree = model.ensemble.tree(round_index, model.output_of(label))
    schema = model.schema
    rules = rules_of(tree, schema, _indicator_blank_splits(tree, schema))
    may_be_blank = frozenset(n for n, rule in rules.items() if schema.sees_blanks(rule.source))
    return NamedTree(
        tree=tree,
        schema=schema,
        output_scale=model.ensemble.output_scale,
        rules=rules,
        may_be_blank=may_be_blank,
    )


def _indicator_blank_splits(tree: Tree, schema: Schema) -> set[int]:
    """Splits of an indicator that send 0 and 1 the same way, and so can only part off blanks."""
    nodes = tree.nodes
    outside = (nodes["left"] > 0) & ((nodes["threshold"] <= 0) | (nodes["threshold"] > 1))
    return {
        node
        for node in np.flatnonzero(outside).tolist()
        if schema.terms[nodes["feature"][node]].group is not None
    }


def checked_on_rows(named: AnyTree, values: Floats) -> AnyTree:
    """The tree with its answers corrected to hold for these rows, which it may never have seen."""
    X = named.schema.transform(values)
    splits = {
        node
        for node, rows in named.tree.rows_at_splits(X)
        if named.rules[node].kind == "blank"
        and not named.schema.terms[named.rules[node].column].is_code
        and goes_with_blanks(named.tree, node, X, rows)
    }
    return replace(named, values_with_blanks=named.values_with_blanks | splits)


def goes_with_blanks(tree: Tree, node: int, X: Floats32, rows: Ints) -> bool:
    """Whether any row that has a value takes the side that blanks take."""
    split = tree.nodes[node]
    present = ~np.isnan(X[rows, split["feature"]])
    return bool((present & (tree.goes_left(node, X, rows) == split["missing_left"])).any())


@dataclass(frozen=True)
class AxisIntervals:
    """The intervals of one axis, and whether the node's rules hold in each."""

    edges: Floats
    holds: Bools


@dataclass(frozen=True, kw_only=True)
class Region:
    """Where the node's rules about the axes hold. It is exact if there are no other rules."""

    intervals: tuple[AxisIntervals, ...]
    on_axes: bool  # whether any rule is about an axis
    elsewhere: tuple[str, ...]  # the features of the other rules
    reached: Bools  # by each of the plane's points

    @property
    def is_empty(self) -> bool:
        return not all(each.holds.any() for each in self.intervals)


def region_of(tree: NamedTree, node: int, plane: Plane, values: Floats) -> Region:
    """The node's region of the plane. `values` are the rows that its points were drawn from."""
    steps: dict[int, list[int]] = {}  # by feature, the nodes on the way that it decided on
    for each in tree.tree.lineage(node)[1:]:
        steps.setdefault(tree.rules[tree.parent(each)].source, []).append(each)
    intervals = [_intervals(tree, steps.get(axis.feature, []), axis, plane) for axis in plane.axes]
    drawn = {axis.feature for axis in plane.axes}
    return Region(
        intervals=tuple(intervals),
        on_axes=bool(drawn & steps.keys()),
        elsewhere=tuple(tree.schema.features[each].name for each in steps if each not in drawn),
        reached=tree.tree.reaches(node, tree.schema.transform(values, plane.rows)),
    )


def _intervals(tree: NamedTree, steps: list[int], axis: Axis, plane: Plane) -> AxisIntervals:
    if axis.levels:
        edges: Floats = np.arange(len(axis.levels) + 1, dtype=np.float64) - 0.5
    else:
        low, high = axis.limits
        cuts = [tree.rules[tree.parent(each)].threshold for each in steps]
        edges = np.unique(np.clip([low, *cuts, high], low, high))
    probes = np.tile(plane.held, (len(edges) - 1, 1))
    probes[:, axis.feature] = axis.value_at((edges[:-1] + edges[1:]) / 2)
    X, holds = tree.schema.transform(probes), np.ones(len(probes), dtype=bool)
    for each in steps:
        parent = tree.parent(each)
        holds &= tree.tree.goes_left(parent, X) == (each == tree.nodes["left"][parent])
    return AxisIntervals(edges, holds)
