"""Columns that give the target away, and columns of sampling weights."""

import numpy as np
import pytest

from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.export.report import report_html
from logitlab.export.summary import summary_of
from logitlab.features.setup.offers_view import leak_offers, offers_for
from logitlab.kit import settings as S
from logitlab.visit.scene import offers_on
from tests.helpers import study
from tests.preparing.sampling.studies import content_of, noise, studied, visits
from tests.visit.browsing import Tab

ROWS = noise(400)
Y, CHANCE = ROWS.y.to_numpy(), np.random.default_rng(5).random(400)
BIRTHS = ROWS.assign(grams=(3000 + 700 * ROWS.c).round(), y=ROWS.c < -0.7).drop(columns="c")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (np.where(Y, "left", "stayed"), "restates the outcome"),
        (1 - Y, "restates the outcome"),
        (np.where(Y, np.where(CHANCE < 0.3, "no-show", "cancelled"), "came"), "restates"),
        (np.where(Y ^ (np.arange(400) == 7), "left", "stayed"), "restates the outcome"),
        (np.where(Y, CHANCE.round(3), np.nan), "one class only"),
        (np.where(Y & (CHANCE < 0.4), np.where(CHANCE < 0.2, "price", "moved"), ""), "one class"),
        (np.where(Y, np.nan, CHANCE.round(3)), "one class only"),
    ],
)
def test_a_leak_is_left_out_and_can_be_taken_back(cells, reason):
    frame = ROWS.assign(after=cells)
    found = summary_of(studied(frame, "boosting"))
    assert not found["columns"]["after"]["used"]
    assert any(note.startswith("“after” is left out") and reason in note for note in found["notes"])
    assert "after" in studied(frame, features=("a", "after")).data.feature_names


@pytest.mark.parametrize(
    "cells",
    [
        np.where(Y ^ (CHANCE < 0.1), "likely", "unlikely"),
        np.where(CHANCE < 0.2 + 0.6 * Y, CHANCE.round(3), np.nan),
        np.where(Y & (CHANCE < 0.03), CHANCE.round(3), np.nan),
    ],
    ids=["a strong predictor", "blank more often in one class", "a few cells"],
)
def test_an_honest_column_stays_unquestioned(cells):
    shown = studied(ROWS.assign(before=cells))
    assert "before" in shown.data.feature_names
    assert not list(leak_offers(shown))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("usual", ["0", "not applicable", ""])
def test_a_leak_with_a_placeholder_or_a_few_strays_is_questioned(usual, classes):
    y = np.arange(400) % classes
    is_filled = np.where(y == 1, CHANCE < 0.8, np.isin(np.arange(400), (0, 6)))
    cells = np.where(CHANCE < 0.4, "price", "moved") if usual[1:] else CHANCE.round(3).astype(str)
    shown = studied(ROWS.assign(y=y, refund=np.where(is_filled, cells, usual)), "boosting")
    (offer,) = leak_offers(shown)
    assert offer.changes == {S.FEATURES: ("a", "b", "c")}


def test_one_class_of_three_can_be_leaked():
    y = np.arange(400) % 3
    frame = ROWS.assign(y=y, fee=np.where(y == 2, CHANCE.round(3), np.nan))
    assert studied(frame, "multiclass").data.feature_names == ["a", "b", "c"]


def test_the_only_column_is_used_and_questioned():
    shown = studied(ROWS[["y"]].assign(status=np.where(Y, "left", "stayed")))
    (offer,) = leak_offers(shown)
    assert (shown.data.feature_names, offer.changes) == (["status"], {})


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_a_column_that_may_be_genuine_is_the_first_thing_said_on_every_page(page):
    tab = Tab(page).upload(content_of(BIRTHS))
    first = offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)[0]
    assert first.is_urgent
    assert "Possible leakage: “grams” alone predicts “y”" in str(first.finding)
    assert first.changes == {S.FEATURES: ("a", "b")}
    tab.choose(features=("a", "b"))
    assert not offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)


def test_it_is_the_first_thing_in_a_report():
    shown = studied(BIRTHS, "boosting")
    assert summary_of(shown)["notes"][0].startswith("Possible leakage: “grams” alone predicts “y”")
    assert '</h1>\n<p class="warning">Possible leakage: “grams” alone predicts “y”' in report_html(
        shown
    )


def test_a_persons_rows_do_not_make_their_height_a_leak():
    assert not list(leak_offers(studied(visits(each=60))))


def test_a_sample_is_not_questioned():
    assert not list(leak_offers(study("logistic", data="iris", positive="setosa")))


@pytest.mark.parametrize(
    "name", ["survey_weight", "fnlwgt", "WTMEC2YR", "wt_itvex", "가중치", "pweight"]
)
def test_sampling_weights_are_no_feature_and_are_offered(name):
    shown = studied(ROWS.assign(**{name: (100 + 900 * CHANCE).round(2)}))
    assert shown.data.feature_names == ["a", "b", "c"]
    assert [each.changes for each in offers_for(shown.table, shown.settings)] == [{S.WEIGHTS: name}]


@pytest.mark.parametrize("name", ["weight", "wt", "birth_weight", "lwt", "final_weight"])
def test_a_bodys_weight_is_a_feature(name):
    assert name in studied(ROWS.assign(**{name: (50 + 40 * CHANCE).round(1)})).data.feature_names


def test_a_plain_weight_with_a_mean_of_one_is_a_sampling_weight():
    assert "weight" not in studied(ROWS.assign(weight=CHANCE / CHANCE.mean())).data.feature_names


def test_rows_without_a_weight_are_dropped_with_a_note_and_negative_weights_refused():
    weights = np.concatenate([[0, np.nan], 1 + CHANCE[2:]])
    data = studied(ROWS.assign(v=weights), weights="v").data
    np.testing.assert_allclose(data.sampling.weights, weights[2:] / weights[2:].mean())
    said = " ".join(map(str, data.notes))
    assert "Dropped row 2, where “v” has no number. Dropped row 1, where “v” is 0." in said
    with pytest.raises(DataError, match="must be positive numbers"):
        studied(ROWS.assign(v=CHANCE - 0.5), weights="v")
    with pytest.raises(DataError, match="over a trillion times"):
        studied(ROWS.assign(v=np.where(Y, 1e-20, 1)), weights="v")
