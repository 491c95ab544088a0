"""Small models on the axes alone, for the lessons on lines, costs and θ."""

import math
from dataclasses import dataclass

import numpy as np

from analysis import settings as S
from analysis.axes import telling_number
from analysis.cache import cached
from analysis.coefficients import likelihood
from analysis.design import LinearOptions, design_for
from analysis.evaluation import predictions
from analysis.linear import LinearModel, linear_model
from analysis.study import Study, on_axes
from analysis.words import Cell, TextTable, number, round_step
from core.arrays import Floats, Ints
from core.linear.fit import fit_logistic
from core.linear.losses import cross_entropy, squared_error
from data.dataset import Dataset
from data.encoding import SUPERSCRIPTS
from data.splitting import stratified_sample

ONE_TERM_EACH = LinearOptions(one_term_each=True)


@dataclass(frozen=True)
class StraightLine:
    name: str
    x: Floats  # a sample of the rows, for drawing
    y: Ints
    outliers: int
    outlier_at: tuple[float, int]
    grid: Floats
    line: Floats
    line_before: Floats
    curve: Floats
    sentence: str


@dataclass(frozen=True)
class CostSlice:
    name: str
    weights: Floats
    cross_entropy: Floats
    squared_error: Floats


def lesson_feature(study: Study) -> int:
    names, name = study.data.feature_names, study.settings[S.ALONG]
    return names.index(name) if name in names else telling_number(study.data)


def axes_model(data: Dataset, axes: tuple[int, ...]) -> tuple[Dataset, LinearModel]:
    """The unpenalised model with one coefficient for each axis."""
    pair = on_axes(data, axes)
    return pair, linear_model(pair, ONE_TERM_EACH, "logistic")


def theta_reach(model: LinearModel) -> list[float]:
    """How far each slider should go: well past the optimum, to a round number."""
    slopes = np.maximum(2 * np.abs(model.theta[0, 1:]), 3 / model.scaling.scale)
    intercept = max(2 * abs(model.theta[0, 0]), 5.0)
    return [math.ceil(r / round_step(r)) * round_step(r) for r in (intercept, *slopes.tolist())]


@cached
def straight_line(data: Dataset, feature: int, distance: float) -> StraightLine:
    design = design_for(
        on_axes(data, (feature,)), LinearOptions(standardise=False, one_term_each=True)
    )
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
    seen = f", as it does for {outside:,} of these {len(all_y):,} rows" * bool(outside)
    sentence = f"Far enough out, a line gives a “probability” below 0 or above 1{seen}."
    if min(abs(slope), abs(slope_before), abs(logistic.coef[0])) * np.ptp(x) > 1e-9:
        moved = (
            f" (without the outlier, at {number((0.5 - intercept_before) / slope_before)})"
            if outliers
            else ""
        )
        sentence += (
            f" It crosses 0.5 at {number((0.5 - intercept) / slope)}{moved}; the sigmoid crosses at"
            f" {number(-logistic.intercept / logistic.coef[0])}."
        )
    drawn = stratified_sample(y, 300)
    return StraightLine(
        design.encoding.names[0],
        x[drawn],
        y[drawn],
        outliers,
        (far, side),
        grid,
        intercept + slope * grid,
        intercept_before + slope_before * grid,
        logistic.predict_proba(grid[:, None])[:, 1],
        sentence,
    )


def _least_squares(x: Floats, y: Ints) -> tuple[float, float]:
    slope = float(np.cov(x, y)[0, 1] / x.var(ddof=1))
    return slope, float(y.mean() - slope * x.mean())


@cached
def cost_slice(data: Dataset, feature: int) -> CostSlice:
    """Both costs along the weight of one standardised feature, with the intercept at 0."""
    design = design_for(on_axes(data, (feature,)), ONE_TERM_EACH)
    rows = stratified_sample(design.y, 5000)
    weights = np.linspace(-10, 10, 161)
    z, y = np.outer(weights, design.X[rows, 0]), design.y[rows]
    return CostSlice(
        design.encoding.names[0],
        weights,
        cross_entropy(z, y).mean(axis=1),
        squared_error(z, y).mean(axis=1),
    )


def one_quantity(data: Dataset, model: LinearModel) -> TextTable:
    rows, log_likelihood = len(data.train), likelihood(data, model).log_likelihood
    first = predictions(data, model, "Training")[np.arange(min(3, rows)), data.y[data.train[:3]]]
    more = rows > len(first)
    power, fraction = divmod(log_likelihood / math.log(10), 1)
    product = (
        number(math.exp(log_likelihood))
        if power > -4
        else f"{10**fraction:.3f} × 10⁻{f'{-power:.0f}'.translate(SUPERSCRIPTS)}"
    )
    lines: list[list[Cell]] = [
        [
            "Likelihood L",
            "the product of each row's probability for its own class",
            " × ".join(map(number, first)) + " × …" * more,
            product,
        ],
        [
            "Log-likelihood",
            "log L, so the product becomes a sum",
            " + ".join(f"log {number(p)}" for p in first) + " + …" * more,
            log_likelihood,
        ],
        [
            "Cross-entropy J",
            "−log L / m",
            f"{number(-log_likelihood, 6)} / {rows:,}",
            -log_likelihood / rows,
        ],
    ]
    return TextTable(["Name", "Meaning", "With this fit", "Value"], lines, digits=6)
