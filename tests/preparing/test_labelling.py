"""Labels for codes, against statsmodels and the same file relabelled beforehand."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xgboost

from logitlab import explore
from logitlab.catalog import PAGES
from logitlab.cli.commands import predict, report
from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.controls import Question
from logitlab.kit.html.markup import html_of
from tests.helpers import study, view, words
from tests.preparing.test_filtering import content, run, same_numbers  # noqa: F401
from tests.visit.browsing import Tab, unfolded

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def survey(rows=240, seed=0):
    rng = np.random.default_rng(seed)
    sex, school, age = rng.integers(1, 3, rows), rng.integers(1, 5, rows), rng.normal(40, 9, rows)
    late = 1 * (sex - 1.5 + (school == 2) + rng.logistic(size=rows) > 0)
    return pd.DataFrame({"SEX": sex, "school": school, "age": age.round(1), "default": late})


SURVEY = survey()
MEANINGS = {
    "SEX": {1: "male", 2: "female"},
    "school": {1: "primary", 2: "college", 3: "other", 4: "other"},
    "default": {0: "paid", 1: "late"},
}
LABELS = tuple(f"{name}={k}={label}" for name in MEANINGS for k, label in MEANINGS[name].items())


def written_out(frame):
    return frame.assign(**{name: frame[name].map(MEANINGS[name]) for name in MEANINGS})


def test_labels_make_categories_in_the_codes_order():
    data = study("logistic", content(SURVEY), labels=LABELS[::-1]).data
    assert data.classes == ("paid", "late")
    levels = [each.levels for each in data.features]
    assert levels == [("male", "female"), ("primary", "college", "other"), ()]
    merged = "“school”: “3” and “4” have the same label, so they are one category, “other”."
    assert merged in map(str, data.notes)


def test_the_command_equals_statsmodels_and_the_file_relabelled_beforehand(run):  # noqa: F811
    found = json.loads(run(report, SURVEY, "--format", "json", "--labels", *LABELS).out)
    frame = written_out(SURVEY)
    dummies = [frame.SEX == "female", frame.school == "college", frame.school == "other"]
    X = sm.add_constant(np.column_stack([*dummies, frame.age]).astype(float))
    truth = sm.Logit(SURVEY.default, X).fit(disp=0).params
    assert [each["estimate"] for each in found["coefficients"]] == pytest.approx(list(truth))
    frame["default"] = SURVEY.default  # the folds are dealt class by class, in the codes' order
    before = json.loads(run(report, frame, "--format", "json").out)
    scores = [next(iter(each["scores"].values()))["test"] for each in (found, before)]
    assert scores[0]["log_loss"] == pytest.approx(scores[1]["log_loss"])


@pytest.mark.parametrize(
    ("condition", "query"),
    [
        ("SEX=2", "SEX == 2"),
        ("SEX=Female", "SEX == 2"),
        ("school=other", "school >= 3"),
        ("school!=other", "school < 3"),
        ("school=3", "school == 3"),
        ("school>=college", "school >= 2"),
        ("school<other", "school < 3"),
    ],
)
def test_a_condition_takes_the_code_or_the_label(condition, query):
    data = study("logistic", content(SURVEY), labels=LABELS, where=(condition,)).data
    assert data.row_numbers.tolist() == (SURVEY.query(query).index + 1).tolist()


def test_labels_that_read_as_yes_and_no_mean_what_they_were_given_for():
    frame = SURVEY.assign(SEX=SURVEY.SEX - 1)
    lab = {"labels": ("SEX=0=yes", "SEX=1=no"), "where": ("SEX=yes",)}
    data = study("logistic", content(frame), **lab).data
    assert data.row_numbers.tolist() == (frame.query("SEX == 0").index + 1).tolist()


def test_choices_keep_their_meaning_as_labels_are_given_changed_and_removed():
    tab = Tab().upload(content(SURVEY)).choose(categorical=("school",), positive="0")
    tab.choose(reference=("school=2",), where=("SEX=2",)).choose(typed=("school=1",))
    rows = tab.scene.study.data.row_numbers.tolist()
    tab.choose(labels=LABELS)
    assert (tab["positive"], tab["reference"]) == ("paid", ("school=college",))
    assert tab["typed"] == ("school=primary",)
    tab = Tab(address=tab.address).upload(content(SURVEY)).choose(where=("SEX=female",))
    tab.choose(labels=("default=0=late", "default=1=paid", "school=2=B", "SEX=1=female"))
    assert (tab["positive"], tab["reference"]) == ("late", ("school=B",))
    assert tab.scene.study.data.row_numbers.tolist() == rows
    tab.choose(labels=())
    assert (tab["positive"], tab["reference"], tab["typed"]) == ("0", ("school=2",), ("school=1",))


def test_classes_taken_together_follow_their_labels():
    tab = Tab().upload(content(SURVEY)).choose(target="school").choose(together=("1", "2"))
    tab.choose(positive="1 / 2").choose(labels=LABELS)
    assert tab.scene.study.whole.classes == ("other", "primary / college")
    assert not tab.scene.misfits


def test_labels_travel_for_the_columns_in_use_and_follow_a_new_name():
    sender = Tab().upload(content(SURVEY)).choose(labels=LABELS, features=("SEX", "age"))
    sender.choose(rename=("SEX=sex",)).include_data()
    assert sender.address["labels"] == ["sex=1=male", "sex=2=female", *LABELS[-2:]]
    receiver = Tab(address=sender.address)
    same_numbers(sender, receiver)
    assert "female" in words(view(receiver.scene.study, "coefficients"))
    same_numbers(
        sender.choose(where=("school!=other",)).include_data(), Tab(address=sender.address)
    )


def test_a_new_file_may_hold_codes_or_labels(run):  # noqa: F811
    new, flags = survey(60, seed=1), ("--train", SURVEY, "--labels", *LABELS, "--where", "SEX=2")
    coded, written = (run(predict, each, *flags) for each in (new, written_out(new)))
    assert coded.err == written.err
    assert f"gives “default” for {(new.SEX == 2).sum()} rows" in coded.err
    first, second = (pd.read_csv(io.StringIO(each.out)) for each in (coded, written))
    assert first["P(late)"].equals(second["P(late)"])
    assert set(first.predicted) <= {"paid", "late"}


def test_explore_takes_a_dictionary_and_codes():
    found = explore(SURVEY, labels=MEANINGS, positive=0, reference={"SEX": 2}).predict(SURVEY)
    before = explore(written_out(SURVEY)).predict(written_out(SURVEY))
    assert found["P(late)"].tolist() == pytest.approx(before["P(late)"].tolist())


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["SEX=1"], "Write a label as COLUMN=CODE=LABEL"),
        (["SEKS=1=male"], "no column “SEKS”"),
        (["SEX=1=2", "SEX=2=3"], "“2” is the code of “3”"),
    ],
)
def test_a_refusal_names_its_cause(labels, cause):
    with pytest.raises(DataError, match=cause):
        explore(SURVEY, labels=labels)
    tab = Tab().upload(content(SURVEY)).choose(labels=tuple(labels))
    assert tab.scene.misfits == [(S.LABELS, text) for text in labels]


def test_codes_and_labels_may_hold_signs_and_an_idle_label_is_noted():
    frame = SURVEY.assign(default=SURVEY.default.map({0: "<=50K", 1: ">50K"}))
    labels = ("default=<=50K=pay <= 50", "SEX=9=unknown")
    data = study("logistic", content(frame), labels=labels).data
    assert set(data.classes) == {"pay <= 50", ">50K"}
    assert "“SEX”: no cell holds “9”, for which a label was given." in map(str, data.notes)


def test_a_trained_model_keeps_its_predictions_and_gets_labelled_classes():
    X = SURVEY[["SEX", "school", "age"]]
    model = xgboost.XGBClassifier(n_estimators=3, n_jobs=1).fit(X, SURVEY.default)
    lab = explore(SURVEY, trained=model, target="default", labels=MEANINGS, where="SEX=female")
    expected = model.predict_proba(X)[:, 1]
    assert lab.predict(SURVEY)["P(late)"].tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("page", ["dataset", "logistic"])
def test_labels_and_conditions_stay_text(page):
    labels = ("SEX=1=<script>a", "default=1=<script>b", "school=1=<script>c")
    tab = Tab(page).upload(content(SURVEY)).choose(labels=labels, where=("school!=1",))
    shown = tab.scene.page.subject(tab.scene.table, tab.scene.settings, tab.scene.study)
    name = "columns" if page == "dataset" else "coefficients"
    html = html_of(PAGES[page].tabs[name].view(shown), "")
    assert "script" in html
    assert "<script>a" not in html
    assert "<script>b" not in html


def test_the_boxes_give_change_and_remove_a_label():
    tab = Tab("dataset").upload(content(SURVEY))

    def type_into(place, text):
        menu = next(c for c in tab.controls if isinstance(c, Question) and "label" in c.key)
        assert menu.options == ["SEX", "school", "default"]
        box = list(unfolded(menu.then("SEX")))[place]
        tab.choose(labels=box.bound.changes(text)[S.LABELS])
        return box.bound.value

    assert [type_into(0, "m"), type_into(1, " female "), type_into(0, "male")] == ["", "", "m"]
    assert tab.scene.table.columns["SEX"].labels.names == ("male", "female")
    assert [type_into(0, ""), type_into(1, "")] == ["male", "female"]
    assert tab.scene.table.columns["SEX"].kind == "number"
