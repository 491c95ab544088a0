import csv
import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from logitlab.export.downloads import content_of, model_downloads
from logitlab.export.predictions import predictions_csv
from logitlab.features.evaluation.scores import score
from logitlab.kit.page import models_of
from tests.helpers import awkward_names, csv_of, models, passengers, study
from tests.preparing.counts.tables import BY_TRIALS, seeds


@pytest.mark.parametrize("export", ["coefficients.csv", "predictions.csv"])
def test_excel_gets_hangul_and_no_formulas(export):
    shown = study("multiclass", csv_of(awkward_names()))
    for fitted in models_of(shown):
        (download,) = (d for d in model_downloads(shown, fitted) if d.file_name == export)
        content = content_of(download)
        assert content.startswith(b"\xef\xbb\xbf")
        cells = [
            cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row
        ]
        assert "'=<u>합격</u>" in cells
        assert all(float(cell) < 0 for cell in cells if cell.startswith(("=", "+", "-", "@")))


def predictions(shown):
    return pd.read_csv(io.BytesIO(predictions_csv(shown, models(shown)[0])))


@pytest.mark.slow
@pytest.mark.parametrize(("chosen", "held"), [({}, 299), ({"time": "PassengerId"}, 75)])
def test_the_held_out_probabilities_give_the_apps_score(chosen, held):
    people = passengers()
    shown = study(
        "boosting", csv_of(people | {"Survived": ["", *people["Survived"][1:]]}), **chosen
    )
    sheet, data = predictions(shown), shown.data
    assert list(sheet)[:6] == ["row", "part", "actual", "predicted", "P(No)", "P(Yes)"]
    assert list(sheet)[-3:] == ["fold", "held-out P(No)", "held-out P(Yes)"]
    scored = sheet.dropna(subset="fold")
    assert (len(sheet), len(scored), scored["held-out P(Yes)"].count()) == (300, held, held)
    ours = score(data, models(shown)[0], data.held_out, 0.5).log_loss
    assert log_loss(scored.actual, scored["held-out P(Yes)"]) == pytest.approx(ours)
    assert np.log(ours / log_loss(scored.actual, scored["P(Yes)"])) > 0.1


def test_no_row_is_given_a_fold_that_it_does_not_have():
    assert "fold" not in predictions(study("logistic", csv_of(passengers()), test_fraction=0.25))
    assert "fold" not in predictions(study("logistic", csv_of(seeds()), **BY_TRIALS))
