"""The compiled passes over the rows that linear fits spend their time in."""

import numpy as np

from core.arrays import Floats
from core.compiled import interpretable, vectorised_kernel


@interpretable
@vectorised_kernel
def column_moments(X: Floats) -> tuple[Floats, Floats]:
    """Returns means and standard deviations in one pass. Offsets from row 0 avoid cancellation."""
    total, squares = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    origin = X[0].copy()
    for i in range(X.shape[0]):
        for j in range(X.shape[1]):
            offset = X[i, j] - origin[j]
            total[j] += offset
            squares[j] += offset * offset
    for j in range(X.shape[1]):
        total[j] /= X.shape[0]
        squares[j] = np.sqrt(max(squares[j] / X.shape[0] - total[j] ** 2, 0.0))
        total[j] += origin[j]
    return total, squares


@vectorised_kernel
def binary_loss_and_gradient(
    X: Floats, y: Floats, intercept: float, coef: Floats, gradient: Floats
) -> float:
    """Returns Σ cross-entropy, and adds Σ(h − y)·[1, x] to `gradient`, reading each row once."""
    loss, product, slopes = 0.0, 1.0, gradient[1:]
    z = intercept + dot(X[0], coef)
    for i in range(len(X)):
        # The next row's logit is independent work, done while this row waits for its exp.
        following = intercept + dot(X[min(i + 1, len(X) - 1)], coef)
        small = np.exp(-abs(z))
        error = (1.0 if z >= 0 else small) / (1 + small) - y[i]
        loss += max(z, 0.0) - y[i] * z
        product *= 1 + small  # one logarithm serves many rows
        if product > 1e100:
            loss, product = loss + np.log(product), 1.0
        gradient[0] += error
        for j in range(X.shape[1]):
            slopes[j] += error * X[i, j]
        z = following
    return float(loss + np.log(product))


@vectorised_kernel
def dot(x: Floats, coef: Floats) -> float:
    total = 0.0
    for j in range(len(x)):
        total += x[j] * coef[j]
    return total


@vectorised_kernel
def linear_scores(X: Floats, intercepts: Floats, coef: Floats) -> Floats:
    """Returns intercepts + coef @ X.T. Four rows at a time share each load of a coefficient."""
    scores, last = np.empty((len(coef), len(X))), len(X) - 1
    for a in range(0, len(X), 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        for k in range(len(coef)):
            of_a = of_b = of_c = of_d = intercepts[k]
            for j in range(X.shape[1]):
                of_a += coef[k, j] * X[a, j]
                of_b += coef[k, j] * X[b, j]
                of_c += coef[k, j] * X[c, j]
                of_d += coef[k, j] * X[d, j]
            scores[k, a], scores[k, b], scores[k, c], scores[k, d] = of_a, of_b, of_c, of_d
    return scores


@vectorised_kernel
def summed_rows(X: Floats, errors: Floats) -> Floats:
    """Returns errors @ X. Four rows at a time share each store of a sum."""
    sums, whole = np.zeros((len(errors), X.shape[1])), len(X) - len(X) % 4
    for k in range(len(errors)):
        for i in range(whole, len(X)):
            for j in range(X.shape[1]):
                sums[k, j] += errors[k, i] * X[i, j]
    for i in range(0, whole, 4):
        for k in range(len(errors)):
            a, b, c, d = errors[k, i], errors[k, i + 1], errors[k, i + 2], errors[k, i + 3]
            for j in range(X.shape[1]):
                sums[k, j] += a * X[i, j] + b * X[i + 1, j] + c * X[i + 2, j] + d * X[i + 3, j]
    return sums
