"""Units and dates on their way through views, links and scoring."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

import logitlab
from logitlab.catalog import PAGES
from logitlab.cli.commands import predict
from logitlab.errors import AmbiguityError, DataError
from logitlab.export.report import summary_html
from logitlab.features.setup.offers_view import offers_for
from logitlab.kit import settings as S
from logitlab.kit.blocks import Charts
from logitlab.kit.html.markup import html_of
from logitlab.visit.scene import parts_of
from tests.features.scoring.test_engine import chances, notes, own
from tests.features.trained.helpers import classifier
from tests.helpers import csv_of, models, study, view, words
from tests.visit.browsing import Tab

RANDOM = np.random.default_rng(0)
DAYS = RANDOM.integers(18_700, 19_900, 160)
DATES = pd.to_datetime(DAYS, unit="D")
LOAD, SHARE = RANDOM.normal(60, 12, 160).round(1), RANDOM.integers(40, 100, 160)
LATE = RANDOM.random(160) < expit((DAYS - 19_300) / 250 + (LOAD - 60) / 10)
COLUMNS = {
    "day": DATES.strftime("%d/%m/%Y"),
    "load": [f"{each} kg" for each in LOAD],
    "share": [f"{each}%" for each in SHARE],
    "late": LATE.astype(int),
}


def shipments(page="logistic", features=("day", "load", "share"), **chosen):
    return study(page, csv_of(COLUMNS), target="late", features=features, **chosen)


def test_a_date_is_fitted_as_its_days_and_its_odds_ratio_is_for_a_year():
    shown = shipments(features=("day", "load"), lam=0.0)
    expected = sm.Logit(LATE, sm.add_constant(np.column_stack([DAYS, LOAD]))).fit(disp=0).params
    np.testing.assert_allclose(models(shown)[0].theta[0], expected, rtol=1e-6)
    text = words(view(shown, "coefficients"))
    assert "+365 days" in text
    assert "+10 kg" in text


@pytest.mark.slow
@pytest.mark.parametrize("page", ["logistic", "boosting"])
def test_no_view_shows_a_date_as_its_day_count(page):
    chosen = {"effect": "day", "along": "day", "n_estimators": 3}
    shown = shipments(page, ("day", "load"), **chosen)
    for tab in PAGES[page].tabs:
        blocks = view(shown, tab)
        figures = [each for b in blocks if isinstance(b, Charts) for each in b.figures]
        for axis in (
            each.to_plotly().layout[name] for each in figures for name in ("xaxis", "yaxis")
        ):
            if axis.title.text == "day":
                assert all(re.match(r"20\d\d", text) for text in axis.ticktext), tab
            assert axis.title.text != "load", tab
        # A worked product has to show the number that it multiplies.
        lines = [line for line in words(blocks).splitlines() if not re.search("×|since 1970", line)]
        assert not [line for line in lines if re.search(r"(?<![.\d,])1[89],?\d{3}\b", line)], tab


def test_month_and_weekday_are_offered_and_follow_a_rename_into_a_link():
    tab = Tab().upload(csv_of(COLUMNS)).choose(features=("day", "load"))
    offers = {str(each.label): each for each in offers_for(tab.scene.table, tab.scene.settings)}
    assert offers["Add its month"].changes == {S.FEATURES: ("day", "load", "month(day)")}
    tab.choose(features=("load", "month(day)", "weekday(day)")).choose(rename=("day=sent",))
    data = Tab("logistic", tab.include_data().address).scene.study.data
    assert data.feature_names == ["load", "month(sent)", "weekday(sent)"]
    for place, form in ((1, "%b"), (2, "%a")):
        labels = [data.features[place].written(value) for value in data.values[:, place]]
        assert labels == DATES.strftime(form).tolist()


def test_a_chosen_order_of_dates_travels_with_the_data():
    days = [f"{1 + i % 12:02}/{1 + i % 7:02}/2024" for i in range(160)]
    tab = Tab().upload(csv_of(COLUMNS | {"day": days})).choose(features=("day",))
    assert isinstance(tab.scene.refusal, AmbiguityError)
    data = Tab("logistic", tab.choose(date_order="mdy").include_data().address).scene.study.data
    assert data.features[0].written(data.values[7, 0]) == "2024-08-01"


def test_a_date_is_typed_as_a_date():
    tab = Tab().upload(csv_of(COLUMNS)).choose(features=("day", "load"), tab="row")
    assert tab.control("typed-day").bound.value == f"{DATES[0]:%Y-%m-%d}"
    assert tab.enter("typed-day", "2023. 5. 1.")["typed"] == ("day=2023-05-01",)
    with pytest.raises(DataError, match="takes dates such as"):
        tab.enter("typed-day", "01/02/2024")


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y%m%d", "%b %d, %Y", "%m/%d/%Y", "serial"])
def test_a_new_files_dates_are_read_alike_in_any_form(form):
    shown = shipments(features=("day", "month(day)", "load"))
    days = DAYS + 25_569 if form == "serial" else DATES.strftime(form)
    np.testing.assert_allclose(chances(shown, csv_of({"day": days, "load": LOAD})), own(shown))


def test_an_ambiguous_new_date_follows_the_training_file_or_is_asked_about():
    new = b"day\n01/02/2022\n"
    shown = shipments(features=("day",))
    assert chances(shown, new) == pytest.approx(chances(shown, b"day\n2022-02-01\n"))
    assert "“01/02/2022” is 2022-02-01" in notes(shown, new)
    unordered = csv_of(COLUMNS | {"day": DATES.strftime("%Y-%m-%d")})
    with pytest.raises(AmbiguityError, match="whether the day or the month"):
        chances(study("logistic", unordered, features=("day",)), new)


@pytest.mark.parametrize(
    ("trained", "new", "answers"),
    [
        (COLUMNS["share"], [0.76], ["x=100", "x=1"]),
        (COLUMNS["share"], [76, 0.5], None),
        (COLUMNS["share"], ["0.5%"], None),
        (COLUMNS["share"], [0], None),
        (SHARE / 100, ["76%"], ["x=0.01", "x=1"]),
        (SHARE / 100, SHARE, ["x=0.01", "x=1"]),
        (SHARE, SHARE / 100, ["x=100", "x=1"]),
        (SHARE, ["76%"], None),
        (SHARE, [0.5], None),
        (COLUMNS["load"], ["130 lbs"], ["x=0.45359237", "x=1"]),
        (COLUMNS["load"], ["61KG"], None),
        (COLUMNS["load"], 1000 * LOAD, ["x=0.001", "x=1"]),
        ([f"${each}" for each in LOAD], ["₩60,000"], ["x=1"]),
        ([f"{each}원" for each in SHARE], ["₩60"], None),
    ],
)
def test_a_scale_in_doubt_is_asked_about(trained, new, answers):
    shown = study("logistic", csv_of({"x": trained, "y": LATE}), target="y")
    if answers is None:
        assert len(chances(shown, csv_of({"x": new}))) == len(new)
        return
    with pytest.raises(AmbiguityError, match="“x”") as asked:
        chances(shown, csv_of({"x": new}))
    assert list(asked.value.answers) == answers


def test_a_lone_multiplier_means_what_it_meant_in_training():
    views = [f"{each}K" if each > 60 else f"{each * 1000:.0f}" for each in LOAD]
    shown = study("logistic", csv_of({"x": views, "y": LATE}), target="y")
    assert chances(shown, b"x\n0.07M\n") == pytest.approx(chances(shown, b"x\n70000\n"))
    assert chances(shown, b"x\n1M\n") == pytest.approx(chances(shown, b"x\n1000000\n"))


def test_the_command_and_python_say_how_to_answer(tmp_path, capsys):
    (train := tmp_path / "train.csv").write_bytes(csv_of(COLUMNS))
    new = pd.DataFrame({"share": SHARE / 100, "load": LOAD})
    new.to_csv(path := tmp_path / "new.csv", index=False)
    lab = logitlab.explore(pd.DataFrame(COLUMNS).drop(columns="day"), target="late")
    with pytest.raises(DataError, match=re.escape("pass multiply=['share=100']")):
        lab.predict(new)
    with pytest.warns(UserWarning, match="multiplied by 100|taken to be in “kg”"):
        found = lab.predict(new, multiply={"share": 100})["P(1)"]
    expected = own(shipments(features=("load", "share")))[:, 1]
    np.testing.assert_allclose(found, expected)
    assert predict([str(path), "--train", str(train)]) == 2
    assert "add --new-multiply share=100 to" in capsys.readouterr().err
    output = ["--output", str(tmp_path / "out.csv")]
    assert predict([str(path), "--train", str(train), "--new-multiply", "share=100", *output]) == 0
    np.testing.assert_allclose(pd.read_csv(output[1])["P(1)"], expected, atol=1e-6)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("divisor", [1, 100])
def test_a_trained_model_gets_percentages_on_the_scale_that_it_learnt(divisor):
    frame = pd.DataFrame({"share": SHARE / divisor})
    model, written = classifier(frame, SHARE > 70), pd.DataFrame(COLUMNS)
    found = logitlab.explore(written, trained=model).predict(written)["P(1)"]
    np.testing.assert_allclose(found, model.predict_proba(frame)[:, 1], atol=1e-6)


def test_years_have_no_thousands_separator_and_other_numbers_keep_it():
    years = 2001 + DAYS // 60 % 20
    late = RANDOM.random(160) < expit(years - 2010.0)
    content = csv_of({"built": years, "price": 5000 + 10 * LOAD, "late": late.astype(int)})
    texts = [summary_html(study("logistic", content, target="late"))]
    for page, tabs in (("dataset", ["columns", "table1"]), ("logistic", ["effects", "row"])):
        visitor = Tab(page).upload(content).choose(target="late")
        for tab in tabs:
            texts.append("".join(map(html_of, parts_of(visitor.choose(tab=tab).scene).values())))
    assert not re.findall(r"(?<![\d.,\[])2,0[012]\d\b", " ".join(texts))
    assert "2001 to 2020" in texts[1]
    assert re.search(r"\b5,\d{3}\b", texts[1])
