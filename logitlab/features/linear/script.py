"""A linear model's part of the exported script."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
from scipy.linalg import orth
from scipy.optimize import minimize
from scipy.special import logsumexp

from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.sklearn_check import (
    check_sklearn,
    logistic_regression,
    sklearn_arguments,
)
from logitlab.kit.page_model import BALANCING, Recipe
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import say

MOST_SAGA_VALUES = 300_000  # with more, trying it would hold up the download
IMPORTS = {
    "orth(": "from scipy.linalg import orth",
    "minimize(": "from scipy.optimize import minimize",
    "expit(": "from scipy.special import expit",
    "logsumexp(": "from scipy.special import logsumexp",
    "softmax(": "from scipy.special import softmax",
    "LogisticRegression(": "from sklearn.linear_model import LogisticRegression",
    "StandardScaler(": "from sklearn.preprocessing import StandardScaler",
}


def fit_firth(X: Any, y: Any, weights: Any) -> Any:
    """Firth's estimates, intercept first. Unlike scikit-learn's, they survive separation."""
    X = np.column_stack([np.ones(len(X)), X])
    basis = orth(X.T)  # in a fold, a column can be constant or repeat others
    X = X @ basis

    def state(theta: Any) -> Any:
        z = X @ theta
        p = np.exp(-np.logaddexp(0, -z))
        information = X.T @ (X * (weights * p * (1 - p))[:, None])
        likelihood = (weights * (y * z - np.logaddexp(0, z))).sum()
        score = likelihood + np.linalg.slogdet(information)[1] / 2
        return p, information, score

    theta = np.zeros(X.shape[1])
    for _ in range(5000):
        p, information, score = state(theta)
        leverage = p * (1 - p) * (X * np.linalg.solve(information, X.T).T).sum(axis=1)
        gradient = X.T @ (weights * (y - p + leverage * (0.5 - p)))
        step = np.linalg.solve(information, gradient)
        while state(theta + step)[2] < score + gradient @ step / 4 - 1e-12 * np.mean(weights):
            step /= 2
        theta += step
        if gradient @ step < 1e-13:
            break
    return (basis @ theta)[None]


def fit_lasso(X: Any, y: Any, weights: Any, lam: float, l1_ratio: float) -> Any:
    """Lasso or the elastic net: coefficients, intercept first.

    scikit-learn's solver for these, saga, is slow or stops short on such data. Here a coefficient
    is one non-negative part less another, which makes the penalty smooth.
    """
    targets = np.eye(y.max() + 1)[y] if y.max() > 1 else y[:, None]
    mean, scale = X.mean(axis=0), np.sqrt(X.var(axis=0) + lam**2 + lam * (1 - l1_ratio))
    Z = np.column_stack([np.ones(len(X)), (X - mean) / scale])
    per_unit = np.concatenate([[0], 1 / scale])[:, None]
    l1, l2 = lam * l1_ratio * per_unit, lam * (1 - l1_ratio) * per_unit**2
    weights = weights / weights.sum()

    def cost_and_slope(parts: Any) -> Any:
        up, down = parts.reshape(2, Z.shape[1], -1)
        z = Z @ (up - down)
        total = np.logaddexp(0, z) if z.shape[1] == 1 else logsumexp(z, axis=1, keepdims=True)
        loss = weights @ (total[:, 0] - (targets * z).sum(axis=1))
        slope = Z.T @ (weights[:, None] * (np.exp(z - total) - targets)) + l2 * (up - down)
        penalty = (l1 * (up + down) + l2 * (up - down) ** 2 / 2).sum()
        return loss + penalty, np.concatenate([l1 + slope, l1 - slope]).ravel()

    parts, lowest = np.zeros(2 * Z.shape[1] * targets.shape[1]), np.inf
    for _ in range(100):  # L-BFGS-B can stall, so it starts again for as long as that helps
        found = minimize(
            cost_and_slope,
            parts,
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, None)] * len(parts),
            options={"ftol": 0, "gtol": 1e-11, "maxcor": 40, "maxiter": 2000},
        )
        if found.fun >= lowest:
            break
        parts, lowest = found.x, found.fun
    up, down = parts.reshape(2, Z.shape[1], -1)
    slopes = (up - down)[1:] / scale[:, None]
    return np.vstack([(up - down)[0] - mean @ slopes, slopes]).T


def linear_recipe(data: Dataset, model: LinearModel, refits: Sequence[LinearModel]) -> Recipe:
    own_lasso = bool(model.options.lam and model.options.mix) and not _saga_agrees(data, model)
    usual = _source(fit_lasso) if own_lasso else "\n".join(_sklearn_solver_source(data, model))
    solvers = (_source(fit_firth) if m.remedy == "firth" else usual for m in (model, *refits))
    functions = [
        *dict.fromkeys(solvers),
        "\n".join(_fit_source(model)),
        _predict_source(data, model),
    ]
    return Recipe(
        library=f"scikit-learn {version('scikit-learn')}",
        imports=[line for name, line in IMPORTS.items() if name in "".join(functions)],
        functions=functions,
        fitting=partial(_fit_call, data, model, "fit_lasso" if own_lasso else "fit_logistic"),
        printing="\n".join(_printing_source(data, model)),
        if_different=say(
            "These are not the app's results: the table has changed, or a solver stopped short."
            " Coefficients (CSV) and Predictions (CSV) in Export hold the app's own model."
        ),
    )


def _saga_agrees(data: Dataset, model: LinearModel) -> bool:
    """Whether saga, scikit-learn's lasso solver, reproduces this model in a trial."""
    promising = model.options.standardise and model.theta[:, 1:].any()
    small = len(data.train) * model.theta.size <= MOST_SAGA_VALUES
    return bool(promising and small and check_sklearn(data, model).difference < 1e-7)


