"""SHAP values for many rows: (rows, features + 1), with the base last.

A row's sum is the log-odds of the positive class; of more than two, the predicted class's logit.
"""

import numpy as np

from analysis.boosting.model import BoostedModel
from analysis.common.model import Model
from analysis.linear.model import LinearModel
from analysis.scoring.rows import Scored
from analysis.scoring.training import term_means
from core.arrays import Floats, Ints, row_blocks
from core.boosting.xgboost_json import to_xgboost_json
from data.dataset import Dataset
from data.schema import Schema

BLOCK_ROWS = 8192


def contributions_of(data: Dataset, model: Model, scored: Scored) -> Floats:
    if isinstance(model, BoostedModel):
        return tree_contributions(model, scored)
    assert isinstance(model, LinearModel)
    return linear_contributions(model, scored, term_means(data, model))


def linear_contributions(model: LinearModel, scored: Scored, means: Floats) -> Floats:
    """θ·(x − the mean), by column."""
    theta, shares = model.theta, _shares(model.schema)
    if len(theta) == 2:
        theta = theta[1:] - theta[:1] if model.method == "softmax" else theta[1:]
    outputs, bases = _outputs(scored), theta[:, 0] + theta[:, 1:] @ means
    found = np.empty((len(outputs), len(model.schema.features) + 1), order="F")
    for block in row_blocks(len(outputs), BLOCK_ROWS):
        X = model.schema.transform(scored.values[block])
        found[block, :-1] = (theta[outputs[block], 1:] * (X - means)) @ shares
    found[:, -1] = bases[outputs]
    return found


def tree_contributions(model: BoostedModel, scored: Scored) -> Floats:
    """TreeSHAP by XGBoost, which works in single precision. It needs no training rows."""
    import xgboost  # slow to import, and seldom needed

    booster = xgboost.Booster(model_file=bytearray(to_xgboost_json(model.ensemble).encode()))
    outputs, shares = _outputs(scored), _shares(model.schema)
    found = np.empty((len(outputs), len(model.schema.features) + 1), order="F")
    for block in row_blocks(len(outputs), BLOCK_ROWS):
        X = model.schema.transform(scored.values[block])
        every = booster.predict(xgboost.DMatrix(X), pred_contribs=True)
        own = every.reshape(len(X), -1, X.shape[1] + 1)[np.arange(len(X)), outputs[block]]
        found[block, :-1], found[block, -1] = own[:, :-1] @ shares, own[:, -1]
    return found


def _outputs(scored: Scored) -> Ints:
    """Whose logit is explained, for each row."""
    rows, classes = scored.probabilities.shape
    return np.zeros(rows, np.intp) if classes == 2 else scored.probabilities.argmax(axis=1)


def _shares(schema: Schema) -> Floats:
    """(terms, features). A product goes equally to its columns."""
    shares = np.zeros((len(schema.terms), len(schema.features)))
    for row, term in zip(shares, schema.terms, strict=True):
        row[list(term.features)] = 1 / len(term.features)
    return shares
