"""What the pages say of held-out scores: how they were got, and when they wait."""

import re

import pytest

from logitlab.catalog import MODEL_PAGES
from logitlab.errors import DataError
from logitlab.features.boosting.settings import MAX_DEPTH, WALK
from logitlab.features.evaluation.scores import score
from logitlab.features.evaluation.scores_view import WAITING, how_folded, how_scored
from logitlab.features.evaluation.settings import EVALUATION
from logitlab.features.regularization import validation
from logitlab.kit import model
from logitlab.kit import settings as S
from logitlab.kit.blocks import Words, for_offline
from logitlab.text.numbers import percent
from logitlab.visit.scene import parts_of
from tests.features.evaluation.tables import ROWS, sampled_study, survey
from tests.features.test_views import draws_something, figures_of
from tests.helpers import AWKWARD_DATA, csv_of, models, passengers, study, view, words
from tests.visit.browsing import Tab

EVERYTHING = {"weights": "w", "group": "person", "time": "day"}
# A number of rows that is not whole, or any figure with rounding dust.
UNROUNDED = re.compile(r"\d\.\d+ (?:[\w-]+ )?rows\b|\.0*[1-9]\d{8}|\b(?:nan|inf|None)\b")


def leads(blocks):
    return words([each for each in blocks if isinstance(each, Words) and each.tone == "lead"])


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
@pytest.mark.parametrize(
    ("classes", "chosen"),
    [
        (2, {"weights": "w", "subsample": 0.7}),
        (3, {"group": "person", "early_stopping_rounds": 2}),
        (2, {"time": "day", "count": "n"}),
        (2, EVERYTHING | {"test_fraction": 0.25, "balance": True}),
        (3, EVERYTHING | {"count": "n", "tree_method": "hist"}),
    ],
    ids=str,
)
def test_every_tab_opens_and_counts_whole_rows(page, classes, chosen):
    shown = sampled_study(
        page, classes, iterations=10, folds=3, capacity=30, worth_tp=3.0, **chosen
    )
    for tab in MODEL_PAGES[page].tabs:
        blocks = for_offline(view(shown, tab))
        assert not UNROUNDED.findall(words(blocks)), tab
        assert figures_of(blocks), tab
        assert all(map(draws_something, figures_of(blocks))), tab


@pytest.mark.parametrize("step", WALK.options)
def test_the_walk_counts_rows_and_not_weights(step):
    shown = sampled_study("boosting", weights="w", subsample=0.7, walk=step)
    assert not UNROUNDED.findall(words(view(shown, "walk")))


def test_a_node_counts_its_rows_and_a_table_of_weights_says_so():
    shown = sampled_study("boosting", 3, weights="w")
    assert f"{ROWS} rows: 54 “y = 0”, 53 “y = 1” and 53 “y = 2”" in words(view(shown, "tree"))
    assert "F1 | Weighted rows\n" in words(view(shown, "evaluation"))
    valued = words(view(sampled_study("logistic", weights="w", evaluation="value"), "evaluation"))
    assert "Result | Weighted rows |" in valued
    assert not re.search(r"\d\.\d{5}", valued)


def test_a_rough_threshold_is_rough_for_its_rows_whatever_they_weigh():
    table = survey() | {"y": (survey()["day"] < 12) * 1}
    table["w"] = 1 + 9 * table["y"]
    chosen = {"target": "y", "features": ("a", "b"), "weights": "w", "evaluation": "value"}
    assert "only 12 rows of" in words(
        view(study("logistic", csv_of(table), **chosen), "evaluation")
    )


@pytest.mark.parametrize(
    ("chosen", "scored", "folded"),
    [
        ({}, "(5-fold cross-validation)", "stratified 5-fold"),
        ({"test_fraction": 0.25}, "on 40 rows that it did not see", "test rows are not used"),
        ({"group": "person"}, "same “person” are held out together", "same “person”"),
        ({"weights": "w"}, "weighted by “w”", "weighted by “w”"),
        ({"time": "day"}, "from the latest 40 rows by “day”", "“day” is split into 5 periods"),
        ({"time": "day", "test_fraction": 0.1}, "are the latest 16 rows by “day”", "5 periods"),
        (EVERYTHING | {"test_fraction": 0.1}, "16 rows of the latest groups", "of other groups"),
    ],
)
def test_the_method_is_told_as_it_was(chosen, scored, folded):
    data = sampled_study("logistic", **chosen).data
    assert scored in str(how_scored(data))
    assert folded in str(how_folded(data, 5))


