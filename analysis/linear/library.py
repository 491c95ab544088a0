"""Our settings as scikit-learn takes them, for the check and the exported script."""

from typing import Any

from sklearn.linear_model import LogisticRegression

from analysis.linear.model import LinearModel
from core.linear.penalties import lambda_to_c


def sklearn_arguments(model: LinearModel, rows: float, classes: int) -> dict[str, Any]:
    lam, mix = model.options.lam, model.options.mix
    if model.method == "softmax" and classes == 2:
        # scikit-learn fits one vector β where softmax has ±β/2, which halves the ridge part.
        lam, mix = lam * (1 + mix) / 2, 2 * mix / (1 + mix)
    if lam and mix:
        return {
            "C": lambda_to_c(lam, rows),
            "l1_ratio": mix,
            "solver": "saga",
            "tol": 1e-9,
            "max_iter": 20_000,
            "random_state": 0,
        }
    solver = "newton-cholesky" if model.theta.size <= 2000 else "newton-cg"
    return {"C": lambda_to_c(lam, rows), "solver": solver, "tol": 1e-12, "max_iter": 1000}


def logistic_regression(C: float, **arguments: Any) -> Any:
    """From version 1.10, scikit-learn takes alpha = 1/C in place of C."""
    if "alpha" in LogisticRegression().get_params():
        return LogisticRegression(alpha=1 / C, **arguments)
    return LogisticRegression(C=C, **arguments)
