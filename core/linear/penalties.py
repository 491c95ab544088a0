"""The elastic net, λ·(a‖β‖₁ + (1−a)/2·‖β‖²). Lasso is a = 1 and ridge is a = 0."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, check_number

# Ridge never makes a coefficient zero, so its path starts where this much lasso would.
SMALLEST_L1_RATIO = 0.001


def soft_threshold(value: Floats, amount: Floats | float) -> Floats:
    return np.asarray(np.sign(value) * np.maximum(np.abs(value) - amount, 0.0))


@dataclass(frozen=True)
class ElasticNet:
    """The L1 and L2 strength on each parameter; both are 0 on an intercept."""

    l1: Floats
    l2: Floats

    @classmethod
    def of(cls, lam: float, l1_ratio: float, scale: Floats, outputs: int) -> "ElasticNet":
        """Returns the penalty on β, rescaled to apply to rows of [intercept, β·scale]."""
        check_number("lam", lam, 0)
        check_number("l1_ratio", l1_ratio, 0, 1)
        per_unit = np.tile(np.concatenate([[0.0], 1 / scale]), (outputs, 1))
        return cls(lam * l1_ratio * per_unit, lam * (1 - l1_ratio) * per_unit**2)

    def value(self, theta: Floats) -> float:
        return float(np.vdot(self.l1, np.abs(theta)) + np.vdot(self.l2 * theta, theta) / 2)

    def violation(self, theta: Floats, gradient: Floats) -> Floats:
        """Returns each parameter's distance from its optimality condition, given the gradient."""
        smooth = gradient + self.l2 * theta
        at_zero = np.maximum(np.abs(smooth) - self.l1, 0.0)
        return np.where(theta == 0, at_zero, np.abs(smooth + self.l1 * np.sign(theta)))


def lambda_max(gradient_at_zero: Floats, l1_ratio: float) -> float:
    """Returns max|Xᵀ(y − ȳ)| / (m·a), the smallest λ that makes every coefficient zero."""
    return float(np.abs(gradient_at_zero).max()) / (l1_ratio or SMALLEST_L1_RATIO)


def lambda_to_c(lam: float, rows: float) -> float:
    """Returns scikit-learn's C = 1/(mλ). It sums the loss, where this package takes the mean."""
    return 1 / (rows * lam) if lam else float("inf")
