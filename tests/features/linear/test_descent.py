from functools import partial

import numpy as np

from logitlab.features.linear.descent import runs_of
from logitlab.text.table import TextTable
from tests.helpers import csv_of, passengers, study, view, words

SEPARABLE = b"a,b,y\n1,2,0\n2,1,0\n1,1,0\n8,9,1\n9,7,1\n7,8,1\n"


def test_every_frame_has_the_caption_of_its_own_step():
    shown = study("logistic", step=7)
    player = view(shown, "descent")[0].player
    assert str(player.captions[0]) == f"At step 0 the cost is {np.log(2):.4g}."
    assert [str(text).split()[2] for text in player.captions] == list(map(str, player.values))
    cost = runs_of(shown, "logistic")[0].descent.costs[7]
    assert str(player.caption) == f"At step 7 the cost is {cost:.4g}."


def test_separated_classes_never_converge():
    shown = study("logistic", SEPARABLE, test_fraction=0.0, rate=100.0)
    assert runs_of(shown, "logistic")[0].descent.costs[-1] < 1e-4
    text = words(view(shown, "descent"))
    assert "No optimum: the classes are separated, so θ keeps growing" in text
    assert "the cost approaches 0. " in text
    assert "Converged" not in text


def test_only_the_class_that_separates_is_said_to():
    shown = study("multiclass", data="iris", lam=0.0, test_fraction=0.0, iterations=10)
    verdicts = [course.verdict for course in runs_of(shown, "one-vs-rest")]
    assert verdicts == ["separated", "still falling", "still falling"]


def test_no_model_is_singled_out_once_all_have_converged():
    shown = study("multiclass", data="iris", lam=0.1)
    assert "all 3 models have converged." in words(view(shown, "descent"))


def test_one_feature_leaves_no_other_parameters():
    shown = study("logistic", csv_of(passengers()), features=("Age",))
    assert "other parameters" not in words(view(shown, "descent"))


def test_a_gradient_of_zero_is_written_as_zero():
    # With as many rows of each class, the intercept's gradient is 0 at every step.
    rows = "".join(f"{x},{y}\n{-x},{1 - y}\n" for x, y in ((0.1, 1), (0.7, 0), (1.3, 1), (2.9, 1)))
    mirrored = partial(study, "logistic", f"x,y\n{rows}".encode(), test_fraction=0.0)
    errors = runs_of(mirrored(), "logistic")[0].descent.gradients[:, 0, 0]
    blocks = view(mirrored(step=int(np.flatnonzero(errors)[0]) + 1), "descent")
    table = next(block for block in blocks if isinstance(block, TextTable))
    _, before, gradient, arithmetic, after = table.rows[0]
    assert (before, gradient, after) == (0, 0, 0)
    assert "e−" not in str(arithmetic)
