"""Eight rows on which squared error through h = σ(θx) has two minima, and cross-entropy one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from analysis.cache import cached
from core.arrays import Floats
from core.linear.losses import cross_entropy, sigmoid, sigmoid_derivative, squared_error

X = np.array([1.0, 1, 1, 1, 1, 1, 1, 10])
Y = np.array([1, 1, 1, 1, 1, 1, 0, 0])
THETAS = np.linspace(-2, 4, 301)
RATE, STEPS = 0.5, 3000


@dataclass(frozen=True)
class Cost:
    """One row's cost as a function of z = θx, and its derivative."""

    of_row: Callable[[Floats], Floats]
    slope_of_row: Callable[[Floats], Floats]

    def at(self, theta: Floats | float) -> Floats:
        return np.asarray(self.of_row(np.multiply.outer(theta, X)).mean(axis=-1))

    def slope(self, theta: float) -> float:
        return float(self.slope_of_row(theta * X) @ X) / len(X)


COSTS = {
    "squared": Cost(
        lambda z: squared_error(z, Y) / 2, lambda z: (sigmoid(z) - Y) * sigmoid_derivative(z)
    ),
    "entropy": Cost(lambda z: cross_entropy(z, Y), lambda z: sigmoid(z) - Y),
}


@cached
def minima_of(name: str) -> tuple[float, ...]:
    """Where the slope turns from falling to rising; the lowest first."""
    cost = COSTS[name]
    slopes = np.array([cost.slope(theta) for theta in THETAS])
    turns = np.flatnonzero((slopes[:-1] < 0) & (slopes[1:] >= 0))
    found = (float(brentq(cost.slope, THETAS[i], THETAS[i + 1])) for i in turns)
    return tuple(sorted(found, key=lambda theta: float(cost.at(theta))))


@cached
def descent_on(name: str, start: float) -> Floats:
    """θ at each step, until it no longer moves."""
    path = [start]
    while len(path) <= STEPS and abs(step := RATE * COSTS[name].slope(path[-1])) > 1e-7:
        path.append(path[-1] - step)
    return np.array(path)


def own_probabilities(theta: float) -> Floats:
    """What each row's own class is given."""
    return sigmoid(theta * X * (2 * Y - 1))


def log_likelihood(theta: Floats | float) -> Floats:
    return -len(X) * COSTS["entropy"].at(theta)
