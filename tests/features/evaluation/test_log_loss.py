import numpy as np
import pytest

from logitlab.features.evaluation.scores import scores
from logitlab.features.linear.model import linear_of
from tests.helpers import study, view, words

EXAMS = b"a,b,y\n30,70,0\n40,23,0\n60,80,1\n35,25,1\n70,60,0\n50,50,1\n"


def test_a_sure_mistake_costs_its_whole_logit():
    shown = study("logistic", EXAMS, test_fraction=0.0, theta0=-3.0, theta1=1.0, theta2=1.0)
    # The three rows of class 0 have z = 97, 60 and 127; the others cost nothing.
    assert "47.333333" in words(view(shown, "hand"), in_full=True)


@pytest.mark.parametrize(("method", "cost"), [("softmax", 1000), ("one-vs-rest", 2000 / 3)])
def test_many_class_losses_are_not_capped(method, cost):
    shown = study("multiclass", data="iris", test_fraction=0.0)
    model = linear_of(shown, method)
    theta = np.zeros_like(model.theta)
    theta[:, 0] = [500, -1000, -1000]
    found = scores(shown.data, model.with_theta(theta), 0.5)
    assert found["training"].log_loss == pytest.approx(cost)


def test_an_even_chance_is_called_positive():
    shown = study("logistic", EXAMS, test_fraction=0.0)
    found = scores(shown.data, linear_of(shown).with_theta(np.zeros((1, 3))), 0.5)
    assert found["training"].confusion.tolist() == [[0, 3], [0, 3]]
