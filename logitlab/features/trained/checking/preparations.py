"""The usual ways to prepare columns for training, to be tried on a model's training rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, Literal, get_args

import numpy as np

from core.arrays import Floats, Floats32
from logitlab.features.trained.checking.flow import GivenRows
from logitlab.features.trained.checking.scales import on_grid
from logitlab.features.trained.file.steps import Step, after_steps, as_missing

Scaling = Literal[
    "StandardScaler", "MinMaxScaler", "RobustScaler", "MaxAbsScaler", "(x − mean) / std"
]
Filling = Literal["median", "mean", "zero"]
FILLS: dict[Filling, Callable[[Floats], Any]] = {
    "median": np.nanmedian,
    "mean": np.nanmean,
    "zero": lambda _: 0,
}


@dataclass(frozen=True, kw_only=True)
class Preparation:
    """What was done to the columns before training, as far as the rows show it."""

    missing: float | None = None  # a value that XGBoost took for missing
    filled: tuple[int, ...] = ()  # by term
    filling: Filling = "median"
    scaled: tuple[int, ...] = ()
    scaling: Scaling = "StandardScaler"

    def steps(self, rows: GivenRows) -> list[list[Step]]:
        """Each term's steps, with the fills and scales that these rows give."""
        steps: list[list[Step]] = [[] for _ in rows.schema.terms]
        for j in self.filled:
            steps[j].append(("replace", (np.nan, float(FILLS[self.filling](rows.column(j))))))
        for j in self.scaled:
            steps[j] += _scaling_steps(self.scaling, after_steps(steps[j], rows.column(j)))
        missing = () if self.missing is None else as_missing(self.missing)
        return [[*each, *missing] for each in steps]

    def matrix(self, rows: GivenRows) -> Floats32:
        """The trees' inputs, if the rows are prepared in this way."""
        X = rows.X.copy()
        for j, steps in enumerate(self.steps(rows)):
            X[:, j] = after_steps(steps, rows.column(j) if j in self.scaled else X[:, j])
        return X


def _scaling_steps(scaling: Scaling, x: Floats) -> list[Step]:
    """The steps of scikit-learn's scalers, and of pandas' (x − mean) / std, fitted to `x`."""
    x = x[~np.isnan(x)]
    if scaling == "MinMaxScaler":
        factor = 1 / (np.ptp(x) or 1)
        return [("multiply", (factor,)), ("add", (-x.min() * factor,))]
    if scaling == "MaxAbsScaler":
        centre, spread = 0.0, np.abs(x).max()
    elif scaling == "RobustScaler":
        centre, spread = np.median(x), np.ptp(np.percentile(x, [25, 75]))
    else:
        centre, spread = x.mean(), x.std(ddof=scaling != "StandardScaler" and len(x) > 1)
    return [("subtract", (centre,)), ("divide", (spread or 1,))]


def usual_preparations(
    rows: GivenRows, codes: list[float], off_scale: tuple[int, ...]
) -> Iterator[Preparation]:
    """Yields the usual ways to prepare the rows, the simplest first."""
    numbers = tuple(rows.numbers)
    gaps = tuple(j for j in numbers if np.isnan(rows.X[:, j]).any())
    filled = [Preparation(), *(Preparation(filled=gaps, filling=each) for each in FILLS if gaps)]
    for each, code in islice(product(filled, [None, *codes]), 1, None):  # the first does nothing
        yield replace(each, missing=code)
    off_grid = tuple(j for j in numbers if not on_grid(rows.splits[j]["threshold"]).all())
    choices = dict.fromkeys([off_scale, off_grid, numbers])
    for scaled, scaling, each in product(filter(None, choices), get_args(Scaling), filled):
        yield replace(each, scaling=scaling, scaled=scaled)
