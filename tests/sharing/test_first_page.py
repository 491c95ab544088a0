"""A report's first page, against pandas."""

import io

import numpy as np
import pandas as pd
import pytest

from sharing.report import report_html
from tests.counts.tables import PAIRS
from tests.helpers import AWKWARD_DATA, csv_of, passengers, study
from views.common.first_page import first_page
from views.pages import MODEL_PAGES, models_of

CONTENT = csv_of(passengers(600))
FRAME = pd.read_csv(io.BytesIO(CONTENT))


def page_of(page, content=CONTENT, **chosen):
    shown = study(page, content, **chosen)
    return first_page(shown, models_of(shown), 0)


def said(first):
    return " ".join(str(words) for _, words in first.sections)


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
        inside = FRAME.Age.between(*map(float, str(bar.group).split(" to ")))
        assert (bar.rate, bar.rows) == (f"{survived[inside].mean():.0%}", str(inside.sum()))


def test_a_column_that_the_model_ignores_is_no_driver():
    assert [card.column for card in page_of("boosting", n_estimators=1, max_depth=1).cards] == [
        "Sex"
    ]
    silent = page_of("logistic", lam=10.0, mix=1.0)
    assert not silent.cards
    assert "No column on its own moves" in said(silent)


def test_a_column_that_matters_only_with_another_is_not_given_a_false_contrast():
    a, b = np.tile([[0, 0, 1, 1], [0, 1, 0, 1]], 50)
    c = np.tile([0, 1, 1, 0], 50)
    content = csv_of({"a": np.where(a, "p", "q"), "b": np.where(b, "r", "s"), "y": c})
    first = page_of("logistic", content, interactions=("a*b",), test_fraction=0.0)
    assert not first.cards
    assert "No column on its own moves" in said(first)
    assert "No rows were kept back" in said(first)


def test_counted_rows_give_the_page_of_their_cases():
    counted, chosen, expanded = PAIRS["two classes"]
    ours = page_of("logistic", counted, **chosen, test_fraction=0.0)
    theirs = page_of("logistic", expanded, test_fraction=0.0)
    assert ours.cards
    assert [card.bars for card in ours.cards] == [card.bars for card in theirs.cards]
    assert said(ours) == said(theirs)


def test_with_more_classes_it_is_about_the_one_shown():
    columns = passengers(300, "abc")
    first = page_of("multiclass", csv_of(columns), shown_class="b")
    share = f"{np.mean(columns['Survived'] == 'b'):.1%}"
    assert f"= b” in {share} of the 300 rows used. That is one of 3 outcomes." in said(first)


@pytest.mark.parametrize("page", ["logistic", "boosting"])
@pytest.mark.parametrize("name", AWKWARD_DATA)
def test_every_row_is_in_one_bar(page, name):
    shown = study(page, AWKWARD_DATA[name])
    first = first_page(shown, models_of(shown), 0)
    totals = {sum(int(bar.rows) for bar in card.bars) for card in first.cards}
    assert totals <= {shown.data.cases()}


def test_the_title_and_the_note_come_first_and_stay_text():
    html = report_html(study("boosting", CONTENT, title="<b>Q4</b>", note="a & <script>"))
    first = html[html.index("<body>") : html.index('id="appendix"')]
    assert "<h1>&lt;b&gt;Q4&lt;/b&gt;</h1>" in first
    assert "a &amp; &lt;script&gt;" in first
    assert not [word for word in ("log loss", "odds", "coefficient", "AUC") if word in first]


def test_it_says_what_acting_on_the_ranking_finds():
    shown = study("logistic", CONTENT)
    test = shown.data.test
    taken = models_of(shown)[0].model.probabilities(shown.data.values[test])[:, 1] >= 0.5
    found = taken[shown.data.y[test] == 1].mean()
    expected = f"Taking the {taken.mean():.0%} of test rows that the model ranks highest finds"
    assert f"{expected} {found:.0%}" in said(page_of("logistic"))


def test_it_points_to_a_caution_about_collinear_columns():
    doubled = FRAME.assign(Tax=(FRAME.Fare / 10).round(1)).to_csv(index=False).encode()
    pointer = "read the caution that opens the appendix"
    assert pointer in report_html(study("logistic", doubled, target="Survived"))
    assert pointer not in report_html(study("logistic", CONTENT, logs=("Fare",)))
