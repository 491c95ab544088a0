"""A report's first page, against pandas."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from logitlab.catalog import MODEL_PAGES
from logitlab.cli.commands import report
from logitlab.export.first_page import first_page
from logitlab.export.report import report_html, summary_html
from logitlab.export.summary import summary_of
from logitlab.features.setup.table_one_tab import table_one
from logitlab.kit.blocks import charts_in
from logitlab.kit.page import models_of
from tests.features.effects.test_drivers import telling_blanks
from tests.helpers import AWKWARD_DATA, csv_of, passengers, study, view
from tests.preparing.counts.tables import PAIRS

CONTENT = csv_of(passengers(600))
FRAME = pd.read_csv(io.BytesIO(CONTENT))


def page_of(page, content=CONTENT, **chosen):
    shown = study(page, content, **chosen)
    return first_page(shown, models_of(shown))


def said(first):
    return " ".join(str(words) for _, words in first.sections)


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
def test_each_driver_is_one_column_with_the_rates_of_all_rows(page):
    cards = {card.column: card for card in page_of(page).cards}
    assert next(iter(cards)) == "Sex"
    survived = FRAME.Survived == "Yes"
    rates, sizes = survived.groupby(FRAME.Sex).mean(), FRAME.Sex.value_counts()
    assert [(bar.group, bar.rate, bar.rows) for bar in cards["Sex"].bars] == [
        (sex, f"{rates[sex]:.0%}", str(sizes[sex])) for sex in ("female", "male")
    ]
    assert str(cards["Sex"].sentence) == (
        f"The rate is {rates.female:.0%} where Sex is “female”, against {rates.male:.0%} where it"
        " is “male”."
    )
    *ranges, blank = cards["Age"].bars
    assert blank.rate == f"{survived[FRAME.Age.isna()].mean():.0%}"
    for bar in ranges:
        span = str(bar.group).replace("up to", "0 to").replace("or more", "to 99")
        inside = FRAME.Age.between(*map(float, span.split(" to ")))
        assert (bar.rate, bar.rows) == (f"{survived[inside].mean():.0%}", str(inside.sum()))


@pytest.mark.parametrize("page", ["logistic", "boosting"])
def test_the_page_effects_and_the_json_have_one_ranking(page):
    shown = study(page, CONTENT)
    named = summary_of(shown)["drivers"]
    bars = charts_in(view(shown, "effects"))[0].figures[1].to_plotly().layout.yaxis.ticktext
    assert [card.column for card in page_of(page).cards] == named == list(bars[: len(named)])
    assert sorted(named) == ["Age", "Fare", "Sex"]


def months(**groups):
    """From each group's rows and events."""
    names = [name for name, (rows, _) in groups.items() for _ in range(rows)]
    y = [int(row < events) for rows, events in groups.values() for row in range(rows)]
    return csv_of({"month": names, "y": y})


def test_it_leads_with_the_widest_gap_that_is_not_chance():
    usual = {f"m{k}": (400, 40 + k) for k in range(9)}
    first = page_of("logistic", months(**usual, oct=(80, 37), may=(900, 54), few=(3, 3)))
    assert "is 46% where month is “oct”, against 6% where it is “may”" in str(first.finding)
    assert first.cards[0].bars[0].group == "oct"
    lucky = page_of("logistic", months(a=(2000, 1000), b=(2000, 700), c=(10, 6), d=(10, 3)))
    assert "is 50% where month is “a”, against 35%" in str(lucky.finding)


def test_blank_can_be_the_telling_group():
    first = page_of("boosting", csv_of(telling_blanks(np.random.default_rng(0))))
    assert "where a is missing, against" in str(first.finding)


def test_the_page_alone_tells_of_no_single_row():
    html = summary_html(study("logistic", months(a=(200, 150), b=(300, 30), Kim=(1, 1))))
    assert "Kim" not in html
    assert "b (and a few others)" in html
    html = summary_html(study("logistic", CONTENT))
    assert "Sex" in html
    assert not [text for text in ("<script", "Person", f"{FRAME.Fare.max():g}") if text in html]


