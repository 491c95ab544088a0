"""Rough estimates of how many seconds a fit will take, for `jobs.check_duration`."""

from core.boosting.params import BoostingParams
from logitlab.errors import DataError
from logitlab.text.message import say

LARGEST_MODEL_BYTES = 500e6


def pass_seconds(rows: int, terms: int, outputs: int) -> float:
    """Returns the time of one evaluation of the cost and its gradient."""
    return rows * (terms * (1 + outputs / 4) + 15 * outputs) * 1e-9


def linear_seconds(rows: int, terms: int, outputs: int) -> float:
    size = min(terms * outputs, 2100)
    hessian = min(rows * size**2, 4e10) * 3e-11 + size**3 * 2e-11
    return 6 * hessian + (20 if size < 2100 else 300) * pass_seconds(rows, terms, outputs)


def path_seconds(rows: int, terms: int, outputs: int, mix: float) -> float:
    """Returns the time of a regularization path whose L1 ratio is `mix`."""
    size = terms * outputs
    # With few rows for each coefficient, a lasso's last steps keep changing which are zero.
    churning = min(rows, size, 2100) ** 3 * 2.5e-7 if mix and rows < 5 * size else 0
    return 15 * linear_seconds(rows, terms, outputs) + churning


def boosting_seconds(rows: int, columns: int, outputs: int, params: BoostingParams) -> float:
    """Returns the time of growing the trees. Raises `DataError` if they could exhaust memory."""
    trees = params.n_estimators * outputs
    nodes = min(2 ** (params.max_depth + 1), 2 * rows)
    if trees * nodes * 64 > LARGEST_MODEL_BYTES:
        raise DataError(
            say(
                "{trees:,} trees of depth {depth} could exhaust the memory; use fewer or shallower"
                " trees.",
                trees=trees,
                depth=params.max_depth,
            )
        )
    if params.method_for(rows, columns) == "exact":
        return trees * rows * columns * params.max_depth * 5e-9
    return (
        trees * (rows * ((columns / 3 + 3) * params.max_depth + 20) + nodes * columns * 200) * 1e-9
    )
