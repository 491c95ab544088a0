import hashlib
import json

import numpy as np
import pytest

from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.features.boosting.settings import LEARNING_RATE, REG_LAMBDA
from logitlab.kit import settings as S
from logitlab.kit.html.markup import html_of
from logitlab.kit.setting_types import Settings
from logitlab.sharing import links
from logitlab.sharing.links import DataReference, query_of, short_link, used_on, write_link
from logitlab.visit.scene import parts_of
from tests.features.trained.studies import data_file, model_file, rows
from tests.helpers import csv_of, passengers, random_settings
from tests.visit.browsing import Tab

QUICK = {"n_estimators": 3, "folds": 2, "iterations": 10, "size": 60, "degree": 1, "max_depth": 2}
QUICK |= {"noise_columns": 0, "early_stopping_rounds": 0}
TABS = [(page.name, tab) for page in PAGES.values() for tab in page.tabs]


def shortened(tab):
    return query_of(short_link(tab.scene.page, tab.address))


def on_screen(tab):
    """Every word and every chart, or why there are none."""
    if tab.scene.refusal:
        return str(tab.scene.refusal.message)
    try:
        return [html_of(blocks) for blocks in parts_of(tab.scene).values()]
    except DataError as error:
        return str(error.message)


@pytest.mark.slow
@pytest.mark.parametrize(("page", "name"), TABS)
def test_a_short_link_opens_the_very_same_view(page, name, monkeypatch):
    rng = np.random.default_rng(list(f"{page}{name}".encode()))
    data = str(rng.choice(["line", "blobs", "iris", "tumour"]))
    chosen = random_settings(page, rng) | QUICK | {"data": data, "tab": name}
    lecturer = Tab(page, write_link(PAGES[page], PAGES[page].effective(chosen), DataReference()))
    student = Tab(page, shortened(lecturer))
    read, value_of = set(), Settings.__getitem__
    monkeypatch.setattr(Settings, "__getitem__", lambda it, key: read.add(key) or value_of(it, key))
    assert on_screen(student) == on_screen(lecturer)
    assert not student.said
    # This also covers the settings that name something in the data, which are not drawn at random.
    assert read & {*PAGES[page].settings} <= {S.DATA, S.TAB, *used_on(PAGES[page], name, data)}


@pytest.mark.slow
@pytest.mark.parametrize("with_rows", [False, True])
def test_a_link_to_an_opened_model_asks_for_its_files_and_then_shows_the_same(with_rows):
    def given_files(tab):
        return (tab.upload(data_file(rows(40)).content) if with_rows else tab).open_model(
            model_file()
        )

    lecturer = given_files(Tab("boosting")).choose(tab="tree", round=2)
    student = given_files(Tab("boosting", shortened(lecturer)))
    assert on_screen(student) == on_screen(lecturer)
    assert student["round"] == 2


def test_it_leaves_out_defaults_and_what_other_tabs_use():
    tab = Tab("boosting", "data=dosage&tab=tree&gamma=2&importance=cover&title=Week+3")
    assert shortened(tab) == "v=2&data=dosage&tab=tree&gamma=2"
    assert shortened(Tab("regularization")) == "v=2&data=breast_cancer&tab=path"


def test_the_odds_tab_keeps_the_units_that_were_chosen_on_another():
    lecturer = Tab("logistic", "data=tumour&tab=odds&units=size%3D0.5")
    assert on_screen(Tab("logistic", shortened(lecturer))) == on_screen(lecturer)
    assert on_screen(Tab("logistic", "data=tumour&tab=odds")) != on_screen(lecturer)


def test_units_are_stated_unless_they_are_per_unit():
    tab = Tab("logistic").choose(data="penguins", tab="coefficients")
    assert tab["per"] == Tab("logistic", shortened(tab))["per"] == "round"
    assert "per=" not in (query := shortened(tab.choose(per="unit")))
    assert Tab("logistic", query)["per"] == "unit"


@pytest.mark.parametrize(("page", "name"), [("logistic", "odds"), ("multiclass", "calculator")])
def test_a_link_to_a_file_asks_for_it_and_then_shows_the_same(page, name):
    content = csv_of(passengers(80))
    lecturer = Tab(page).upload(content).choose(tab=name, features=("Age", "Sex"), lam=0.5)
    student = Tab(page, shortened(lecturer))
    assert student.scene.table is None
    assert on_screen(student.upload(content)) == on_screen(lecturer)


def test_a_released_link_outlasts_new_defaults(monkeypatch):
    before = on_screen(Tab("boosting", query := "v=2&data=dosage&tab=tree"))
    monkeypatch.setitem(vars(LEARNING_RATE), "default", 0.9)
    monkeypatch.setitem(REG_LAMBDA.on_samples, "dosage", 5.0)
    assert on_screen(Tab("boosting", query)) == before
    assert on_screen(Tab("boosting", "data=dosage&tab=tree")) != before


def test_what_short_links_leave_unstated_never_changes():
    values = json.loads(links.SHORT_LINK_DEFAULTS.read_bytes())
    assert hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16] == "08624f346a95a30f"
