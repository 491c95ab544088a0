import pytest

from logitlab.catalog import MODEL_PAGES, PAGES, SETTINGS
from logitlab.export.report import report_html
from logitlab.export.summary import summary_of
from logitlab.features.setup.adjustments_view import adjustments
from logitlab.kit.blocks import charts_in
from logitlab.kit.controls import setting_of
from logitlab.kit.html.markup import chart_json
from tests.helpers import csv_of, passengers, study, view, words

COLUMNS = passengers(160, "abc")
TWO = csv_of(COLUMNS | {"Survived": COLUMNS["Survived"] == "c"})
HIDDEN = {
    "noise_columns": 3,
    "balance": True,
    "threshold": 0.2,
    "axes_only": True,
    "early_stopping_rounds": 2,
}


def drawn(shown, tab):
    blocks = view(shown, tab)
    return words(blocks), [chart_json(each) for each in charts_in(blocks)]


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
def test_a_hidden_setting_is_named_on_every_tab_that_it_changes(page):
    start = {"walk": "update", "iterations": 20, "folds": 2}
    usual = study(page, TWO, **start)
    changed = {key: study(page, TWO, **start, **{key: value}) for key, value in HIDDEN.items()}
    for tab in PAGES[page].tabs:
        assert not adjustments(PAGES[page], usual, tab)
        as_usual = drawn(usual, tab)
        for key, shown in changed.items():
            named = [each.setting.key for each in adjustments(PAGES[page], shown, tab)]
            assert named in ([], [key]), (tab, key)
            may_idle = key not in ("balance", "threshold") and SETTINGS[key] in PAGES[page].settings
            if not (named and may_idle):
                assert bool(named) == (drawn(shown, tab) != as_usual), (tab, key)


def test_a_setting_that_cannot_act_is_not_named():
    chosen = {"threshold": 0.2, "scale_pos_weight": 2.0, "validation_fraction": 0.3, "mix": 1.0}
    assert not adjustments(PAGES["compare"], study("compare", csv_of(COLUMNS), **chosen))


@pytest.mark.slow
def test_reports_name_them():
    shown = study("boosting", TWO, noise_columns=3, balance=True)
    assert "Also applied: 3 noise columns; Classes balanced." in report_html(shown)
    assert "Also applied: 3 noise columns; Classes balanced." in summary_of(shown)["notes"]


OTHER_VALUES = {
    "lam": 0.3,
    "mix": 1.0,
    "degree": 2,
    "standardise": False,
    "l1_ratio": 0.2,
    "marker": 0.2,
}


@pytest.mark.slow
@pytest.mark.parametrize("page", ["logistic", "multiclass", "regularization"])
def test_a_tab_offers_just_the_sliders_that_act_on_it(page):
    start = {"lam": 0.05, "iterations": 20, "folds": 2}
    usual = study(page, TWO, **start)
    changed = {
        key: study(page, TWO, **start | {key: value})
        for key, value in OTHER_VALUES.items()
        if SETTINGS[key] in PAGES[page].model_settings
    }
    for tab in PAGES[page].tabs:
        offered = set(map(setting_of, PAGES[page].sliders_on(tab, usual)))
        as_usual = drawn(usual, tab)
        for key, shown in changed.items():
            acts = drawn(shown, tab) != as_usual
            assert acts == (SETTINGS[key] in offered), (tab, key)
