"""Plain gradient descent, as it is taught, with every step recorded."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from core import progress
from core.arrays import Floats, as_finite_matrix, as_labels, as_weights, check_count, check_number
from core.linear.losses import losses_and_probabilities, one_hot, targets_for
from core.linear.penalties import ElasticNet, soft_threshold
from core.progress import Task

Verdict = Literal["converged", "still falling", "diverged"]
CLOSE_ENOUGH = 1e-4


@dataclass(frozen=True)
class Descent:
    """Entry t is the state after t updates. θ is (outputs, 1 + columns), intercept first."""

    thetas: Floats
    gradients: Floats
    costs: Floats

    def verdict(self, lowest_cost: float) -> Verdict:
        """Judges the descent. A late rise in the cost means that the learning rate is too high."""
        if self.costs[-1] - lowest_cost < CLOSE_ENOUGH:
            return "converged"
        late = self.costs[(len(self.costs) - 1) // 2 :]
        if self.costs[-1] > self.costs[0] or (np.diff(late) > 1e-12).any():
            return "diverged"
        return "still falling"


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    *,
    learning_rate: float,
    iterations: int,
    lam: float = 0,
    l1_ratio: float = 0,
    weights: ArrayLike | None = None,
    use_softmax: bool = False,
) -> Descent:
    """θⱼ ← θⱼ − α·mean((h − y)·xⱼ) from θ = 0. Ridge adds to the gradient; L1 soft-thresholds."""
    matrix = as_finite_matrix(X)
    labels, classes = as_labels(y, len(matrix))
    check_number("learning_rate", learning_rate, 0, above=True)
    check_count("iterations", iterations, 1)
    targets = one_hot(labels, classes) if use_softmax else targets_for(labels, classes)
    penalty = ElasticNet.of(lam, l1_ratio, np.ones(matrix.shape[1]), len(targets))
    given = as_weights(weights, len(matrix))
    shares = (np.ones(len(matrix)) if given is None else given) / len(matrix)
    design = np.column_stack([np.ones(len(matrix)), matrix])

    theta = np.zeros((len(targets), design.shape[1]))
    thetas, gradients, costs = [], [], []
    for step in range(iterations + 1):
        progress.report(Task.DESCENDING, step / iterations)
        losses, h = losses_and_probabilities(theta @ design.T, targets)
        gradient = ((h - targets) * shares) @ design + penalty.l2 * theta
        thetas.append(theta)
        gradients.append(gradient)
        costs.append(losses @ shares + penalty.value(theta))
        if costs[-1] > 1e30:  # the next steps would overflow
            break
        theta = soft_threshold(theta - learning_rate * gradient, learning_rate * penalty.l1)
    return Descent(np.array(thetas), np.array(gradients), np.array(costs))
