"""A model that was trained on a numeric outcome, cut in two."""

import numpy as np
import pandas as pd
import pytest

from logitlab.features.trained.matching_view import matching_controls
from logitlab.kit import settings as S
from logitlab.kit.controls import Button
from logitlab.kit.files import File
from tests.features.trained.helpers import classifier, saved
from tests.visit.browsing import Tab

pytestmark = pytest.mark.slow
A, B, NOISE = np.random.default_rng(0).normal(size=(3, 3000)).round()
ROWS = pd.DataFrame({"a": A, "b": B, "grade": (5 + A + B + NOISE).clip(2, 8).astype(int)})


def suggested_cut(model, rows, **chosen):
    tab = Tab("boosting").open_model(File("model.json", saved(model)))
    scene = tab.upload(rows.to_csv(index=False).encode()).choose(target="grade", **chosen).scene
    assert "cut a number in two" in str(scene.caution)
    controls = matching_controls(scene.table, scene.settings, scene.study)
    (button,) = (each for each in controls if isinstance(each, Button))
    return button.changes[S.CUT]


@pytest.mark.parametrize(
    ("cut", "is_high", "weight"), [(7, True, 1), (4, False, 1), (4, True, 1), (8, True, 12)]
)
def test_the_suggested_cut_is_the_one_that_the_model_learnt_and_not_the_median(
    cut, is_high, weight
):
    y = 1 * ((ROWS.grade >= cut) == is_high)
    model = classifier(ROWS[["a", "b"]], y, scale_pos_weight=weight)
    assert suggested_cut(model, ROWS) == cut != ROWS.grade.median()


@pytest.mark.parametrize("cut", [4, 7])
def test_counted_rows_suggest_the_same_cut(cut):
    model = classifier(ROWS[["a", "b"]], 1 * (ROWS.grade >= cut))
    assert suggested_cut(model, ROWS.value_counts().reset_index(name="n"), count="n") == cut
