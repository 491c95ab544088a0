"""Small models on the axes alone, for the lessons on lines, costs and θ."""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis.cache import cached
from analysis.common.axes import telling_number
from analysis.common.evaluation import log_predictions
from analysis.linear.matrix import LinearOptions, design_for
from analysis.linear.model import LinearModel, linear_model
from analysis.study import Study, on_axes
from core.arrays import Floats, Ints
from core.linear.fit import LogisticFit, fit_logistic
from core.linear.losses import cross_entropy, squared_error
from core.linear.penalties import ElasticNet
from core.linear.separation import separated_pairs
from data.dataset import Dataset
from data.schema import Schema
from data.splitting import stratified_sample
from text.lists import quoted
from text.numbers import number, round_step, superscript
from text.table import Cell, TextTable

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


@dataclass(frozen=True)
class CostSlice:
    schema: Schema
    weights: Floats
    cross_entropy: Floats
    squared_error: Floats

    @property
    def name(self) -> str:
        return self.schema.names[0]


def lesson_feature(study: Study) -> int:
    names, name = study.data.feature_names, study.settings[S.ALONG]
    return names.index(name) if name in names else telling_number(study.data)


def one_term_each(study: Study) -> LinearOptions:
    return LinearOptions(one_term_each=True, levels=study.settings.names(S.LEVELS))


def level_notes(schema: Schema) -> list[str]:
    """What became of each category that was given a single coefficient."""
    return [
        f"{quoted(term.name)} is 1 for that level and 0 for any other, so the other levels are not"
        " told apart."
        for term in schema.terms
        if term.group is not None and len(schema.groupings[term.feature].names) > 2
    ]


def axes_model(study: Study) -> tuple[Dataset, LinearModel]:
    """The unpenalised model with one coefficient for each axis."""
    pair = on_axes(study.data, study.axes)
    return pair, linear_model(pair, one_term_each(study), "logistic")


def theta_reach(model: LinearModel) -> list[float]:
    """How far each slider should go: well past the optimum, to a round number."""
    slopes = np.maximum(2 * np.abs(model.theta[0, 1:]), 3 / model.scaling.scale)
    intercept = max(2 * abs(model.theta[0, 0]), 5.0)
    return [math.ceil(r / round_step(r)) * round_step(r) for r in (intercept, *slopes.tolist())]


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


def _least_squares(x: Floats, y: Ints) -> tuple[float, float]:
    slope = float(np.cov(x, y)[0, 1] / x.var(ddof=1))
    return slope, float(y.mean() - slope * x.mean())


def cost_lesson(study: Study) -> CostSlice:
    alone = on_axes(study.data, (lesson_feature(study),))
    return _cost_slice(alone, replace(one_term_each(study), balance=study.settings[S.BALANCE]))


@cached
def _cost_slice(alone: Dataset, options: LinearOptions) -> CostSlice:
    """Both costs along the weight of one standardised feature, with the intercept at 0."""
    design = design_for(alone, options)
    rows = stratified_sample(design.y, 5000)
    row_weights = None if design.weights is None else design.weights[rows]
    weights = np.linspace(-10, 10, 161)
    z, y = np.outer(weights, design.X[rows, 0]), design.y[rows]
    return CostSlice(
        design.schema,
        weights,
        np.average(cross_entropy(z, y), axis=1, weights=row_weights),
        np.average(squared_error(z, y), axis=1, weights=row_weights),
    )


def one_quantity(data: Dataset, model: LinearModel) -> TextTable:
    """From the likelihood to the cost that the fit lowered, with its weights and its penalty."""
    rows, weights = len(data.train), design_for(data, model.options).weights
    logs = log_predictions(data, model, "training")[np.arange(rows), data.y[data.train]]
    first = [number(p) for p in np.exp(logs[:3])]
    if weights is None:
        meaning = "the product of each row's probability for its own class"
        log_likelihood, factors, terms = float(logs.sum()), first, [f"log {p}" for p in first]
    else:
        meaning = "the product of each row's probability for its own class, to its weight's power"
        log_likelihood = float(weights @ logs)
        factors = [f"{p}^{number(w)}" for p, w in zip(first, weights, strict=False)]
        terms = [f"{number(w)}·log {p}" for p, w in zip(first, weights, strict=False)]
    more = ["…"] if rows > len(first) else []
    cost = -log_likelihood / rows
    lines: list[list[Cell]] = [
        ["Likelihood L", meaning, " × ".join(factors + more), _exponential(log_likelihood)],
        [
            "Log-likelihood",
            "log L, so the product becomes a sum",
            " + ".join(terms + more),
            log_likelihood,
        ],
        ["Cross-entropy J", "−log L / m", f"{number(-log_likelihood, 6)} / {rows:,}", cost],
    ]
    if model.options.lam:
        penalty = _penalty(model)
        sum_ = f"{number(cost, 6)} + {number(penalty, 6)}"
        lines.append(["Penalised cost", "J + penalty, which this fit lowers", sum_, cost + penalty])
    return TextTable(["Name", "Meaning", "With this fit", "Value"], lines, digits=6)


def _penalty(model: LinearModel) -> float:
    options, scale = model.options, model.scaling.scale
    return ElasticNet.of(options.lam, options.mix, 1 / scale, 1).value(model.theta)


def _exponential(log: float) -> str:
    """A likelihood is soon too small for a float."""
    power, fraction = divmod(log / math.log(10), 1)
    if power > -4:
        return number(math.exp(log))
    return f"{10**fraction:.3f} × 10{superscript(int(power))}"
