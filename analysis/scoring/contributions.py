"""SHAP values for many rows: (rows, features + 1), with the base last.

A row's sum is the log-odds of the positive class; of more than two, the predicted class's logit.
"""

import numpy as np

from analysis.boosting.model import BoostedModel
from analysis.boosting.shap import shap_values
from analysis.common.model import Model
from analysis.common.shap import column_shares
from analysis.linear.model import LinearModel
from analysis.scoring.rows import Scored
from analysis.scoring.training import term_means
from core import progress
from core.arrays import Floats, Ints, row_blocks
from core.progress import Task
from data.dataset import Dataset

BLOCK_ROWS = 8192


def contributions_of(data: Dataset, model: Model, scored: Scored) -> Floats:
    if isinstance(model, BoostedModel):
        return tree_contributions(model, scored)
    assert isinstance(model, LinearModel)
    return linear_contributions(model, scored, term_means(data, model))


def linear_contributions(model: LinearModel, scored: Scored, means: Floats) -> Floats:
    """θ·(x − the mean), by column."""
    theta, shares = model.theta, column_shares(model.schema)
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
    """It needs no training rows."""
    outputs = _outputs(scored)
    found = np.empty((len(outputs), len(model.schema.features) + 1), order="F")
    blocks = row_blocks(len(outputs), BLOCK_ROWS)
    for done, block in enumerate(blocks):
        with progress.step_of(Task.EXPLAINING, done, len(blocks)):
            every = shap_values(model, scored.values[block])
        found[block] = every[np.arange(len(every)), outputs[block]]
    return found


def _outputs(scored: Scored) -> Ints:
    """Whose logit is explained, for each row."""
    rows, classes = scored.probabilities.shape
    return np.zeros(rows, np.intp) if classes == 2 else scored.probabilities.argmax(axis=1)
