"""Rows that carry weights of their own, which is not the same as balancing."""

from dataclasses import replace

import numpy as np
import pytest

from analysis.linear.coefficients import coefficients
from analysis.linear.cost import cost_chain
from analysis.linear.matrix import LinearOptions
from analysis.linear.model import linear_model
from tests.helpers import csv_of, passengers, study, view, words

SEPARABLE = b"a,b,y\n1,2,0\n2,1,0\n1,1,0\n8,9,1\n9,7,1\n7,8,1\n"


def weighted(data):
    weights = np.random.default_rng(0).integers(1, 5, len(data.y)).astype(float)
    return replace(data, key=f"{data.key} weighted", weights=weights)


def repeated(data):
    train = np.repeat(data.train, data.weights[data.train].astype(int))
    return replace(data, key=f"{data.key} repeated", train=train, weights=None)


@pytest.mark.parametrize(
    ("classes", "method"), [("ab", "logistic"), ("abc", "softmax"), ("abc", "one-vs-rest")]
)
@pytest.mark.parametrize(
    "options",
    [
        LinearOptions(),
        LinearOptions(balance=True),
        LinearOptions(lam=0.02, mix=0.5, standardise=False),
    ],
    ids=["plain", "balanced", "penalised"],
)
def test_whole_weights_give_the_coefficients_of_repeated_rows(classes, method, options):
    plain = study("multiclass", csv_of(passengers(classes=classes)), features=("Sex", "Fare")).data
    data = weighted(plain)
    ours, theirs, unweighted = (
        linear_model(each, options, method) for each in (data, repeated(data), plain)
    )
    assert ours.theta == pytest.approx(theirs.theta, abs=1e-7)
    assert np.abs(ours.theta - unweighted.theta).max() > 0.01


def test_the_cost_is_that_of_repeated_rows():
    data = weighted(study("logistic", csv_of(passengers()), features=("Sex", "Fare")).data)
    ours, theirs = (
        cost_chain(each, linear_model(each, LinearOptions(), "logistic"))
        for each in (data, repeated(data))
    )
    assert ours.cross_entropy == pytest.approx(theirs.cross_entropy)


@pytest.mark.parametrize("tab", ["coefficients", "cost", "descent"])
def test_weights_are_not_called_balancing(tab):
    shown = study("logistic", csv_of(passengers()), iterations=10)
    assert "alanc" not in words(view(replace(shown, data=weighted(shown.data)), tab))


def test_what_cannot_take_weights_is_not_used_with_them():
    data = weighted(study("logistic", SEPARABLE, test_fraction=0.0).data)
    assert linear_model(data, LinearOptions(), "logistic").remedy == "ridge"
    data = weighted(study("logistic", csv_of(passengers())).data)
    assert (
        coefficients(data, linear_model(data, LinearOptions(), "logistic")).no_errors == "weighted"
    )
