"""Columns that give the target away."""

import numpy as np

from core.arrays import Array, Floats, Ints
from logitlab.preparing.dataset import Dataset
from logitlab.reading.column import Column, LeftOut

FEWEST_ROWS = 30  # a textbook's few rows are often parted by one column on purpose
SLIPS = 0.01  # the share of rows that may disagree, as a file's typing mistakes do
CHANCE = 1e-6
ROWS_LOOKED_AT = 5000
FEWEST_OF_A_CLASS = 5
GIVES_AWAY = 0.95  # a rule that errs in 2.5% of each class has about this agreement


def reason_to_exclude(column: Column, y: Array) -> LeftOut | None:
    """Why a column cannot be an honest predictor of the classes `y`, in which −1 is none."""
    labelled, is_few = y >= 0, column.distinct <= 2 * (y.max() + 1) + 1
    if labelled.sum() < FEWEST_ROWS or not (column.missing or is_few):
        return None
    y, values = y[labelled].astype(np.intp), column.codes[labelled]
    totals, filled = np.bincount(y), np.bincount(y[values >= 0], minlength=y.max() + 1)
    label = filled.argmax()
    strays = filled - np.where(np.arange(len(filled)) == label, filled, 0)
    # The second bound keeps a rare class from passing as the slips.
    in_one_class = strays.sum() <= SLIPS * filled.sum() and (strays <= 5 * SLIPS * totals).all()
    if in_one_class and (totals[label] / len(y)) ** filled[label] < CHANCE:
        return LeftOut.ONE_CLASS_ONLY
    return LeftOut.RESTATES_TARGET if is_few and _restates(values + 1, y) else None


def _cross_table(codes: Ints, y: Ints) -> Floats:
    """The number of rows with each code and class: (codes, classes)."""
    table = np.zeros((codes.max() + 1, y.max() + 1))
    np.add.at(table, (codes, y), 1)
    return table


def _restates(values: Ints, y: Ints) -> bool:
    """Whether each of a few values belongs to one class, and each class has a value."""
    table = _cross_table(values, y)
    totals = table.sum(axis=0)
    wrong = totals - np.bincount(table.argmax(axis=1), table.max(axis=1), len(totals))
    is_beyond_chance = np.sort(totals)[-2:].min() >= FEWEST_OF_A_CLASS
    return bool(is_beyond_chance and (wrong <= 2 * SLIPS * totals).all())


def suspected_leaks(data: Dataset) -> list[str]:
    """The features that tell the class on their own, of nearly all rows or most of one class's."""
    random, rows = np.random.default_rng(0), data.train
    if data.sampling.groups is not None:  # a person's rows would vouch for each other
        rows = random.permutation(rows)
        cells = data.sampling.groups[rows] * len(data.classes) + data.y[rows]
        rows = rows[np.unique(cells, return_index=True)[1]]
    rows = random.permutation(data.sample(rows, ROWS_LOOKED_AT))
    y = data.y[rows]
    if len(rows) < FEWEST_ROWS or (np.bincount(y) >= FEWEST_OF_A_CLASS).sum() < 2:
        return []
    found = {name: _agreement(data.values[rows, j], y) for j, name in enumerate(data.feature_names)}
    marking = {name for j, name in enumerate(found) if _marks_a_class(data.values[rows, j], y)}
    telling = (name for name in found if found[name] >= GIVES_AWAY or name in marking)
    return sorted(telling, key=lambda name: -found[name])


def _marks_a_class(values: Floats, y: Ints) -> bool:
    """Whether most of one class has what the others hardly ever do: anything but one usual value.

    A refund that is 0, “not applicable” or blank for all who stayed is such a column.
    """
    table = _cross_table(np.unique(values, return_inverse=True)[1], y)
    totals = table.sum(axis=0)
    in_others = table.sum(axis=1, keepdims=True) - table
    marked = totals - table[in_others.argmax(axis=0), np.arange(len(totals))]
    strays = len(y) - totals - in_others.max(axis=0)
    is_sure = (strays <= 3 * SLIPS * marked) & ((totals / len(y)) ** marked < CHANCE)
    return bool((is_sure & (marked >= totals / 2)).any())


def _agreement(values: Floats, y: Ints) -> float:
    """How often a row's neighbour in the column's order has its class; the mean of the classes.

    It serves numbers, levels and blanks alike, and levels of one row each gain nothing by it.
    """
    ordered, totals = y[np.argsort(values, kind="stable")], np.bincount(y)
    same = np.bincount(ordered[1:][ordered[1:] == ordered[:-1]], minlength=len(totals))
    common = totals >= FEWEST_OF_A_CLASS
    return float(np.mean(same[common] / (totals[common] - 1)))
