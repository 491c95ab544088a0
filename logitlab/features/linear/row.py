"""The sum that leads to one row's probability."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from logitlab.features.linear.matrix import design_for
from logitlab.features.linear.model import LinearModel
from logitlab.features.one_row.waterfall import Waterfall, steps_by_feature
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import say


def from_intercept(data: Dataset, model: LinearModel, values: Floats) -> Waterfall:
    amounts = model.theta[0, 1:] * model.schema.transform(values[None])[0]
    terms = model.schema.terms
    plain = np.array([term.is_plain for term in terms])
    steps = steps_by_feature(data, values, model.schema.sources[plain].tolist(), amounts[plain])
    steps += [(terms[j].name, float(amounts[j])) for j in np.flatnonzero(~plain)]
    return Waterfall(say("Intercept"), float(model.theta[0, 0]), steps).largest_first()


def from_average_row(
    data: Dataset, model: LinearModel, values: Floats, label: int = 1, rival: int = 0
) -> Waterfall:
    """θ·(x − the training mean), by column. A product's share goes equally to its columns."""
    theta = model.theta[0] if len(model.theta) == 1 else model.theta[label] - model.theta[rival]
    design = design_for(data, model.options)
    scaled_mean = np.average(design.X, axis=0, weights=design.rows.weights)
    mean = scaled_mean * design.scaling.scale + design.scaling.shift
    amounts = theta[1:] * (model.schema.transform(values[None])[0] - mean)
    terms = model.schema.terms
    sources = [feature for term in terms for feature in term.features]
    sharers = np.array([len(term.features) for term in terms], dtype=np.intp)
    steps = steps_by_feature(data, values, sources, np.repeat(amounts / sharers, sharers))
    return Waterfall(say("Average row"), float(theta[0] + theta[1:] @ mean), steps).largest_first()


@dataclass(frozen=True)
class RowSum:
    """Each array starts with the intercept."""

    x: Floats
    products: Floats
    total: float


def row_sum(model: LinearModel, values: Floats) -> RowSum:
    x = np.concatenate([[1.0], model.schema.transform(values[None])[0]])
    return RowSum(x, products=model.theta[0] * x, total=float(model.theta[0] @ x))