SCORED_TABS = [
    ("logistic", "model"),
    ("logistic", "evaluation"),
    ("multiclass", "surfaces"),
    ("multiclass", "evaluation"),
    ("regularization", "path"),
    ("regularization", "model"),
    ("boosting", "model"),
    ("boosting", "evaluation"),
    ("compare", "surfaces"),
    ("compare", "scores"),
    ("compare", "curves"),
    ("compare", "disagreements"),
]


@pytest.mark.parametrize(("page", "tab"), SCORED_TABS)
def test_a_tab_with_scores_says_once_how_they_were_got(page, tab):
    assert words(view(sampled_study(page), tab)).count("5-fold cross-validation") == 1


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
def test_no_headline_or_comparison_has_a_training_score(page):
    shown = study(page, csv_of(passengers(170, seed=2)), n_estimators=20, iterations=10)
    trained = [percent(score(shown.data, m, "training", 0.5).accuracy.value) for m in models(shown)]
    held = [percent(score(shown.data, m, "folds", 0.5).accuracy.value) for m in models(shown)]
    assert not set(trained) & set(held)
    for tab in MODEL_PAGES[page].tabs:
        blocks = view(shown, tab)
        is_comparison = len(trained) > 1 and (page, tab) in SCORED_TABS and tab != "evaluation"
        text = words(blocks) if is_comparison and tab != "disagreements" else leads(blocks)
        assert not [share for share in trained if re.search(rf"(?<![\d.]){share}", text)], tab


@pytest.mark.parametrize("evaluation", EVALUATION.options)
@pytest.mark.parametrize(("page", "tab"), SCORED_TABS)
def test_six_rows_give_no_score_as_a_headline(page, tab, evaluation):
    shown = study(page, AWKWARD_DATA["six rows"], evaluation=evaluation, lam=0.1)
    try:
        blocks = view(shown, tab)
    except DataError as error:
        blocks = [Words(error.message, "lead")]
    headline = re.sub(r"runs from \S+% to \S+%", "", leads(blocks))  # probabilities, not scores
    assert not re.search(r"%|[Ll]og loss|worth", headline)
    assert tab == "disagreements" or words(blocks).lower().count("too few rows") == 1


@pytest.mark.slow
@pytest.mark.parametrize(("page", "tab"), [*SCORED_TABS, ("boosting", "rounds")])
def test_scores_wait_for_a_sliders_release_and_say_so(page, tab, monkeypatch):
    content = csv_of(passengers(90, seed=list(f"{page} {tab}".encode())))
    browser = Tab(page).upload(content).choose(tab=tab, n_estimators=3)
    before = parts_of(browser.scene)
    key, value = {"regularization": ("l1_ratio", 0.35), "boosting": ("max_depth", 5)}.get(
        page, ("lam", 0.0123)
    )
    setting = next(each for each in MODEL_PAGES[page].settings if each.key == key)
    with monkeypatch.context() as patch:
        patch.delattr(model, "progress")
        patch.delattr(validation, "_fold_losses")
        moving = parts_of(browser.visit.preview({setting: value}))
    assert words([*moving["picture"], *moving["rest"]]).count(str(WAITING)) == 1
    assert len(figures_of(moving["picture"])) == len(figures_of(before["picture"]))
    released = parts_of(browser.choose(**{key: value}).scene)
    assert str(WAITING) not in words([*released["picture"], *released["rest"]])


def test_scores_that_need_no_refit_stay_live():
    browser = Tab("boosting").upload(csv_of(passengers(90))).choose(tab="evaluation")
    before = leads(parts_of(browser.scene)["picture"])
    moved = leads(parts_of(browser.visit.preview({S.THRESHOLD: 0.9}))["picture"])
    assert moved not in (before, str(WAITING))
    on_sample = Tab("boosting").visit.preview({MAX_DEPTH: 5})
    assert "of the test rows" in leads(parts_of(on_sample)["picture"])
