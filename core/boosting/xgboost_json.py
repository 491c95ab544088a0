"""Writing an ensemble in XGBoost's JSON model format, and comparing two models in that format."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Bools, Floats32, Ints
from core.boosting.model import BoostingFit, Ensemble
from core.boosting.tree import CODES, Tree
from core.linear.losses import sigmoid

NO_PARENT = 2147483647
SIDES = ("left_children", "right_children")


def to_xgboost_json(model: Ensemble, feature_names: Sequence[str] | None = None) -> str:
    """Returns text that `xgboost.Booster` loads. In names, the banned [ ] < become ( ) ‹."""
    binary = model.outputs == 1
    start = sigmoid(model.first_leaf) if binary else model.first_leaf
    classes = "0" if binary else str(model.outputs)
    trees = [_tree(tree, index, model) for index, tree in enumerate(model.trees)]
    positive_weight = model.params.scale_pos_weight if isinstance(model, BoostingFit) else 1.0
    objective: dict[str, Any] = (
        {
            "name": "binary:logistic",
            "reg_loss_param": {"scale_pos_weight": str(positive_weight)},
        }
        if binary
        else {"name": "multi:softprob", "softmax_multiclass_param": {"num_class": classes}}
    )
    learner = {
        "attributes": {},
        "feature_names": _allowed_names(feature_names or []),
        "feature_types": [],
        "gradient_booster": {
            "name": "gbtree",
            "model": {
                "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": str(len(trees))},
                "iteration_indptr": list(range(0, len(trees) + 1, model.outputs)),
                "tree_info": list(range(model.outputs)) * model.rounds,
                "trees": trees,
            },
        },
        "learner_model_param": {
            "base_score": "[" + ",".join(f"{value:.9E}" for value in start) + "]",
            "boost_from_average": "0",
            "num_class": classes,
            "num_feature": str(model.columns),
            "num_target": "1",
        },
        "objective": objective,
    }
    return json.dumps({"learner": learner, "version": [3, 2, 0]}, ensure_ascii=False)


def _allowed_names(names: Sequence[str]) -> list[str]:
    allowed: list[str] = []
    for name in names:
        candidate = re.sub(r"[\x00-\x1f]", " ", name).translate(str.maketrans("[]<", "()‹"))
        while candidate in allowed:
            candidate += "_"
        allowed.append(candidate)
    return allowed


def _tree(tree: Tree, index: int, model: Ensemble) -> dict[str, Any]:
    # XGBoost predicts on the assumption that right = left + 1, which breadth-first order gives.
    order = tree.surviving()
    number = np.zeros(len(tree.nodes), dtype=int)
    number[order] = np.arange(len(order))
    nodes = tree.nodes[order]
    splits, leaf_values = nodes["splits"], model.output_scale * nodes["output"]
    owners, codes = np.divmod(tree.level_keys, CODES)
    by_levels, starts, sizes = np.unique(owners, return_index=True, return_counts=True)
    thresholds = np.nan_to_num(nodes["threshold"])
    return {
        "id": index,
        "left_children": np.where(splits, number[nodes["left"]], -1).tolist(),
        "right_children": np.where(splits, number[nodes["left"]] + 1, -1).tolist(),
        "parents": [NO_PARENT, *number[nodes["parent"][1:]].tolist()],
        "split_indices": np.where(splits, nodes["feature"], 0).tolist(),
        "split_conditions": np.where(splits, thresholds, leaf_values).tolist(),
        "split_type": np.isin(order, by_levels).astype(int).tolist(),
        "default_left": (splits & nodes["missing_left"]).astype(int).tolist(),
        "base_weights": nodes["output"].tolist(),
        "loss_changes": np.where(splits, nodes["gain"], 0.0).tolist(),
        "sum_hessian": nodes["cover"].tolist(),
        "categories": codes.tolist(),
        "categories_nodes": number[by_levels].tolist(),
        "categories_segments": starts.tolist(),
        "categories_sizes": sizes.tolist(),
        "tree_param": {
            "num_deleted": "0",
            "num_feature": str(model.columns),
            "num_nodes": str(len(order)),
            "size_leaf_vector": "1",
        },
    }


def trees_in(text: str) -> list[dict[str, Any]]:
    return list(json.loads(text)["learner"]["gradient_booster"]["model"]["trees"])


def matching_trees(ours: str, theirs: str) -> list[bool]:
    """Returns whether each pair of trees has the same splits, directions for blanks and leaves."""
    return [_same(a, 0, b, 0) for a, b in zip(trees_in(ours), trees_in(theirs), strict=False)]


def dividing_alike(ours: str, our_X: Floats32, theirs: str, their_X: Floats32) -> list[bool]:
    """Like `matching_trees`, for models that see the rows coded differently: as values and bins.

    Two splits are the same if they divide their node's rows in the same way.
    """

    def alike(a: dict[str, Any], i: int, b: dict[str, Any], j: int, rows: Ints) -> bool:
        if _is_leaf(a, i) or _is_leaf(b, j):
            return _same_leaf(a, i, b, j)
        left, their_left = _goes_left(a, i, our_X, rows), _goes_left(b, j, their_X, rows)
        mirrored = bool((left != their_left).all())
        if not mirrored and (left != their_left).any():
            return False
        their_sides = SIDES[::-1] if mirrored else SIDES
        return all(
            alike(a, a[side][i], b, b[their_side][j], rows[inside])
            for side, their_side, inside in zip(SIDES, their_sides, (left, ~left), strict=True)
        )

    pairs = zip(trees_in(ours), trees_in(theirs), strict=False)
    return [alike(a, 0, b, 0, np.arange(len(our_X))) for a, b in pairs]


def _is_leaf(tree: dict[str, Any], node: int) -> bool:
    return bool(tree["left_children"][node] == -1)


def _goes_left(tree: dict[str, Any], node: int, X: Floats32, rows: Ints) -> Bools:
    x, threshold = X[rows, tree["split_indices"][node]], np.float32(tree["split_conditions"][node])
    return np.where(np.isnan(x), bool(tree["default_left"][node]), x < threshold)


def _same_leaf(a: dict[str, Any], i: int, b: dict[str, Any], j: int) -> bool:
    """Returns whether both nodes are leaves, and equal within float32."""
    first, second = a["split_conditions"][i], b["split_conditions"][j]
    both = _is_leaf(a, i) and _is_leaf(b, j)
    return both and math.isclose(first, second, rel_tol=1e-4, abs_tol=1e-5)


def _same(a: dict[str, Any], i: int, b: dict[str, Any], j: int) -> bool:
    if _is_leaf(a, i) or _is_leaf(b, j):
        return _same_leaf(a, i, b, j)
    return (
        np.float32(a["split_conditions"][i]) == np.float32(b["split_conditions"][j])
        and all(a[field][i] == b[field][j] for field in ("split_indices", "default_left"))
        and all(_same(a, a[side][i], b, b[side][j]) for side in SIDES)
    )
