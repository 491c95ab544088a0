"""A logistic regression on one feature, read at one value of it."""

from dataclasses import dataclass

import numpy as np

from analysis import settings as S
from analysis.common.sliding_value import SlidingValue, sliding_value
from analysis.linear.lessons import lesson_feature, one_term_each
from analysis.linear.matrix import design_for
from analysis.linear.model import LinearModel, linear_model
from analysis.linear.units import is_of_levels
from analysis.study import Study, on_axes
from core.arrays import Floats, Ints
from core.cases import median
from data.splitting import stratified_sample
from text.numbers import round_step


@dataclass(frozen=True, kw_only=True)
class Reading:
    model: LinearModel
    x: Floats  # a sample of the rows, for drawing
    y: Ints
    at: SlidingValue
    unit: float  # a round rise in x, small enough to be drawn

    @property
    def name(self) -> str:
        return self.model.schema.names[0]

    @property
    def theta(self) -> tuple[float, float]:
        intercept, slope = self.model.theta[0].tolist()
        return intercept, slope

    def logit(self, x: Floats | float) -> Floats:
        intercept, slope = self.theta
        return np.asarray(intercept + slope * x)


def reading_of(study: Study) -> Reading:
    alone, options = on_axes(study.data, (lesson_feature(study),)), one_term_each(study)
    model = linear_model(alone, options, "logistic")
    x, y = model.schema.transform(alone.values, alone.train)[:, 0], alone.y[alone.train]
    rows = design_for(alone, options).rows
    drawn, is_level = stratified_sample(y, 300, rows.counts), is_of_levels(model.schema.terms[0])
    wanted = study.settings[S.AT]
    if is_level:
        at = SlidingValue(float(bool(wanted)), low=0.0, high=1.0, step=1.0)
        return Reading(model=model, x=x[drawn], y=y[drawn], at=at, unit=1 - 2 * at.value)
    at = sliding_value(x, median(x, rows.weights), wanted)
    unit = round_step(float(np.ptp(x)) / 3)
    return Reading(model=model, x=x[drawn], y=y[drawn], at=at, unit=unit)