def test_it_counts_groups_and_weighs_rates():
    frame = FRAME[["Sex", "Survived"]].assign(home=np.arange(600) // 3, w=FRAME.Fare)
    chosen = {"target": "Survived", "features": ("Sex",), "group": "home", "weights": "w"}
    first = page_of("logistic", frame.to_csv(index=False).encode(), **chosen)
    women = frame[frame.Sex == "female"]
    rate = np.average(women.Survived == "Yes", weights=women.w)
    bar = first.cards[0].bars[0]
    assert (bar.rate, bar.rows) == (f"{rate:.0%}", str(len(women)))
    assert "from 200 different people or things, identified by “home”" in said(first)


def test_a_training_score_is_never_given():
    words = said(page_of("logistic", AWKWARD_DATA["six rows"]))
    assert "too few rows" in words
    assert "correctly" not in words
    assert "threshold" not in words


def test_a_column_that_the_model_ignores_is_no_driver():
    assert [card.column for card in page_of("boosting", n_estimators=1, max_depth=1).cards] == [
        "Sex"
    ]
    silent = page_of("logistic", lam=10.0, mix=1.0)
    assert not silent.cards
    assert "No predictor improves" in str(silent.finding)


def test_a_column_that_matters_only_with_another_is_not_given_a_false_contrast():
    a, b = np.tile([[0, 0, 1, 1], [0, 1, 0, 1]], 50)
    c = np.tile([0, 1, 1, 0], 50)
    content = csv_of({"a": np.where(a, "p", "q"), "b": np.where(b, "r", "s"), "y": c})
    first = page_of("logistic", content, interactions=("a*b",))
    assert sorted(card.column for card in first.cards) == ["a", "b"]
    assert all("rates overlap" in str(card.sentence) for card in first.cards)
    assert not first.finding


def test_counted_rows_give_the_page_of_their_cases():
    counted, chosen, expanded = PAIRS["two classes"]
    ours = page_of("logistic", counted, **chosen)
    theirs = page_of("logistic", expanded, group="none")
    assert ours.cards
    assert [card.bars for card in ours.cards] == [card.bars for card in theirs.cards]
    assert str(ours.sections[0][1]) == str(theirs.sections[0][1])


def test_with_more_classes_it_is_about_the_one_shown():
    columns = passengers(300, "abc")
    first = page_of("multiclass", csv_of(columns), shown_class="b")
    share = f"{np.mean(columns['Survived'] == 'b'):.1%}"
    assert f"= b” in {share} of the 300 rows used. That is one of 3 possible outcomes." in said(
        first
    )


@pytest.mark.slow
@pytest.mark.parametrize("page", ["logistic", "boosting"])
@pytest.mark.parametrize("name", AWKWARD_DATA)
def test_every_row_is_in_one_bar(page, name):
    shown = study(page, AWKWARD_DATA[name])
    first = first_page(shown, models_of(shown))
    totals = {sum(int(bar.rows) for bar in card.bars) for card in first.cards}
    assert totals <= {shown.data.cases()}


def test_the_title_and_the_note_come_first_and_stay_text():
    html = report_html(study("boosting", CONTENT, title="<b>Q4</b>", note="a & <script>"))
    first = html[html.index("<body>") : html.index('id="appendix"')]
    assert "<h1>&lt;b&gt;Q4&lt;/b&gt;</h1>" in first
    assert "a &amp; &lt;script&gt;" in first
    assert not [word for word in ("log loss", "odds", "coefficient", "AUC") if word in first]


def test_it_says_what_the_threshold_takes_and_is_worth():
    frame = FRAME[["Sex", "Fare", "Survived"]]
    chosen = {"threshold": 0.3, "worth_tp": 20.0, "worth_fp": -4.0}
    shown = study("logistic", frame.to_csv(index=False).encode(), **chosen)
    X, y = np.column_stack([frame.Sex == "male", frame.Fare]), frame.Survived == "Yes"
    folds = [(fold.fitting.train, fold.held.places) for fold in shown.data.scoring_folds]
    theirs = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    taken = cross_val_predict(theirs, X, y, cv=folds, method="predict_proba")[:, 1] >= 0.3
    found, words = (taken & y).sum(), said(first_page(shown, models_of(shown)))
    assert f"flags {taken.sum()} of the 600 cases scored, and finds {found} of the 300" in words
    assert f"is worth {(24 * found - 4 * taken.sum()) / 6:.4g} per 100 cases" in words
    assert "split into 5 parts" in words
    assert "worth" not in said(page_of("logistic"))


@pytest.mark.slow
def test_it_points_to_a_caution_about_collinear_columns():
    doubled = FRAME.assign(Tax=(FRAME.Fare / 10).round(1)).to_csv(index=False).encode()
    pointer = "read the warning at the start of the appendix"
    assert pointer in report_html(study("logistic", doubled, target="Survived"))
    assert pointer not in report_html(study("logistic", CONTENT, logs=("Fare",)))


def test_the_command_writes_the_page_alone(tmp_path):
    (data := tmp_path / "data.csv").write_bytes(CONTENT)
    assert not report([str(data), "--format", "summary", "--output", str(tmp_path / "page.html")])
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.strip() == summary_html(study("logistic", CONTENT)).strip()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("logits", "verdict", "title"),
    [
        (lambda a, b: 4 * np.sign(a * b), "The trees predict", "Boosted trees"),
        (lambda a, b: 2 * (a + b), "The linear model predicts", "Linear model"),
    ],
)
def test_compare_gives_its_verdict_and_the_better_models_figures(logits, verdict, title):
    a, b, noise = np.random.default_rng(0).logistic(size=(3, 600)).round(3)
    content = csv_of({"a": a, "b": b, "y": (logits(a, b) > noise) * 1})
    first = page_of("compare", content, target="y")
    assert f"{verdict} the held-out rows better" in said(first)
    assert said(first).count(f"These figures are for “{title}”.") == 2
    assert {card.column for card in first.cards} == {"a", "b"}


