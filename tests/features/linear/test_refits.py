"""A fold's refit starts from the whole model, and must end where a fit from scratch does."""

import pytest

from logitlab.features.linear import model as fitting
from logitlab.features.linear.model import linear_model, linear_of
from tests.helpers import csv_of, passengers, study

PASSENGERS = passengers()
PURE_LEVEL = PASSENGERS | {
    "Port": ["X" if row < 9 and y == "Yes" else "Y" for row, y in enumerate(PASSENGERS["Survived"])]
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "chosen", "method"),
    [
        (csv_of(PASSENGERS), {}, "logistic"),
        (csv_of(PASSENGERS), {"lam": 0.02, "mix": 1.0, "splines": ("Age",)}, "logistic"),
        (csv_of(PURE_LEVEL), {}, "logistic"),
        (None, {"data": "breast_cancer", "lam": 0.0, "test_fraction": 0.0}, "logistic"),
        (csv_of(passengers(classes="abc")), {}, "softmax"),
        (csv_of(passengers(classes="abc")), {"lam": 0.01}, "one-vs-rest"),
    ],
    ids=["plain", "lasso", "quasi-separated", "separated", "softmax", "one-vs-rest"],
)
def test_a_refit_owes_nothing_to_the_held_out_rows(content, chosen, method):
    shown = study("logistic" if method == "logistic" else "multiclass", content, **chosen)
    whole, values = linear_of(shown, method), shown.data.values
    for fold in shown.data.scoring_folds:
        warm, cold = whole.refit(fold.fitting), linear_model(fold.fitting, whole.options, method)
        assert warm.probabilities(values) == pytest.approx(cold.probabilities(values), abs=1e-6)


def test_a_refit_takes_fewer_steps(monkeypatch):
    shown, steps = study("logistic", csv_of(passengers(2000, seed=5))), []
    whole, fold, fit = linear_of(shown), shown.data.scoring_folds[0].fitting, fitting.fit_logistic

    def counted(*arguments, **options):
        found = fit(*arguments, **options)
        steps.append(len(found.costs))
        return found

    monkeypatch.setitem(fitting.FITS, "logistic", counted)
    whole.refit(fold)
    linear_model(fold, whole.options, "logistic")
    warm, cold = steps
    assert warm < cold