def _fit_call(
    data: Dataset, whole: LinearModel, solver: str, model: LinearModel, prefix: str
) -> str:
    if model.remedy == "firth":
        return f'fit("{prefix}train", fit_firth)'
    arguments = sklearn_arguments(model, 1, len(data.classes))
    lam = 1 / arguments["C"]
    if len(model.schema.names) < len(whole.schema.names):
        lam = lam or 1e-10  # holds at 0 a column that is constant in this fold
    mix = f", l1_ratio={arguments['l1_ratio']:.12g}" if "l1_ratio" in arguments else ""
    return f'fit("{prefix}train", {solver}, lam={lam:.12g}{mix})'


def _sklearn_solver_source(data: Dataset, model: LinearModel) -> Iterator[str]:
    arguments = sklearn_arguments(model, 1, len(data.classes))
    del arguments["C"]
    mix = ", l1_ratio" if arguments.pop("l1_ratio", None) else ""
    yield f"def fit_logistic(X, y, weights, lam{mix}):"
    if mix:
        yield "    weights = weights / weights.max()  # saga overshoots on any that is above 1"
    yield "    C = 1 / (lam * weights.sum()) if lam else np.inf  # lam is the app's λ"
    strength = "alpha=1 / C" if "alpha" in logistic_regression(1).get_params() else "C=C"
    penalty = f"{strength}, l1_ratio=l1_ratio" if mix else strength
    solving = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    yield f"    model = LogisticRegression({penalty}, {solving})"
    yield "    model.fit(X, y, sample_weight=weights)"
    yield "    return np.column_stack([model.intercept_, model.coef_])"


def _fit_source(model: LinearModel) -> Iterator[str]:
    # Without a penalty the scale changes nothing, and solvers do better on standardised columns.
    scales = model.options.standardise or not model.options.lam
    yield "def fit(part, solver, **penalty):"
    yield '    """Coefficients in the units of the table, intercept first."""'
    yield "    X, y, weights = rows_of(part)"
    if scales:
        yield "    scaler = StandardScaler().fit(X, sample_weight=weights)"
        yield "    X = scaler.transform(X)"
    if model.options.balance:
        yield BALANCING
    if model.method == "one-vs-rest":
        yield "    against_rest = [(y == k).astype(int) for k in range(len(CLASSES))]"
        yield "    theta = np.vstack([solver(X, own, weights, **penalty) for own in against_rest])"
    else:
        yield "    theta = solver(X, y, weights, **penalty)"
    if scales:
        yield "    theta[:, 1:] /= scaler.scale_"
        yield "    theta[:, 0] -= theta[:, 1:] @ scaler.mean_"
    yield "    return theta"


def _predict_source(data: Dataset, model: LinearModel) -> str:
    if model.method == "one-vs-rest":
        result = "expit(z) / expit(z).sum(axis=1, keepdims=True)"
    else:
        result = "expit(np.hstack([-z, z]))" if len(data.classes) == 2 else "softmax(z, axis=1)"
    return f"def predict(theta, X):\n    z = theta[:, 0] + X @ theta[:, 1:].T\n    return {result}"


def _printing_source(data: Dataset, model: LinearModel) -> Iterator[str]:
    if model.method == "one-vs-rest":
        theta, classes, against = "model", "CLASSES", '"the rest"'
    elif len(data.classes) == 2:
        theta, classes, against = "model", "CLASSES[1:]", "CLASSES[0]"
    else:
        theta, classes = f"(model - model[{data.reference}])", "CLASSES"
        against = f"CLASSES[{data.reference}]"
    yield f'coefficients = pd.DataFrame({theta}.T, ["intercept", *TERMS], {classes})'
    yield f'print("Log-odds against " + {against}, coefficients.to_string(), sep="\\n")'


def _source(function: Callable[..., Any]) -> str:
    return re.sub(r"(:| ->) (Any|float)\b", "", inspect.getsource(function)).rstrip()
