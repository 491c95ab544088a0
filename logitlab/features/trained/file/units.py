"""Restating trees in the data's own units, so that every row still takes the same path."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.arrays import Array, Floats, Floats32
from core.boosting.trained import TrainedEnsemble
from logitlab.features.trained.file.steps import (
    FLOAT32,
    INVERSES,
    Input,
    Step,
    after_steps,
    scaled,
    unscaled,
)
from logitlab.preparing.terms import Recoding

LARGEST = float(np.finfo(np.float32).max)
DECIMALS = range(-12, 16)


def in_data_units(
    ensemble: TrainedEnsemble, inputs: Sequence[Input], categories: Collection[int]
) -> tuple[TrainedEnsemble, tuple[Recoding | None, ...]]:
    """The trees with thresholds in the data's units, and how each input is computed for them.

    The inputs from `categories` keep their values, since their rules name levels and no number.
    """
    if not any(each.steps for each in inputs):
        return ensemble, (None,) * len(inputs)
    nodes = np.concatenate([tree.nodes for tree in ensemble.trees])
    split_on = np.where(nodes["splits"], nodes["feature"], -1)
    recodings: list[Recoding | None] = []
    for place, each in enumerate(inputs):
        own = np.flatnonzero(split_on == place)
        if not each.steps:
            recodings.append(None)
        elif each.column in categories:
            steps = [*each.steps, ("clip", (-LARGEST, LARGEST)), FLOAT32]
            recodings.append(Recoding(partial(after_steps, steps)))
        elif each.lookup_at is None:
            recodings.append(_restate_number(each.steps, nodes, own))
        else:
            recodings.append(_restate_missing_indicator(each, nodes, own))
    parts = np.split(nodes, np.cumsum([len(tree.nodes) for tree in ensemble.trees])[:-1])
    trees = (replace(tree, nodes=own) for tree, own in zip(ensemble.trees, parts, strict=True))
    return replace(ensemble, trees=tuple(trees)), tuple(recodings)


def _restate_number(steps: Sequence[Step], nodes: Array, own: Array) -> Recoding:
    """Changes the thresholds of the splits at `own`, and returns the recoding that suits them."""
    saved, which = np.unique(nodes["threshold"][own], return_inverse=True)
    thresholds = saved.copy()
    if any(name in INVERSES for name, _ in steps):
        finite = np.isfinite(saved)
        thresholds[finite] = _shortest_unscaled(steps, saved[finite]).clip(-LARGEST, LARGEST)
    for at in range(1, len(thresholds)):  # float32 may not tell them apart in these units
        thresholds[at] = max(thresholds[at], np.nextafter(thresholds[at - 1], np.float32(np.inf)))
    nodes["threshold"][own] = thresholds[which]
    (fill,) = _shortest_unscaled(steps, after_steps([*steps, FLOAT32], np.array([np.nan])))
    return Recoding(
        partial(_between_thresholds, steps, saved, thresholds),
        fill=float(fill),
        as_missing=_value_taken_for_missing(steps, thresholds),
    )


def _value_taken_for_missing(steps: Sequence[Step], thresholds: Floats32) -> float | None:
    """The number that the steps make missing, if rows are likely to hold it.

    In a sparse matrix, a centred column's mean is such a number, but it is not worth naming.
    """
    replaced = np.array([by[0] for name, by in steps if name == "replace"])
    values = np.append(replaced, _shortest_unscaled(steps, replaced))
    has_fractions = (thresholds[np.isfinite(thresholds)] % 1 > 0).any()
    for value in values[np.isnan(after_steps(steps, values))].tolist():
        if value % 1 == 0 or (has_fractions and float(f"{value:.6g}") == value):
            return float(value)
    return None


def _shortest_unscaled(steps: Sequence[Step], z: Array) -> Floats:
    """The values with the fewest digits that the steps scale to these: 17, not 16.9999996."""
    exact = unscaled(steps, z)
    shortest = exact.copy()
    with np.errstate(over="ignore", invalid="ignore"):
        for decimals in reversed(DECIMALS):
            rounded = exact.round(decimals) + 0.0  # not −0
            shortest = np.where(scaled(steps, rounded) == z, rounded, shortest)
    return shortest


def _between_thresholds(
    steps: Sequence[Step], saved: Floats32, thresholds: Floats32, x: Floats
) -> Floats:
    """The values, filled, and each on the side of every threshold that its scaled value is on.

    Rounding to float32 before and after scaling can differ, so a value is moved where it does.
    """
    z = after_steps([*steps, FLOAT32], x)
    passed = np.searchsorted(saved, z, side="right")
    low = np.append(-np.inf, thresholds)[passed]
    high = np.append(np.nextafter(thresholds, np.float32(-np.inf)), np.inf)[passed]
    values = np.where(scaled(steps, x) == z, x, unscaled(steps, z)).clip(-LARGEST, LARGEST)
    return np.where(z == np.append(np.nan, saved)[passed], low, values.clip(low, high))


def _restate_missing_indicator(source: Input, nodes: Array, own: Array) -> Recoding:
    """Makes the splits at `own` part missing values from the rest, and returns their recoding."""
    before, after = source.steps[: source.lookup_at], source.steps[source.lookup_at :]
    present_left, missing_left = (
        np.where(np.isnan(z), nodes["missing_left"][own], z < nodes["threshold"][own])
        for z in after_steps([*after, FLOAT32], np.array([0, np.nan]))
    )
    nodes["threshold"][own] = np.where(present_left, np.inf, -np.inf)
    nodes["missing_left"][own] = missing_left
    return Recoding(lambda x: np.where(np.isnan(after_steps(before, x)), np.nan, 0.0))
