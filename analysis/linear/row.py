"""The sum that leads to one row's probability."""

from dataclasses import dataclass

import numpy as np

from analysis.common.waterfall import Waterfall, by_feature
from analysis.linear.model import LinearModel
from core.arrays import Floats
from data.dataset import Dataset
from text.message import say


def linear_waterfall(data: Dataset, model: LinearModel, values: Floats) -> Waterfall:
    amounts = model.theta[0, 1:] * model.schema.transform(values[None])[0]
    terms = model.schema.terms
    plain = np.array([term.is_plain for term in terms])
    steps = by_feature(data, values, model.schema.sources[plain].tolist(), amounts[plain])
    steps += [(terms[j].name, float(amounts[j])) for j in np.flatnonzero(~plain)]
    return Waterfall(say("Intercept"), float(model.theta[0, 0]), steps).largest_first()


@dataclass(frozen=True)
class RowSum:
    """Each array starts with the intercept."""

    x: Floats
    products: Floats
    total: float


def row_sum(model: LinearModel, values: Floats) -> RowSum:
    x = np.concatenate([[1.0], model.schema.transform(values[None])[0]])
    return RowSum(x, products=model.theta[0] * x, total=float(model.theta[0] @ x))
