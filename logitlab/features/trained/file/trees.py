"""Checking a document's trees and converting them to our nodes, all at once and level by level."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Array, Bools, Floats, Ints
from core.boosting.objective import SMALLEST_COVER
from core.boosting.tree import CODES, NODE, Tree
from logitlab.errors import DataError
from logitlab.features.trained.file.document import (
    DamagedModelError,
    damaged_field,
    read_array,
    read_count,
    read_field,
)
from logitlab.limits import sizes as limits
from logitlab.text.message import say

LARGEST_LEAF = 1e30  # so that no sum of leaves overflows float32

VECTOR_LEAVES = say(
    "This model has vector leaves, which cannot be opened; train it with"
    ' multi_strategy="one_output_per_tree".'
)


@dataclass(frozen=True)
class _SavedTrees:
    """The trees' arrays, end to end. A node is known by its place in them."""

    trees: list[Any]
    sizes: Ints

    @property
    def roots(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def joined(self, name: str, kind: type) -> Array:
        arrays = [read_array(tree, name, whole=kind is np.int64) for tree in self.trees]
        if list(map(len, arrays)) != self.sizes.tolist():
            raise damaged_field(name)
        with np.errstate(over="ignore", invalid="ignore"):
            return np.concatenate(arrays, dtype=kind, casting="unsafe")


@dataclass(frozen=True, kw_only=True)
class _Traversal:
    """The nodes that the roots lead to, tree by tree and breadth first."""

    saved: Ints  # each one's place in the file's arrays
    tree: Ints
    depth: Array
    left: Ints  # the place of its left child here; 0 for a leaf
    starts: Ints  # of the trees

    def require(self, sound: Bools, name: str) -> None:
        if not sound.all():
            raise DamagedModelError(
                say(
                    "This model file is damaged: tree {tree:,} has an impossible value in {name}.",
                    tree=int(self.tree[sound.argmin()]) + 1,
                    name=name,
                )
            )


def read_trees(documents: list[Any], scales: Floats, levels: Ints) -> list[Tree]:
    """The trees, with leaves times their tree's scale. `levels` is 0 for a column of numbers."""
    saved = _SavedTrees(documents, np.array([_size(tree) for tree in documents]))
    limits.NODES.check(
        int(saved.sizes.sum()),
        lambda limit: say(
            "This model has more than the limit of {limit:,} nodes; use fewer or smaller trees.",
            limit=limit,
        ),
    )
    walk = _traverse(saved)
    nodes = _nodes(saved, walk, scales, levels)
    by_levels = np.isnan(nodes["threshold"])
    keys = _level_keys(saved, walk, by_levels, levels[nodes["feature"]])
    key_starts = np.searchsorted(keys, walk.starts * CODES)
    return [
        Tree(own_nodes, own_keys - start * CODES)
        for start, own_nodes, own_keys in zip(
            walk.starts,
            np.split(nodes, walk.starts[1:]),
            np.split(keys, key_starts[1:]),
            strict=True,
        )
    ]


def refuse_vector_leaves(tree: Any) -> None:
    if read_count(read_field(tree, "tree_param", dict), "size_leaf_vector", "1") > 1:
        raise DataError(VECTOR_LEAVES)


def _size(tree: Any) -> int:
    refuse_vector_leaves(tree)
    if not (size := read_count(tree["tree_param"], "num_nodes")):
        raise damaged_field("num_nodes")
    return size


def _traverse(saved: _SavedTrees) -> _Traversal:
    """Follows the roots: pruning leaves dead nodes, and a right child need not follow the left."""
    sides = [saved.joined(name, np.int64) for name in ("left_children", "right_children")]
    roots, deepest = saved.roots, limits.DEPTH.value
    tree_of = np.repeat(np.arange(len(roots)), saved.sizes)
    met_as = np.full(len(tree_of), -1)
    met_as[roots] = 0
    levels = [roots]
    while len(splits := levels[-1][(sides[0][levels[-1]] != -1) | (sides[1][levels[-1]] != -1)]):
        children = np.column_stack([side[splits] for side in sides]).ravel()
        trees = np.repeat(tree_of[splits], 2)
        if (outside := (children < 0) | (children >= saved.sizes[trees])).any():
            raise DamagedModelError(
                say(
                    "This model file is damaged: tree {tree:,} leads to a node that it does"
                    " not have.",
                    tree=int(trees[outside][0]) + 1,
                )
            )
        children += roots[trees]
        again = met_as[children] >= 0
        met_as[children] = turn = np.arange(len(children))
        if (again := again | (met_as[children] != turn)).any():
            raise DamagedModelError(
                say(
                    "This model file is damaged: tree {tree:,} has a cycle, or two ways to one"
                    " node.",
                    tree=int(trees[again][0]) + 1,
                )
            )
        if len(levels) > deepest:
            raise DataError(
                say(
                    "This model has a tree deeper than the limit of {limit:,}; train it with a"
                    " max_depth.",
                    limit=deepest,
                )
            )
        levels.append(children)
    met = np.concatenate(levels)
    depth = np.repeat(np.arange(len(levels)), [len(level) for level in levels])
    order = np.argsort(tree_of[met], kind="stable")
    met = met[order]
    place, tree, left = np.empty(len(tree_of), np.intp), tree_of[met], sides[0][met]
    place[met] = np.arange(len(met))
    return _Traversal(
        saved=met,
        tree=tree,
        depth=depth[order],
        left=np.where(left < 0, 0, place[np.maximum(left, 0) + roots[tree]]),
        starts=place[roots],
    )


def _nodes(saved: _SavedTrees, walk: _Traversal, scales: Floats, levels: Ints) -> Array:
    def read(name: str, kind: type) -> Array:
        return np.asarray(saved.joined(name, kind)[walk.saved])

    splits, start = walk.left > 0, walk.starts[walk.tree]
    feature = np.where(splits, read("split_indices", np.int64), 0)
    walk.require((feature >= 0) & (feature < len(levels)), "split_indices")
    by_levels = splits & (levels[feature] > 0)
    walk.require(~splits | (read("split_type", np.int64) == by_levels), "split_type")
    missing_left = read("default_left", np.int64)
    walk.require((missing_left == 0) | (missing_left == 1), "default_left")
    condition = read("split_conditions", np.float32)
    walk.require(by_levels | ~np.isnan(condition), "split_conditions")
    leaf = np.where(splits, 0, condition) * scales[walk.tree]
    walk.require(np.abs(leaf) < LARGEST_LEAF, "split_conditions")
    gain = np.where(splits, read("loss_changes", np.float32), 0)
    walk.require(np.isfinite(gain), "loss_changes")
    parent = start.copy()
    parent[walk.left[splits]] = parent[walk.left[splits] + 1] = np.flatnonzero(splits)
    cover = _covers(walk, read("sum_hessian", np.float32), parent)

    nodes = np.zeros(len(splits), NODE)
    nodes["left"] = np.where(splits, walk.left - start, 0)
    nodes["feature"] = feature
    nodes["threshold"] = np.where(by_levels, np.nan, np.where(splits, condition, 0))
    nodes["missing_left"] = splits & (missing_left == 1)
    nodes["splits"] = splits
    nodes["depth"] = walk.depth
    nodes["output"] = _with_inner_means(walk, leaf, cover)
    nodes["parent"] = np.where(walk.depth > 0, parent - start, -1)
    nodes["residual_sum"] = np.nan  # not saved
    nodes["cover"] = cover
    nodes["gain"] = gain
    return nodes


def _covers(walk: _Traversal, saved: Array, parent: Ints) -> Floats:
    """The checked covers, raised above 0 since SHAP divides by them."""
    walk.require(np.isfinite(saved), "sum_hessian")
    cover = saved.astype(np.float64)
    # A child's is found by subtraction, so it can stray by the rounding of the root's.
    slack = 1e-5 * np.abs(cover[walk.starts[walk.tree]])
    walk.require((cover >= -slack) & (cover <= cover[parent] + slack), "sum_hessian")
    return np.maximum(cover, SMALLEST_COVER)


def _with_inner_means(walk: _Traversal, leaf: Floats, cover: Floats) -> Floats:
    """All nodes' outputs. A split's is its leaves' mean by cover, as its saved weight lacks η."""
    output, splits = leaf.copy(), np.flatnonzero(walk.left)
    depths = walk.depth[splits]
    for depth in range(int(walk.depth.max()) - 1, -1, -1):
        level = splits[depths == depth]
        left, right = walk.left[level], walk.left[level] + 1
        total = cover[left] * output[left] + cover[right] * output[right]
        output[level] = total / (cover[left] + cover[right])
    return output


def _level_keys(saved: _SavedTrees, walk: _Traversal, by_levels: Bools, levels: Ints) -> Array:
    """As `Tree.level_keys`, but by the nodes' places among all trees."""
    place = np.full(int(saved.sizes.sum()), -1)
    place[walk.saved[by_levels]] = np.flatnonzero(by_levels)
    roots, owners, codes = saved.roots, [np.empty(0, np.intp)], [np.empty(0, np.int64)]
    for index in np.unique(walk.tree[by_levels]):
        own_nodes, own_codes = _listed_levels(saved.trees[index], saved.sizes[index])
        owners.append(place[roots[index] + own_nodes])
        codes.append(own_codes)
    owner, code = np.concatenate(owners), np.concatenate(codes)
    owner, code = owner[owner >= 0], code[owner >= 0]
    sound = ~by_levels
    sound[owner] = True
    sound[owner[(code < 0) | (code >= levels[owner])]] = False
    walk.require(sound, "categories")
    keys = np.sort(owner * CODES + code)
    return keys[np.diff(keys, prepend=-1) > 0]


def _listed_levels(tree: Any, size: int) -> tuple[Array, Array]:
    """The node and the code of every level that the tree's splits list."""
    nodes, starts, sizes, codes = (
        read_array(tree, name, whole=True).astype(np.int64)
        for name in ("categories_nodes", "categories_segments", "categories_sizes", "categories")
    )
    if not (
        len(nodes) == len(sizes)
        and ((nodes >= 0) & (nodes < size) & (sizes >= 0) & (sizes <= len(codes))).all()
        and sizes.sum() == len(codes)
        and np.array_equal(starts, np.cumsum(sizes) - sizes)
    ):
        raise damaged_field("categories")
    return np.repeat(nodes, sizes), codes
