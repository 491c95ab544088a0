"""Where a node lies on a surface's plane."""

from dataclasses import dataclass

import numpy as np

from analysis.boosting.tree import NamedTree
from analysis.common.surface import Axis, Plane
from core.arrays import Bools, Floats


@dataclass(frozen=True)
class Stretch:
    """Along one axis. Between two neighbouring edges, the node's rules hold or fail throughout."""

    edges: Floats
    holds: Bools


@dataclass(frozen=True, kw_only=True)
class Region:
    """Where the node's rules about the axes hold. It is exact if there are no other rules."""

    stretches: tuple[Stretch, ...]
    on_axes: bool  # whether any rule is about an axis
    elsewhere: tuple[str, ...]  # the features of the other rules
    reached: Bools  # by each of the plane's points

    @property
    def is_empty(self) -> bool:
        return not all(each.holds.any() for each in self.stretches)


def region_of(tree: NamedTree, node: int, plane: Plane, values: Floats) -> Region:
    """`values` are those of the rows that the plane's points were drawn from."""
    steps: dict[int, list[int]] = {}  # by feature, the nodes on the way that it decided on
    for each in tree.tree.lineage(node)[1:]:
        feature = tree.schema.terms[tree.rules[tree.parent(each)].column].feature
        steps.setdefault(feature, []).append(each)
    stretches = [_stretch(tree, steps.get(axis.feature, []), axis, plane) for axis in plane.axes]
    drawn = {axis.feature for axis in plane.axes}
    return Region(
        stretches=tuple(stretches),
        on_axes=bool(drawn & steps.keys()),
        elsewhere=tuple(tree.schema.features[each].name for each in steps if each not in drawn),
        reached=tree.tree.reaches(node, tree.schema.transform(values, plane.rows)),
    )


def _stretch(tree: NamedTree, steps: list[int], axis: Axis, plane: Plane) -> Stretch:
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
    return Stretch(edges, holds)
