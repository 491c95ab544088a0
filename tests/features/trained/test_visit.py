import pickle

import pytest

from logitlab.features.boosting.page import BOOSTING
from logitlab.features.trained import size as effort
from logitlab.kit import settings as S
from logitlab.kit.files import File
from logitlab.limits.jobs import LongWorkError, job
from logitlab.sharing.links import query_of
from logitlab.visit import uploading
from logitlab.visit.scene import offers_on
from tests.features.trained.helpers import (
    as_categories,
    assert_equal_probabilities,
    classifier,
    saved,
)
from tests.features.trained.studies import data_file, model_file, rows, tab_of, xgboost_model
from tests.helpers import words
from tests.visit.browsing import Tab

ROWS = data_file(rows(150, seed=1).drop(columns="tier")).content
NUMBERS = rows(150, seed=1)[["calls", "tenure", "monthly_fee", "senior", "churn"]]


def given(tab):
    return tab.scene.study.settings[S.GIVEN]


def with_model(kind="categories"):
    return Tab("boosting").open_model(model_file(kind))


def test_the_model_and_the_data_can_come_in_either_order():
    first = with_model()
    assert given(first) == "nothing"
    first.upload(ROWS)
    second = Tab("boosting").upload(ROWS).open_model(model_file())
    assert (given(first), first["target"], first["classes"]) == ("target", "churn", ("No", "Yes"))
    assert first.address == second.address
    assert "max_depth" not in first.address
    assert first.address["features"] == list(rows().columns[:6])


def test_a_feature_is_never_guessed_to_be_the_target():
    tab = with_model().upload(data_file(rows().drop(columns=["churn", "tier"])).content)
    assert (given(tab), tab["target"], bool(tab.scene.caution)) == ("rows", None, False)


def test_the_target_can_be_set_aside_and_chosen_again():
    tab = with_model().upload(ROWS).choose(tab="evaluation").choose(given="rows")
    assert (given(tab), tab.address["tab"]) == ("rows", ["model"])
    assert tab.choose(target="churn").address["tab"] == ["evaluation"]


def test_a_chosen_target_that_does_not_fit_leaves_the_rows():
    tab = with_model().upload(data_file(rows()).content).choose(target="tier")
    assert given(tab) == "rows"
    assert "The model has 2 classes, but “tier” has 3" in str(tab.scene.caution)


def test_data_that_does_not_fit_leaves_the_model_alone_and_stays_out_of_the_link():
    content = data_file(rows().rename(columns={"calls": "secret"})).content
    tab = with_model().upload(content)
    assert given(tab) == "nothing"
    assert "has no column “calls”" in str(tab.scene.caution)
    assert "file" not in tab.address
    assert "churn" not in query_of(tab.address)
    assert given(tab.choose(rename=("secret=calls",), target="churn")) == "target"


def test_a_model_without_names_takes_the_columns_that_are_chosen_in_their_order():
    tab = with_model("nameless").upload(data_file(NUMBERS).content)
    assert "it takes 3 and the data offers" in str(tab.scene.caution)
    order = ("tenure", "monthly_fee", "calls")
    assert tuple(tab.choose(features=order).scene.study.data.feature_names) == order
    assert given(tab) == "target"


def test_another_pages_positive_class_does_not_turn_the_model():
    tab = Tab().upload(ROWS).choose(positive="No").go("boosting").open_model(model_file())
    assert tab.scene.study.data.classes == ("No", "Yes")
    assert tab.go("logistic")["positive"] == "No"
    assert tab.scene.study.trained is None


def test_classes_in_the_wrong_order_get_an_offer():
    frame = rows().drop(columns="tier").replace({"churn": {"No": "stayed", "Yes": "left"}})
    tab = with_model().upload(data_file(frame).content)
    (offer,) = offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)
    tab.choose(**{setting.key: value for setting, value in offer.changes.items()})
    assert tab.scene.study.data.classes == ("stayed", "left")
    assert not offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)


def test_a_model_in_the_data_uploader_opens_and_the_data_stays():
    tab = Tab("boosting").upload(ROWS)
    tab.upload(model_file().content, "model.json")
    assert (given(tab), tab.scene.study.name) == ("target", "data.csv")


@pytest.mark.parametrize("length", [None, 900], ids=["whole", "cut short"])
def test_a_model_in_the_data_uploader_also_spares_data_that_cannot_be_fitted_yet(length):
    tab = Tab("boosting").upload(b"x,y\n" + b"".join(b"%d,yes\n" % n for n in range(40)))
    tab.choose(target="y")
    assert tab.scene.study is None
    tab.upload(model_file().content[:length], "model.json")
    assert tab.visit.own.held == [tab.visit.data]
    assert list(tab.scene.table.columns) == ["x", "y"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pickle.dumps({}), "This is a pickle"),
        (ROWS, "This is not a model"),
        (model_file().content[:900], "cut short"),
    ],
    ids=["pickle", "table", "cut short"],
)
def test_a_refused_file_changes_nothing(content, reason):
    tab = with_model().choose(tab="tree", round=3)
    before = tab.address
    tab.open_model(File("other", content))
    assert reason in tab.said
    assert tab.address == before


