import numpy as np
from scipy.special import expit, softmax
from sklearn import datasets


def standardised(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return (X - X.mean(axis=0)) / X.std(axis=0), y


def noisy_classes(rows, columns, classes=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    signal = min(columns, 6)
    logits = X[:, :signal] @ rng.normal(size=(signal, classes)) * 0.7
    y = (logits + rng.gumbel(size=(rows, classes))).argmax(axis=1)
    y[:classes] = np.arange(classes)
    return X, y


def optimality_gap(X, y, intercept, coef, lam, l1_ratio):
    """The largest violation of the optimality conditions, worked out apart from the solver."""
    coef = np.atleast_2d(coef)
    logits = X @ coef.T + intercept
    if len(coef) == 1:
        errors = expit(logits) - y[:, None]
    else:
        errors = softmax(logits, axis=1) - np.eye(len(coef))[y]
    slope = errors.T @ X / len(y) + lam * (1 - l1_ratio) * coef
    l1 = lam * l1_ratio
    gaps = np.where(coef == 0, np.abs(slope) - l1, np.abs(slope + l1 * np.sign(coef)))
    return max(gaps.max(), np.abs(errors.mean(axis=0)).max())
