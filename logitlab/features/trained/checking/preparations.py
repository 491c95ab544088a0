"""The usual ways to prepare columns for training, to be tried on a model's training rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Literal

import numpy as np

from core.arrays import Floats, Floats32
from logitlab.features.trained.checking.flow import GivenRows
from logitlab.features.trained.checking.scales import on_grid
from logitlab.features.trained.file.steps import Step, after_steps, as_missing

Scaling = Literal["standard", "sample standard", "min-max", "robust", "max-abs"]
Filling = Literal["median", "mean", "zero"]


@dataclass(frozen=True, kw_only=True)
class Preparation:
    """What was done to the columns before training, as far as the rows show it."""

    missing: float | None = None  # a value that XGBoost took for missing
    filling: Filling | None = None
    filled: tuple[int, ...] = ()  # by term
    scaling: Scaling | None = None
    scaled: tuple[int, ...] = ()

    def steps(self, rows: GivenRows) -> list[list[Step]]:
        """Each term's steps, with the fills and scales that these rows give."""
        steps: list[list[Step]] = [[] for _ in rows.schema.terms]
        for j in self.filled:
            steps[j].append(("replace", (np.nan, _fill(self.filling, rows.column(j)))))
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


def _fill(filling: Filling | None, x: Floats) -> float:
    return (
        0.0 if filling == "zero" else float((np.nanmean if filling == "mean" else np.nanmedian)(x))
    )


def _scaling_steps(scaling: Scaling | None, x: Floats) -> list[Step]:
    """The steps of scikit-learn's scalers, and of pandas' (x − mean) / std, fitted to `x`."""
    x = x[~np.isnan(x)]
    if scaling == "min-max":
        factor = 1 / (np.ptp(x) or 1)
        return [("multiply", (factor,)), ("add", (-x.min() * factor,))]
    if scaling == "max-abs":
        centre, spread = 0.0, np.abs(x).max()
    elif scaling == "robust":
        centre, spread = np.median(x), np.ptp(np.percentile(x, [25, 75]))
    else:
        centre, spread = x.mean(), x.std(ddof=scaling == "sample standard" and len(x) > 1)
    return [("subtract", (centre,)), ("divide", (spread or 1,))]


def usual_preparations(
    rows: GivenRows, codes: list[float], off_scale: tuple[int, ...]
) -> Iterator[Preparation]:
    """Yields the usual ways to prepare the rows, the simplest first."""
    numbers = tuple(rows.numbers)
    gaps = tuple(j for j in numbers if np.isnan(rows.X[:, j]).any())
    fillings: list[Filling] = ["median", "mean", "zero"] if gaps else []
    filled = [Preparation(), *(Preparation(filling=each, filled=gaps) for each in fillings)]
    for each, code in islice(product(filled, [None, *codes]), 1, None):  # the first does nothing
        yield replace(each, missing=code)
    off_grid = tuple(j for j in numbers if not on_grid(rows.splits[j]["threshold"]).all())
    choices = dict.fromkeys([off_scale, off_grid, numbers])
    scalings: list[Scaling] = ["standard", "min-max", "robust", "max-abs", "sample standard"]
    for scaled, scaling, each in product(filter(None, choices), scalings, filled):
        yield replace(each, scaling=scaling, scaled=scaled)