def test_a_second_model_starts_afresh_and_closing_brings_back_our_trees():
    tab = Tab("boosting").upload(ROWS).choose(max_depth=2, tab="model")
    before = tab.address
    tab.open_model(model_file()).choose(tab="tree", round=5, node=2)
    tab.open_model(model_file("dummies"))
    assert (tab["round"], tab["node"], tab.address["tab"]) == (1, 0, ["model"])
    assert [bool(each.file) for each in tab.visit.models.known.values()] == [False, True]
    assert tab.close_model().address == before
    assert tab.visit.models.held is None


@pytest.mark.parametrize("model_first", [True, False])
def test_a_reload_asks_for_both_files_and_keeps_the_view(model_first):
    tab = with_model().upload(ROWS).choose(tab="rounds", stage=3, threshold=0.3)
    before = tab.address
    tab.reload()
    assert "made the app forget “model.json”" in str(tab.scene.model.why_absent)
    assert tab.address == before
    if model_first:
        assert given(tab.open_model(model_file())) == "nothing"
        assert tab.address == before
    tab.upload(ROWS)
    if not model_first:
        assert tab.scene.study is None
        tab.open_model(model_file())
    assert (tab.address, tab.said) == (before, "")


def test_a_reload_on_another_page_still_asks_for_the_model():
    tab = with_model().go("logistic").reload().go("boosting")
    assert "made the app forget “model.json”" in str(tab.scene.model.why_absent)


def test_a_link_without_the_model_asks_for_it_and_tells_another_from_it():
    address = with_model().choose(tab="tree", round=4).address
    tab = Tab("boosting", address)
    assert "is not here" in str(tab.scene.model.why_absent)
    assert tab.open_model(model_file()).address == address
    other = Tab("boosting", address).open_model(model_file("dummies"))
    assert "not the model that the view was made from" in other.said
    assert other["round"] == 1


def test_a_link_to_our_trees_sets_the_model_aside():
    tab = with_model().go("logistic").go("boosting", "data=dosage&tab=tree")
    assert tab.scene.study.trained is None
    assert tab.visit.models.held.name == "model.json"


def test_a_single_row_is_read_by_the_models_names():
    one = rows()[:1].drop(columns=["churn", "tier"])
    study = with_model().upload(data_file(one).content).scene.study
    expected = xgboost_model("categories").predict_proba(as_categories(rows())[:1])
    assert_equal_probabilities(study.trained.probabilities(study.data.values), expected)


def test_an_upload_without_the_target_can_be_scored_by_the_trained_model():
    new = data_file(rows(20, seed=3).drop(columns=["churn", "tier"]), "new.csv")
    tab = with_model().upload(ROWS).upload(new.content, new.name)
    uploading.start_scoring(tab.visit, tab.visit.scoring.offer_for(tab.visit.data).file, BOOSTING)
    study = tab.choose().scene.study
    assert (study.trained.file.name, study.new_file.file.name) == ("model.json", "new.csv")
    assert "of the 20 rows of “new.csv”" in words(tab_of(study, tab.address["tab"][0]))


@pytest.mark.slow
def test_a_column_that_the_predictions_follow_is_offered_as_the_target():
    frame = rows().rename(columns={"tier": "band"}).assign(door=["a", "b", "c", "a"] * 100)
    tab = with_model("three classes").upload(data_file(frame).content)
    assert given(tab) == "rows"
    (offer,) = offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)
    assert list(offer.changes.values()) == ["band"]
    tab.upload(data_file(frame.drop(columns="band")).content)
    assert not offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)


@pytest.mark.parametrize("count", [3, 6000])
def test_a_lone_column_is_enough_for_a_model_of_one_feature(count):
    frame = rows(6000)[["monthly_fee", "churn"]].dropna()
    model, column = classifier(frame[["monthly_fee"]], frame.churn == "Yes"), frame.iloc[:count, :1]
    tab = Tab("boosting").open_model(File("one.json", saved(model)))
    study = tab.upload(data_file(column).content).scene.study
    found = study.trained.probabilities(study.data.values)
    assert_equal_probabilities(found, model.predict_proba(column))
    assert "only one column" in str(with_model().upload(data_file(column).content).scene.refusal)


def test_long_work_on_a_trained_model_asks_first_and_longer_is_refused(monkeypatch):
    content = data_file(rows(200, seed=77).drop(columns="tier")).content
    monkeypatch.setattr(effort, "_row_seconds", lambda _: 0.3)
    tab = with_model().upload(content)
    assert offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed) == []
    for name, work in {"evaluation": "Predicting 200 rows", "rounds": "Replaying .* 8 min"}.items():
        with job(agreed_seconds=45), pytest.raises(LongWorkError, match=work):
            tab_of(tab.scene.study, name)
    monkeypatch.setattr(effort, "_row_seconds", lambda _: 6.0)
    assert "20 min, more than the limit" in str(tab.choose().scene.caution)
