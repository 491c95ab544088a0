"""The steps that turn one of the data's columns into one of the trees' inputs.

Every step works on numbers. A category is its place among its column's levels, and a missing value
is NaN.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Bools, Floats

Step = tuple[str, Sequence[float]]  # the name of an operation, and its arguments
FLOAT32: Step = ("float32", ())


@dataclass(frozen=True)
class Input:
    """One input of the trees: a column of the data, by its place, after some steps."""

    column: int
    steps: tuple[Step, ...] = ()

    @property
    def lookup_at(self) -> int | None:
        """The place of the first step that encodes a category, or marks missing values."""
        return next((at for at, (name, _) in enumerate(self.steps) if name == "lookup"), None)


def _equals(x: Floats, value: Floats | float) -> Bools:
    return np.asarray((x == value) | np.isnan(x) & np.isnan(value))


def _replace(x: Floats, old: float, new: float) -> Floats:
    return np.where(_equals(x, old), new, x)


def _look_up(x: Floats, otherwise: float, *pairs: float) -> Floats:
    """Returns the value that follows each key, and `otherwise` for what is no key."""
    keys, values = np.array([*pairs, np.inf, otherwise]).reshape(-1, 2).T
    order = np.argsort(keys)
    nearest = order[np.minimum(np.searchsorted(keys[order], x), len(keys) - 1)]
    return np.where(_equals(x, keys[nearest]), values[nearest], otherwise)


OPERATIONS: dict[str, Callable[..., Floats]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "clip": np.clip,
    "float16": lambda x: x.astype(np.float16).astype(np.float64),
    "float32": lambda x: x.astype(np.float32).astype(np.float64),
    "replace": _replace,
    "lookup": _look_up,
}
INVERSES = {"add": "subtract", "subtract": "add", "multiply": "divide", "divide": "multiply"}


def after_steps(steps: Iterable[Step], x: Array) -> Floats:
    x = np.asarray(x, dtype=np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        for name, arguments in steps:
            x = OPERATIONS[name](x, *arguments)
    return x


def scaled(steps: Sequence[Step], x: Floats) -> Floats:
    """Returns the values in the trees' units and precision, with no filling or clipping."""
    scaling = [step for step in steps if step[0] in (*INVERSES, "float16", "float32")]
    return after_steps([*scaling, FLOAT32], x)


def unscaled(steps: Sequence[Step], z: Floats) -> Floats:
    """Returns values of the trees' input in the data's units."""
    return after_steps([(INVERSES[name], by) for name, by in steps[::-1] if name in INVERSES], z)


def as_missing(value: float) -> tuple[Step, ...]:
    """Returns the steps of XGBoost's `missing=value`."""
    return FLOAT32, ("replace", (float(np.float32(value)), np.nan))
