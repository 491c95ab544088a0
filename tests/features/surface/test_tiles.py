import io

import numpy as np
import pandas as pd
import pytest

from logitlab.features.linear.model import linear_of
from logitlab.features.surface.surface_view import model_surface
from logitlab.features.surface.tiles import tiles_of
from tests.helpers import csv_of, passengers, study, view, words


def printed(shown):
    traces = model_surface(shown, linear_of(shown)).data
    return next((trace["text"] for trace in traces if trace.get("mode") == "text"), [])


def test_a_saturated_model_prints_the_hand_counted_rates():
    content = b"arm,y\n" + b"a,no\n" * 3 + b"a,yes\n" + b"b,no\n" * 2 + b"b,yes\n" * 3
    shown = study("logistic", content, target="y", positive="yes", lam=0.0)
    assert printed(shown) == [
        "observed 25&#37;, model 25&#37;<br>4 rows",
        "observed 60&#37;, model 60&#37;<br>5 rows",
    ]
    assert "the first number is the observed rate" in words(view(shown))


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_tiles_match_a_group_by_of_every_row(classes):
    decks = np.random.default_rng(3).choice(["1", "2", "4", ""], 900)
    content = csv_of(passengers(900, classes) | {"Deck": decks})
    shown = study("multiclass", content, target="Survived", x="Sex", y="Deck")
    model, frame = linear_of(shown), pd.read_csv(io.BytesIO(content))
    chances = model.probabilities(shown.data.values)
    groups = frame.groupby(["Sex", "Deck"]).indices
    tiles = tiles_of(shown.data, shown.plane, model)
    assert len(tiles) == len(groups) == 6
    for tile, text in zip(tiles, printed(shown), strict=True):
        sex, deck = tile.place
        rows = groups[shown.plane.axes[0].labels[int(sex)], deck]
        shares = frame["Survived"].iloc[rows].value_counts(normalize=True)
        assert tile.rows == len(rows)
        assert tile.observed == pytest.approx([shares[name] for name in shown.data.classes])
        assert tile.modelled == pytest.approx(chances[rows].mean(axis=0))
        assert text.startswith("observed" if classes == "ab" else f"Survived = {shares.idxmax()}")


def test_a_category_against_a_number_has_no_one_rate_to_print():
    shown = study("logistic", csv_of(passengers()), x="Sex", y="Age")
    assert not printed(shown)
    assert "Each tile" not in words(view(shown))


def test_beside_a_category_each_of_a_numbers_few_values_has_one_shade():
    content = csv_of(passengers() | {"Deck": [1, 2, 4] * 100})
    shown = study("logistic", content, target="Survived", x="Sex", y="Deck")
    shading = model_surface(shown, linear_of(shown)).data[0]
    assert shading["z"].shape == (3, 2)
    assert list(shading["y"][1:-1]) == [1.5, 3]
    assert list(shown.plane.values_at(0.2, 3.1).values()) == [0, 4]
