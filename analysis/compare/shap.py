"""Both models' SHAP values for the same rows, in the log-odds of one class against another."""

from analysis.boosting.model import BoostedModel
from analysis.boosting.shap_importance import shap_sample
from analysis.common.shap import Swarm, column_shares
from analysis.compare.scores import ModelKind
from analysis.linear.model import LinearModel
from analysis.scoring.training import term_means
from data.dataset import Dataset


def both_swarms(
    data: Dataset, linear: LinearModel, trees: BoostedModel, label: int, rival: int
) -> dict[ModelKind, Swarm]:
    """One class's logit would not do: each model is free to add anything to all of them."""
    sample = shap_sample(data, trees)
    of_trees = sample.values[:, 0]
    if trees.several_classes:
        of_trees = sample.values[:, label] - sample.values[:, rival]
    theta = linear.theta[0] if len(linear.theta) == 1 else linear.theta[label] - linear.theta[rival]
    centred = linear.schema.transform(data.values, sample.rows) - term_means(data, linear)
    of_linear = (theta[1:] * centred) @ column_shares(linear.schema)
    return {"linear": Swarm(sample.rows, of_linear), "trees": Swarm(sample.rows, of_trees)}
