"""Small models with one coefficient for each feature, for the tabs that teach how a model works."""

import math

import numpy as np

from logitlab.features.linear.design_matrix import LinearOptions
from logitlab.features.linear.model import LinearModel, linear_model
from logitlab.features.linear.settings import LEVELS, THETAS
from logitlab.kit import settings as S
from logitlab.kit.axes import most_informative_number
from logitlab.kit.study import Study, on_axes
from logitlab.preparing.dataset import Dataset
from logitlab.text.numbers import round_step


def lesson_feature(study: Study) -> int:
    names, name = study.data.feature_names, study.settings[S.ALONG]
    return names.index(name) if name in names else most_informative_number(study.data)


def lesson_data(study: Study) -> Dataset:
    """The data with no feature but the lesson's."""
    return on_axes(study.data, (lesson_feature(study),))


def one_term_each(study: Study) -> LinearOptions:
    return LinearOptions(one_term_each=True, levels=study.settings.names(LEVELS))


def axes_model(study: Study) -> tuple[Dataset, LinearModel]:
    """The unpenalised model with one coefficient for each axis."""
    pair = on_axes(study.data, study.axes)
    return pair, linear_model(pair, one_term_each(study), "logistic")


def theta_limits(model: LinearModel) -> list[float]:
    """How far each slider should go: well past the optimum, to a round number."""
    slopes = np.maximum(2 * np.abs(model.theta[0, 1:]), 3 / model.scaling.scale)
    intercept = max(2 * abs(model.theta[0, 0]), 5.0)
    return [math.ceil(r / round_step(r)) * round_step(r) for r in (intercept, *slopes.tolist())]


def with_slider_theta(study: Study, model: LinearModel) -> LinearModel:
    theta = [study.settings[each] for each in THETAS[: model.theta.shape[1]]]
    return model.with_theta(np.array([theta]))
