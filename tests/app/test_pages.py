import json
import re
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from logitlab.app.widgets.state import Drawn
from logitlab.catalog import PAGES, SETTINGS
from logitlab.kit.setting_types import Settings
from logitlab.sharing.links import DataReference, write_link
from tests.features.test_views import NO_NUMBER, excuse
from tests.helpers import AWKWARD_DATA, csv_of, passengers, random_settings

APP = Path(__file__).parents[2] / "streamlit_app.py"

NOTHING_TO_DRAW = re.compile("No tree has a split|The trees split only on|no order of entry")


def opened(page, **parameters):
    app = AppTest.from_file(APP, default_timeout=120).switch_page(PAGES[page].route)
    app.query_params.update(parameters)
    return checked(app.run())


def checked(app):
    assert not app.exception
    return app


def upload(app, content, name="data.csv"):
    return checked(app.file_uploader[0].set_value((name, content, "text/csv")).run())


def components(app, name):
    found = (each.proto for each in app.get("bidi_component"))
    return [json.loads(each.json) for each in found if each.component_name == f"logitlab_{name}"]


def sliders(app):
    return {each["key"]: each["text"] for each in components(app, "slider")}


def text(app):
    said = [each.proto.body for kind in ("html", "warning", "error") for each in app.get(kind)]
    views = [re.sub("data-charts='[^']*'", "", each["html"]) for each in components(app, "view")]
    return " ".join(said + views).replace("\\", "")


def charts(app):
    return sum(each["html"].count("<div data-charts") for each in components(app, "view"))


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("data", AWKWARD_DATA)
def test_every_tab_under_a_random_link(page, data):
    rng = np.random.default_rng([list(AWKWARD_DATA).index(data), len(page), 1])
    chosen = random_settings(page, rng) | {"data": "file"}
    chosen["noise_columns"] = min(chosen.get("noise_columns", 0), 3)
    app = upload(
        opened(page, **write_link(PAGES[page], Settings(chosen), DataReference())),
        AWKWARD_DATA[data],
    )
    for tab in PAGES[page].tabs:
        app.session_state["session"].visit.tabs[page] = tab
        checked(app.run())
        refusals = [error.value.replace("\\", "") for error in app.error]
        allowed = excuse(tab, data, chosen)
        assert bool(components(app, "view")) != bool(refusals)
        if page != "dataset":
            assert charts(app) or refusals or NOTHING_TO_DRAW.search(text(app)), tab
            assert not NO_NUMBER.search(text(app)), tab
        assert all(allowed and allowed in refusal for refusal in refusals), refusals
        assert all(app.session_state["session"].part(Drawn).help.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "key"),
    [
        ("logistic", "lam"),
        ("multiclass", "lam"),
        ("regularization", "l1_ratio"),
        ("boosting", "max_depth"),
        ("boosting", "reg_lambda"),
    ],
)
def test_pages_open_on_a_chart_with_their_sliders_and_a_complete_link(page, key):
    app = opened(page)
    assert charts(app)
    assert not app.warning
    assert key in sliders(app)
    assert set(app.query_params) == {"v", *(setting.key for setting in PAGES[page].settings)}


def test_a_link_without_its_data_waits_for_the_file_and_then_applies():
    app = opened(
        "boosting",
        data="file",
        file="0" * 16,
        target="Port",
        features=["Age", "Fare"],
        n_estimators="7",
    )
    assert not charts(app)
    assert "links leave out the data" in text(app)
    app = upload(app, csv_of(passengers()))
    assert all(
        said in text(app)
        for said in ("predicting “Port”", "2 predictors", "after 7 rounds", "made for another file")
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "parameters", [{"round": "40"}, {"node": "900"}, {"target": "height"}, {"shown_class": "dodo"}]
)
def test_a_links_value_that_does_not_fit_is_named(parameters):
    app = opened("boosting", data="iris", tab="tree", **parameters)
    ((key, value),) = parameters.items()
    assert f"{SETTINGS[key].label} “{value}”" in text(app)
    assert charts(app)


@pytest.mark.slow
@pytest.mark.parametrize(
    "content",
    [b"", b"a,y\n", b"a,y\n1,x\n2,x\n", b"a,y\n1,0\n1,2,3\n4,1\n", bytes(range(256))],
    ids=range(5),
)
def test_a_bad_file_gets_one_sentence_and_the_app_stays_usable(content):
    app = upload(opened("logistic"), content)
    assert (len(app.error), charts(app)) == (1, 0)
    assert charts(upload(app, csv_of(passengers())))


@pytest.mark.parametrize(("tab", "has_slider"), [("predictions", True), ("path", False)])
def test_a_threshold_is_named_as_also_applied_only_where_it_has_no_slider(tab, has_slider):
    app = opened("regularization", tab=tab, threshold="0.4")
    is_named = any(button.label.startswith("Threshold") for button in app.button)
    assert ("threshold" in sliders(app), is_named) == (has_slider, not has_slider)
    assert sum("Also applied" in each.value for each in app.caption) == is_named


def test_a_continuous_target_is_cut_with_one_click():
    app = upload(opened("logistic"), csv_of(passengers()))
    assert app.selectbox("target").value == "Survived"
    checked(app.selectbox(key="target").select("Fare").run())
    assert not charts(app)
    checked(
        next(button for button in app.button if button.label.startswith("Cut it")).click().run()
    )
    assert charts(app)


def test_a_cross_validated_lambda_goes_to_the_model_page():
    app = opened("regularization", data="election", tab="validation", l1_ratio="0.5")
    app.session_state["session"].visit.tabs["logistic"] = "hand"
    checked(next(button for button in app.button if "standard" in button.label).click().run())
    assert "Logistic regression" in text(app)
    assert "election.csv" in text(app)
    assert app.session_state["tab"] == "Model"
    assert sliders(app)["mix"] == "0.5"
    assert float(sliders(app)["lam"]) > 0


def test_classes_are_not_markdown_where_they_are_offered_side_by_side():
    columns = passengers(40) | {"Survived": ["**a**", "[b](c)"] * 20}
    app = opened("logistic", data="file", target="Survived", tab="sigmoid", sigmoid_part="classes")
    options = upload(app, csv_of(columns)).button_group(key="positive-class").options
    assert options == [r"\*\*a\*\*", r"\[b\]\(c\)"]
