"""Why lasso gives zeros: where the cost contours meet the diamond and the circle."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import brentq

from core.arrays import Floats
from core.linear.fit import fit_logistic
from core.linear.losses import cross_entropy, logit, sigmoid
from core.linear.path import regularization_path
from core.linear.separation import separated_pairs
from logitlab.errors import DataError
from logitlab.features.linear.descent import Landscape
from logitlab.features.linear.design_matrix import Design, LinearOptions, design_for
from logitlab.features.linear.settings import LEVELS
from logitlab.features.regularization.settings import BUDGET, PARTNER
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema
from logitlab.text.message import say

SAMPLE_ROWS, MOST_PARTNERS = 1000, 8
LEAST_LAM = 1e-5  # stands in for no penalty, and keeps separated classes finite


@dataclass(frozen=True)
class ConstrainedFit:
    """The best coefficients within a budget: |β₁| + |β₂| for lasso, the length of β for ridge."""

    coef: Floats
    budget: float
    cost: float
    binding: bool  # False if the budget is enough for the unpenalised fit


@dataclass(frozen=True, kw_only=True)
class PenaltyGeometry:
    schema: Schema
    landscape: Landscape
    share: float  # the budget, as a share of the unpenalised |β₁| + |β₂|
    free: Floats  # the unpenalised coefficients
    lasso: ConstrainedFit
    ridge: ConstrainedFit
    separated: bool  # then `free` is where the least penalty stops the coefficients


@cached
def _geometry(
    data: Dataset, axes: tuple[int, ...], levels: tuple[str, ...], share: float | None
) -> PenaltyGeometry:
    """Both fits within a budget. Without a `share`, the budget is one that gives lasso a zero."""
    design, sample, free = _two_features(data, axes, levels)
    spent = float(np.abs(free).sum()) or 1.0
    if share is None:
        share = float(np.clip(np.floor(20 * _corner_share(data, axes, levels)) / 20, 0.1, 0.6))
    budget = share * spent

    low, high = np.minimum(free, -budget), np.maximum(free, budget)
    half_width = 0.62 * (high - low).max()
    across, up = (
        np.linspace(centre - half_width, centre + half_width, 49) for centre in (low + high) / 2
    )
    grid = np.stack(np.meshgrid(across, up), axis=-1)
    costs = np.array([_profile_cost(sample, row) for row in grid])
    terms, sampled = tuple(design.schema.names), sample.cases < design.cases
    return PenaltyGeometry(
        schema=design.schema,
        landscape=Landscape((1, 2), terms, across, up, costs, sampled),
        share=share,
        free=free,
        lasso=_constrained_fit(sample, free, budget, lasso=True),
        ridge=_constrained_fit(sample, free, budget, lasso=False),
        separated=bool(separated_pairs(sample.X, sample.y, fit_logistic(sample.X, sample.y)).any()),
    )


def _constrained_fit(sample: Design, free: Floats, budget: float, *, lasso: bool) -> ConstrainedFit:
    mix, norm = (1, 1) if lasso else (0, 2)

    def coef(log_lam: float) -> Floats:
        return fit_logistic(
            sample.X, sample.y, lam=np.exp(log_lam), l1_ratio=mix, weights=sample.weights
        ).coef

    def excess(log_lam: float) -> float:
        return float(np.linalg.norm(coef(log_lam), norm)) - budget

    weakest, strongest = np.log(LEAST_LAM), 30.0
    binding = bool(np.linalg.norm(free, norm) > budget) and excess(weakest) > 0 > excess(strongest)
    best = coef(brentq(excess, weakest, strongest, xtol=1e-7)) if binding else free
    return ConstrainedFit(best, budget, float(_profile_cost(sample, best[None])[0]), binding)


@cached
def _clearest_partner(data: Dataset, first: int) -> int:
    """A second feature that matters, but that a middling budget still holds at zero."""

    def distance(second: int) -> float:
        try:
            return abs(_corner_share(data, (first, second), ()) - 0.45)
        except DataError:
            return np.inf

    others = [index for index in range(len(data.features)) if index != first]
    return min(others[:MOST_PARTNERS], key=distance, default=first)


def _two_features(
    data: Dataset, axes: tuple[int, ...], levels: tuple[str, ...]
) -> tuple[Design, Design, Floats]:
    """The design, a sample of it, and that sample's unpenalised coefficients."""
    pair = data.only(tuple(dict.fromkeys(axes)))
    design = design_for(pair, LinearOptions(lam=1.0, one_term_each=True, levels=levels))
    if design.X.shape[1] < 2:
        raise DataError(
            say("This picture needs two predictors that vary; choose another predictor.")
        )
    sample = design.sample(SAMPLE_ROWS)
    free = fit_logistic(sample.X, sample.y, lam=LEAST_LAM, weights=sample.weights).coef
    return design, sample, free


def _corner_share(data: Dataset, axes: tuple[int, ...], levels: tuple[str, ...]) -> float:
    """The largest share of the budget at which lasso still holds a coefficient at zero."""
    _, sample, free = _two_features(data, axes, levels)
    lassos = regularization_path(sample.X, sample.y, weights=sample.weights).coefs
    with_a_zero = lassos[(lassos == 0).any(axis=1)]
    return float(np.abs(with_a_zero).max(initial=0) / (np.abs(free).sum() or 1))


def _profile_cost(sample: Design, coefs: Floats) -> Floats:
    """The cost at each β with its own best intercept, so that a contour just touches the budget."""
    y, mean = sample.y, partial(np.average, axis=-1, weights=sample.weights)
    z = coefs @ sample.X.T + logit(mean(y))
    for _ in range(8):
        p = sigmoid(z)
        step = mean(p - y) / (mean(p * (1 - p)) + 1e-9)
        z -= np.clip(step, -1.5, 1.5)[:, None]
    return np.asarray(mean(cross_entropy(z, y)))


def partner_of(study: Study) -> int:
    names, name = study.data.feature_names, study.settings[PARTNER]
    if name in names and name != names[study.axes[0]]:
        return names.index(name)
    return _clearest_partner(study.data.against_rest, study.axes[0])


def geometry_of(study: Study) -> PenaltyGeometry:
    axes, settings = (study.axes[0], partner_of(study)), study.settings
    return _geometry(study.data.against_rest, axes, settings.names(LEVELS), settings[BUDGET])