def test_the_rows_used_follow_from_the_rows_kept_and_dropped():
    kept = FRAME[FRAME.Sex == "male"]
    incomplete = kept[["Age", "Fare", "Port"]].isna().any(axis=1).sum()
    shown = study("logistic", CONTENT, where=("Sex=male",), blanks="drop")
    page, methods = said(first_page(shown, models_of(shown))), str(table_one(shown).methods)
    assert f"of the {len(kept) - incomplete} rows used" in page
    for text in (page, methods):
        assert f"{len(kept)} of 600 rows are kept" in text
        assert f"Dropped {incomplete} rows with a missing predictor value." in text


def test_a_rare_last_class_gives_way_to_one_whose_rate_varies_unless_it_was_chosen():
    x, noise = np.random.default_rng(0).normal(size=(2, 600)).round(2)
    grade = np.where(np.arange(600) % 50 == 0, "c", np.where(x + noise / 2 > 0, "b", "a"))
    content = csv_of({"x": x, "grade": grade})
    assert "“grade = c”" not in said(first := page_of("multiclass", content, target="grade"))
    assert max(bar.length for bar in first.cards[0].bars) == 1
    assert min(bar.length for bar in first.cards[0].bars) < 0.1
    assert "The largest difference in the rate of “grade = " in str(first.finding)
    assert "“grade = c”" in said(page_of("multiclass", content, target="grade", shown_class="c"))


def test_the_model_whose_figures_are_given_is_judged_against_guessing():
    shown = study("multiclass", data="iris", test_fraction=0.25)
    softmax, others = models_of(shown)
    reversed_ = replace(softmax, model=softmax.model.with_theta(-softmax.model.theta))
    warning = "The probabilities from “Softmax” are no better than a guess"
    assert warning in said(first_page(shown, [reversed_, others]))
    assert warning not in said(first_page(shown, [softmax, others]))
