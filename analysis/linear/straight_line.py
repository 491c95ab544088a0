"""A least-squares line beside a sigmoid, on one feature."""

from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis.cache import cached
from analysis.linear.lessons import lesson_feature, one_term_each
from analysis.linear.matrix import LinearOptions, design_for
from analysis.study import Study, on_axes
from core.arrays import Floats, Ints
from core.linear.fit import LogisticFit, fit_logistic
from core.linear.separation import separated_pairs
from data.dataset import Dataset
from data.schema import Schema
from data.splitting import stratified_sample
from text.numbers import number

FLAT = 1e-9  # a smaller rise over the whole data is rounding


@dataclass(frozen=True)
class StraightLine:
    schema: Schema
    x: Floats  # a sample of the rows, for drawing
    y: Ints
    outliers: int
    outlier_at: tuple[float, int]
    grid: Floats
    line: Floats
    line_before: Floats
    curve: Floats
    sentence: str

    @property
    def name(self) -> str:
        return self.schema.names[0]


def line_lesson(study: Study) -> StraightLine:
    alone = on_axes(study.data, (lesson_feature(study),))
    options = replace(one_term_each(study), standardise=False)
    return _straight_line(alone, options, study.settings[S.OUTLIER])


@cached
def _straight_line(alone: Dataset, options: LinearOptions, distance: float) -> StraightLine:
    design = design_for(alone, options)
    x, y = design.X[:, 0], design.y
    slope_before, intercept_before = _least_squares(x, y)
    # One row in a thousand could not move a line; one in twenty does on any data.
    outliers = max(1, len(y) // 20) if distance else 0
    far, side = float(x.max() + distance * np.ptp(x)), int(slope_before > 0)
    all_x, all_y = np.append(x, [far] * outliers), np.append(y, np.full(outliers, side))
    slope, intercept = _least_squares(all_x, all_y)
    logistic = fit_logistic(all_x[:, None], all_y)
    margin = 0.25 * np.ptp(x)
    grid = np.linspace(x.min() - margin, far + margin, 400)
    outside = int((np.abs(intercept + slope * all_x - 0.5) > 0.5).sum())
    sentences = [_leaving_sentence(slope * np.ptp(x), outside, len(all_y))]
    if min(abs(slope), abs(slope_before), abs(logistic.coef[0])) * np.ptp(x) > FLAT:
        crossing = number((0.5 - intercept) / slope)
        if outliers:
            before = number((0.5 - intercept_before) / slope_before)
            sentences.append(f"It crosses 0.5 at {crossing} (without the outlier, at {before}).")
        else:
            sentences.append(f"It crosses 0.5 at {crossing}.")
        sentences.append(_sigmoid_sentence(all_x, all_y, logistic))
    drawn = stratified_sample(y, 300)
    return StraightLine(
        design.schema,
        x[drawn],
        y[drawn],
        outliers,
        (far, side),
        grid,
        intercept + slope * grid,
        intercept_before + slope_before * grid,
        logistic.predict_proba(grid[:, None])[:, 1],
        " ".join(sentences),
    )


def _least_squares(x: Floats, y: Ints) -> tuple[float, float]:
    slope = float(np.cov(x, y)[0, 1] / x.var(ddof=1))
    return slope, float(y.mean() - slope * x.mean())


def _leaving_sentence(rise: float, outside: int, rows: int) -> str:
    if abs(rise) <= FLAT:
        return "This line is flat. Any slope would take it below 0 and above 1, far enough out."
    if not outside:
        return "Far enough out, a line gives a “probability” below 0 or above 1."
    return (
        "Far enough out, a line gives a “probability” below 0 or above 1, as it does for"
        f" {outside:,} of these {rows:,} rows."
    )


def _sigmoid_sentence(x: Floats, y: Ints, fit: LogisticFit) -> str:
    if separated_pairs(x[:, None], y, fit).any():
        return "This feature separates the classes, so a steeper sigmoid would always fit better."
    return f"The sigmoid crosses at {number(-fit.intercept / fit.coef[0])}."
