"""Every tab opens with a short verdict above one row of charts, and has one minus sign."""

import json
import re
from functools import cache

import numpy as np
import pytest

from logitlab.catalog import MODEL_PAGES
from logitlab.export.report import report_html
from logitlab.export.summary import summary_of
from logitlab.features.boosting.step_by_step_view import STEPS
from logitlab.features.boosting.tree.diagram_view import shown_growth
from logitlab.features.boosting.tree.growth import residuals_of
from logitlab.kit.blocks import GAP, PICTURE_WIDTH, Charts, Words, charts_in
from logitlab.kit.html.markup import chart_json
from tests.helpers import csv_of, passengers, study, view, words

TWO_LINES = 270
HYPHEN_AS_MINUS = re.compile(r"(?<![\w”)])-[\d∞]|\de-\d")
LONG_NUMBER = re.compile(r"[1-9](?:\.?\d){4}")
TABS = [
    (page, tab, classes)
    for page, declared in MODEL_PAGES.items()
    for tab in declared.tabs
    for classes in ("ab", "abcde")
]


@cache
def below_zero(page, classes, **more):
    columns = passengers(150, classes)
    columns["Fare"] = np.where(np.arange(150) % 20, (-columns["Fare"]).astype(str), "")
    content = csv_of({name: columns[name] for name in ("Fare", "Age", "Sex", "Survived")})
    chosen = {"iterations": 20, "folds": 2, "n_estimators": 4, "theta0": -3.0, "odds_step": -2.0}
    return study(page, content, x="Fare", y="Age", lam=0.01, row=0, **chosen, **more)


def opening(blocks):
    """The verdict and the charts under it."""
    first, second, *_ = blocks
    if isinstance(first, Charts):
        assert first.player, "the tab opens without a verdict"
        return str(first.player.caption), first
    assert isinstance(first, Words)
    assert first.tone == "lead"
    return str(first.text), charts_in([second])[0]


def texts_in(item, key=""):
    if isinstance(item, dict):
        return [text for name, value in item.items() for text in texts_in(value, name)]
    if isinstance(item, list):
        return [text for value in item for text in texts_in(value, key)]
    return [item] if isinstance(item, str) and key != "bdata" else []


@pytest.mark.parametrize(("page", "tab", "classes"), TABS)
def test_a_short_verdict_stands_above_one_row_of_charts_and_no_hyphen_for_minus(page, tab, classes):
    blocks = view(below_zero(page, classes), tab)
    verdict, charts = opening(blocks)
    assert 0 < len(verdict) <= TWO_LINES
    # A quoted threshold has the digits that it needs to part the rows.
    assert not LONG_NUMBER.search(re.sub("“[^”]*”", "", verdict))
    assert len(charts.figures) * (charts.narrowest + GAP) - GAP <= PICTURE_WIDTH

    drawn = texts_in([json.loads(chart_json(each)) for each in charts_in(blocks)])
    assert not HYPHEN_AS_MINUS.findall("\n".join([words(blocks), *drawn]))
    # Plotly writes a hyphen where a hover template formats a number itself. Shares have no sign.
    assert not [text for text in drawn if re.search(r"%\{\w+:[^}]*g\}", text)]


def test_the_report_has_one_minus_sign_and_the_summary_keeps_its_hyphen():
    shown = below_zero("logistic", "ab", splines=("Fare",))
    text = re.sub(
        r"(?s)<(script|style)>.*?</\1>|data-charts='[^']*'|<[^>]*>", " ", report_html(shown)
    )
    assert "has its knots at −" in text
    assert not HYPHEN_AS_MINUS.findall(text)
    assert "has its knots at -" in " ".join(summary_of(shown)["notes"])


@pytest.mark.parametrize("name", STEPS)
def test_each_step_of_the_walk_has_a_short_verdict(name):
    growth = shown_growth(below_zero("boosting", "ab"))
    lead = str(STEPS[name](growth, residuals_of(growth, 0, 0)).lead)
    assert 0 < len(lead) <= TWO_LINES
    assert not LONG_NUMBER.search(lead)
