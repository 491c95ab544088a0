"""Numbers of “Why a sigmoid”: a least-squares line and a logistic fit, on one feature."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.linear.fit import fit_logistic
from core.linear.separation import separated_pairs
from core.weighted_statistics import Counts, Weights, cases_where, median, rows_of_cases
from logitlab.features.linear.coefficients.estimates import has_only_indicators
from logitlab.features.linear.design_matrix import LinearOptions, design_for
from logitlab.features.linear.model import LinearModel, linear_model
from logitlab.features.linear.small_models import lesson_data, one_term_each
from logitlab.features.logistic.settings import OUTLIER
from logitlab.features.one_row.value_slider import SlidingValue, sliding_value
from logitlab.kit import settings as S
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema
from logitlab.preparing.splitting import stratified_sample
from logitlab.text.numbers import round_step

MOST_DRAWN = 300
FLAT_RISE = 1e-9  # a smaller rise over the whole data is rounding


@dataclass(frozen=True)
class Crossings:
    """Where each fit passes 0.5."""

    line: float
    line_before: float  # without the outliers
    sigmoid: float | None  # None if the classes are separated


@dataclass(frozen=True, kw_only=True)
class LineAndSigmoid:
    schema: Schema
    x: Floats  # a sample of the rows, for drawing
    y: Ints
    outliers: int
    outlier_at: tuple[float, int]
    grid: Floats
    line: Floats
    line_before: Floats
    curve: Floats
    rows: int  # with the outliers
    outside: int  # of those, the rows where the line is below 0 or above 1
    is_flat: bool
    crossings: Crossings | None  # None if a line or the sigmoid is flat

    @property
    def feature(self) -> Feature:
        return _feature_drawn(self.schema)


def line_and_sigmoid(study: Study) -> LineAndSigmoid:
    options = replace(one_term_each(study), standardise=False)
    return _straight_line(lesson_data(study), options, study.settings[OUTLIER])


@cached
def _straight_line(alone: Dataset, options: LinearOptions, distance: float) -> LineAndSigmoid:
    design = design_for(alone, options)
    x, y = design.X[:, 0], design.y
    slope_before, intercept_before = _least_squares(x, y, design.rows.weights)
    # One row in a thousand could not move a line; one in twenty does on any data.
    outliers = max(1, design.cases // 20) if distance else 0
    far, side = float(x.max() + distance * np.ptp(x)), int(slope_before > 0)
    all_x, all_y = (np.append(x, far), np.append(y, side)) if outliers else (x, y)
    weights, counts = (
        _with_outliers(each, len(y), outliers) for each in (design.rows.weights, design.rows.counts)
    )
    slope, intercept = _least_squares(all_x, all_y, weights)
    logistic = fit_logistic(all_x[:, None], all_y, weights=weights)
    margin = 0.25 * np.ptp(x)
    grid = np.linspace(x.min() - margin, far + margin, 400)
    crossings = None
    if min(abs(slope), abs(slope_before), abs(logistic.coef[0])) * np.ptp(x) > FLAT_RISE:
        separated = separated_pairs(all_x[:, None], all_y, logistic, weights).any()
        crossings = Crossings(
            line=(0.5 - intercept) / slope,
            line_before=(0.5 - intercept_before) / slope_before,
            sigmoid=None if separated else -logistic.intercept / logistic.coef[0],
        )
    drawn = _spread_sample(x, y, design.rows.counts)
    return LineAndSigmoid(
        schema=design.schema,
        x=x[drawn],
        y=y[drawn],
        outliers=outliers,
        outlier_at=(far, side),
        grid=grid,
        line=intercept + slope * grid,
        line_before=intercept_before + slope_before * grid,
        curve=logistic.predict_proba(grid[:, None])[:, 1],
        rows=design.cases + outliers,
        outside=cases_where(np.abs(intercept + slope * all_x - 0.5) > 0.5, counts),
        is_flat=bool(abs(slope) * np.ptp(x) <= FLAT_RISE),
        crossings=crossings,
    )


def _spread_sample(x: Floats, y: Ints, counts: Counts) -> Ints:
    """The rows to draw: of each class its share, at evenly spaced quantiles of x.

    A random handful of a rare class could lie apart from the other class by chance.
    """
    drawn = []
    for label, quota in enumerate(np.bincount(y[stratified_sample(y, MOST_DRAWN, counts)])):
        own = np.flatnonzero(y == label)
        own = own[np.argsort(x[own], kind="stable")]
        cases = np.ones(len(own)) if counts is None else counts[own]
        drawn.append(own[rows_of_cases((np.arange(quota) + 0.5) * cases.sum() / quota, cases)])
    return np.sort(np.concatenate(drawn))


def _with_outliers(weights: Weights, rows: int, outliers: int) -> Weights:
    """The weights with one more row, which stands for all the outliers."""
    if not outliers:
        return weights
    return np.append(np.ones(rows, np.intp) if weights is None else weights, outliers)


def _least_squares(x: Floats, y: Ints, weights: Weights) -> tuple[float, float]:
    variance, covariance = np.cov(x, y, aweights=weights, bias=True)[0]
    slope = float(covariance / variance)
    return slope, float(np.average(y - slope * x, weights=weights))


@dataclass(frozen=True, kw_only=True)
class OneFeatureFit:
    """A logistic regression on one feature, and the value at which it is read."""

    model: LinearModel
    x: Floats  # a sample of the rows, for drawing
    y: Ints
    at: SlidingValue
    unit: float  # a round rise in x, small enough to be drawn

    @property
    def feature(self) -> Feature:
        return _feature_drawn(self.model.schema)

    @property
    def theta(self) -> tuple[float, float]:
        intercept, slope = self.model.theta[0].tolist()
        return intercept, slope

    def logit(self, x: Floats | float) -> Floats:
        intercept, slope = self.theta
        return np.asarray(intercept + slope * x)


def one_feature_fit(study: Study) -> OneFeatureFit:
    alone, options = lesson_data(study), one_term_each(study)
    model = linear_model(alone, options, "logistic")
    x, y = model.schema.transform(alone.values, alone.train)[:, 0], alone.y[alone.train]
    rows = design_for(alone, options).rows
    drawn, wanted = _spread_sample(x, y, rows.counts), study.settings[S.AT]
    if has_only_indicators(model.schema.terms[0]):
        at = SlidingValue(float(bool(wanted)), low=0.0, high=1.0, step=1.0)
        unit = 1 - 2 * at.value  # to the other level
    else:
        at = sliding_value(x, median(x, rows.weights), wanted)
        unit = round_step(float(np.ptp(x)) / 3)
    return OneFeatureFit(model=model, x=x[drawn], y=y[drawn], at=at, unit=unit)


def _feature_drawn(schema: Schema) -> Feature:
    """What x is: the feature itself, or a level's indicator as a plain number."""
    (feature,), name = schema.features, schema.names[0]
    return feature if name == feature.name else Feature(name)
