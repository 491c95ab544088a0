"""The linear model against the boosted trees, on the same held-out rows."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.shap import shap_sample
from logitlab.features.boosting.training import trees_of
from logitlab.features.compare.differences import (
    Difference,
    Measure,
    Predictions,
    differences,
    disputed_classes,
    predictions_by,
)
from logitlab.features.effects.shap import Swarm
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.kit import settings as S
from logitlab.kit.model import Model
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import say

MODEL_TITLES = (say("Linear model"), say("Boosted trees"))


def compared_models(study: Study) -> tuple[Model, Model]:
    """The linear model and the trees. Every pair in this feature is in that order."""
    return linear_of(study), trees_of(study)


def compared_predictions(study: Study) -> list[Predictions]:
    return [predictions_by(study.data, each, study.threshold) for each in compared_models(study)]


def differences_of(study: Study) -> dict[Measure, Difference]:
    """How much better the trees are in each measure; empty if too few rows are held out."""
    return differences(study.data, *compared_predictions(study))


def trees_are_better(study: Study) -> bool:
    """Whether their log loss on the held-out rows is clearly the lower."""
    loss = differences_of(study).get("log loss")
    return loss is not None and loss.winner == 1


@dataclass(frozen=True)
class Dispute:
    """The two classes whose log-odds explain a row."""

    label: int
    contrast: int  # the class that the models differ over most in the other direction
    widest: int  # the class that they differ over most


def dispute_over(study: Study, values: Floats) -> Dispute:
    """The row's classes to explain: the chosen one, or else the most disputed."""
    linear, trees = (model.probabilities(values[None]) for model in compared_models(study))
    widest = int(disputed_classes(linear, trees)[0])
    label = study.shown_class if study.settings[S.SHOWN_CLASS] in study.data.classes else widest
    gaps = (linear - trees)[0]
    along = gaps.copy() if gaps[label] >= 0 else -gaps
    along[label] = np.inf
    return Dispute(label, int(along.argmin()), widest)


def both_swarms(
    data: Dataset, linear: LinearModel, trees: BoostedModel, label: int, contrast: int
) -> tuple[Swarm, Swarm]:
    """Both models' SHAP values in log-odds, since one class's logit has an arbitrary offset."""
    sample = shap_sample(data, trees)

    def swarm(shap: Floats) -> Swarm:
        log_odds = shap[:, 0] if shap.shape[1] == 1 else shap[:, label] - shap[:, contrast]
        return Swarm(sample.rows, log_odds)

    of_linear = linear.shap_values(data, data.values[sample.rows])[..., :-1]
    return swarm(of_linear), swarm(sample.values)
