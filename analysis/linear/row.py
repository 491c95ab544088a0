"""The sum that leads to one row's probability."""

import numpy as np

from analysis.common.waterfall import Waterfall, by_feature
from analysis.linear.model import LinearModel
from core.arrays import Floats
from data.dataset import Dataset
from text.message import say
from text.numbers import number
from text.table import Cell, TextTable


def linear_waterfall(data: Dataset, model: LinearModel, values: Floats) -> Waterfall:
    amounts = model.theta[0, 1:] * model.schema.transform(values[None])[0]
    terms = model.schema.terms
    plain = np.array([term.is_plain for term in terms])
    steps = by_feature(data, values, model.schema.sources[plain].tolist(), amounts[plain])
    steps += [(terms[j].name, float(amounts[j])) for j in np.flatnonzero(~plain)]
    return Waterfall(say("Intercept"), float(model.theta[0, 0]), steps).largest_first()


def linear_arithmetic(model: LinearModel, values: Floats) -> TextTable:
    x = np.concatenate([[1.0], model.schema.transform(values[None])[0]])
    names, theta = ["intercept", *model.schema.names], model.theta[0]
    rows: list[list[Cell]] = [
        [name, t, v, t * v] for name, t, v in zip(names, theta, x, strict=True)
    ]
    return TextTable(
        ["Term", "θ", "x", "θ·x"],
        [*rows, ["z, the sum", "", "", number(float(theta @ x), 6)]],
        digits=6,
    )
