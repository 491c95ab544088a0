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


@pytest.mark.slow
@pytest.mark.parametrize(("cut", "is_high"), [(7, True), (4, False), (4, True)])
def test_the_suggested_cut_is_the_one_that_the_model_learnt_and_not_the_median(cut, is_high):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 600)).round(2)
    X, grade = pd.DataFrame({"a": a, "b": b}), np.round(5 + a + b + noise).clip(2, 8).astype(int)
    model = classifier(X, 1 * ((grade >= cut) == is_high))
    tab = Tab("boosting").open_model(File("model.json", saved(model)))
    scene = (
        tab.upload(X.assign(grade=grade).to_csv(index=False).encode()).choose(target="grade").scene
    )
    assert "Cut it in two" in str(scene.caution)
    controls = matching_controls(scene.table, scene.settings, scene.study)
    assert [each.changes for each in controls if isinstance(each, Button)] == [{S.CUT: cut}]
    assert np.median(grade) == 5
