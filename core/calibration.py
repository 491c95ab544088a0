"""How well predicted probabilities match observed rates. `rows.y` is 1 for the event."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from core.arrays import Floats
from core.linear.fit import fit_logistic
from core.rows import Z_95, Estimate, Rows
from core.weighted_statistics import quantiles

SMALLEST_PROBABILITY = 1e-12  # a probability of 0 or 1 has no log-odds
MOST_BINS, CASES_PER_BIN = 10, 12


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """A calibration curve's points, and the calibration slope and intercept."""

    predicted: Floats  # the mean in each bin; the bins are of about equal size
    observed: Floats
    intervals: Floats  # (2, bins): the 95% interval of each observed rate
    slope: Estimate | None  # None if the probabilities do not vary, or separate the classes
    intercept: Estimate


def calibration(rows: Rows, p: Floats) -> Calibration:
    """Returns the calibration of the probabilities `p`. The rows must hold both classes."""
    count = int(np.clip(rows.cases // CASES_PER_BIN, 2, MOST_BINS))
    weights = np.ones(len(p)) if rows.weights is None else rows.weights
    bin_of = np.searchsorted(quantiles(p, np.arange(1, count) / count, weights), p)
    bins = [bin_of == each for each in np.unique(bin_of)]
    rates = np.array([observed_rate(rows.where(each)) for each in bins]).T
    log_odds = logit(p.clip(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY))
    return Calibration(
        predicted=np.array([np.average(p[each], weights=weights[each]) for each in bins]),
        observed=rates[0],
        intervals=rates[1:],
        slope=_slope(rows, log_odds, weights),
        intercept=_intercept(rows, log_odds, weights),
    )


def observed_rate(rows: Rows) -> tuple[float, float, float]:
    """Returns the event's rate, and Wilson's 95% interval for the effective sample size."""
    rate = float(np.average(rows.y, weights=rows.weights))
    variance = rows.scatter((rows.y - rate)[:, None] / rows.total_weight)[0, 0]
    # The errors of one or two groups can cancel, which says nothing of their precision.
    size = min(rate * (1 - rate) / variance, rows.cases) if variance > 1e-24 else rows.units
    shrinkage = Z_95**2 / size
    half_width = np.sqrt(shrinkage * rate * (1 - rate) + shrinkage**2 / 4)
    low, high = (rate + shrinkage / 2 + np.array([-half_width, half_width])) / (1 + shrinkage)
    return rate, float(np.clip(low, 0, rate)), float(np.clip(high, rate, 1))


def _slope(rows: Rows, log_odds: Floats, weights: Floats) -> Estimate | None:
    """Returns the slope of a logistic regression of the event on the predicted log-odds."""
    events, others = log_odds[rows.y == 1], log_odds[rows.y == 0]
    if min(events.max() - others.min(), others.max() - events.min()) < 1e-6:
        return None
    fit = fit_logistic(log_odds[:, None], rows.y, weights=weights)
    p = expit(fit.logits(log_odds[:, None]))
    curvature = weights * p * (1 - p)
    centred = log_odds - np.average(log_odds, weights=curvature)
    return rows.estimate(float(fit.coef[0]), (rows.y - p) * centred / (curvature @ centred**2))


def _intercept(rows: Rows, log_odds: Floats, weights: Floats) -> Estimate:
    """Returns the shift in log-odds that makes the mean probability equal the observed rate."""
    shift = float(brentq(lambda shift: weights @ (rows.y - expit(log_odds + shift)), -80, 80))
    p = expit(log_odds + shift)
    return rows.estimate(
        shift, (rows.y - p) / max(float(weights @ (p * (1 - p))), SMALLEST_PROBABILITY)
    )
