import json
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest

from logitlab.app.browser import BrowserState
from logitlab.kit import settings as S
from logitlab.kit.files import File
from logitlab.sharing.included_data import include
from logitlab.sharing.links import parameters_of, query_of
from logitlab.sharing.packing import to_text
from logitlab.sharing.store import host_store
from logitlab.visit.scene import offers_on
from tests.app.test_pages import checked, opened, sliders, text, upload
from tests.features.trained.helpers import as_categories, classifier, customers, saved
from tests.features.trained.studies import data_file, model_file, rows, tab_of
from tests.helpers import words
from tests.visit.browsing import Tab

FIXTURES = Path(__file__).parents[2] / "sharing" / "fixtures"


def press(app, label):
    app.session_state["share"] = True
    checked(app.run())
    app.session_state["share"] = True
    return checked(next(each for each in app.button if each.label == label).click().run())


def address_of(app):
    return app.session_state["session"].part(BrowserState).link


def large_model():
    frame = customers()
    return saved(classifier(as_categories(frame), frame.churn, n_estimators=40))


@pytest.mark.slow
@pytest.mark.parametrize("parameter", ["trained_trees", "trained_store"])
def test_a_model_is_in_a_link_only_on_the_users_say(parameter, store_folder):
    content = model_file().content if parameter == "trained_trees" else large_model()
    app = upload(opened("boosting"), content, "private name.json")
    assert "a trained model with no data" in text(app)
    assert "max_depth" not in sliders(app)
    assert parameter not in address_of(app)
    assert not store_folder.exists()

    link = address_of(press(app, "Include the model"))
    assert parameter in link
    assert store_folder.exists() == (parameter == "trained_store")
    received = Tab("boosting", query_of(link))
    assert received.scene.study.trained.file.content == content
    assert received.address == link
    assert "private" not in received.scene.model.name

    assert parameter not in address_of(press(app, "Leave the model out"))


@pytest.mark.slow
def test_the_data_is_included_apart_from_the_model():
    app = upload(opened("boosting"), data_file(rows(40).drop(columns="tier")).content)
    upload(app, large_model(), "model.json")
    without_data = Tab("boosting", address_of(press(app, "Include the model")))
    assert without_data.scene.study.settings[S.GIVEN] == "nothing"
    assert without_data.address == address_of(app)
    assert "is not here" in without_data.said
    with_both = Tab("boosting", address_of(press(app, "Include the data")))
    ours = app.session_state["session"].visit.scene.study
    assert words(tab_of(with_both.scene.study, "evaluation")) == words(tab_of(ours, "evaluation"))


@pytest.mark.slow
def test_a_deleted_model_is_asked_for():
    app = press(upload(opened("boosting"), large_model(), "model.json"), "Include the model")
    link = address_of(app)
    assert "trained_store" not in address_of(press(app, "Delete it now"))
    assert not host_store().holds(link["trained_store"][0])
    assert "no longer in the store" in str(Tab("boosting", link).scene.model.why_absent)


@pytest.mark.parametrize(
    ("packed", "reason"),
    [
        (zlib.compress(b'{"model_format": 1}\n{}')[:-4], "It is damaged"),
        (zlib.compress(b'{"format": 2}\n{}'), "It is damaged"),
        (zlib.compress(b'{"model_format": 2}\n{}'), "newer version"),
        (zlib.compress(b'{"model_format": 1}\n\x80\x04\x95'), "This is a pickle"),
    ],
    ids=["cut short", "a table", "newer", "a pickle"],
)
def test_a_links_model_is_checked_as_an_upload_is(packed, reason):
    tab = Tab("boosting", f"trained=0123456789abcdef&trained_trees={to_text(packed)}")
    assert tab.scene.study is None
    assert reason in str(tab.scene.model.why_absent)


@pytest.mark.parametrize("kind", ["inline", "stored"])
def test_released_links_to_models_still_open(kind, store_folder):
    """The probabilities are XGBoost's own, for the rows that the link includes."""
    released = json.loads((FIXTURES / "models-1.json").read_text())
    shutil.copytree(FIXTURES / "model-store-1", store_folder)
    tab = Tab("boosting", parameters_of(released[kind]))
    study = tab.scene.study
    assert (tab.said, tab["round"], study.data.classes) == ("", 2, ("No", "Yes"))
    found = study.trained.probabilities(study.data.values)[:, 1]
    np.testing.assert_allclose(found, released["probabilities"], atol=1e-6)


def test_the_one_column_of_a_model_without_a_target_can_be_shared():
    frame = customers()
    file = File("model.json", saved(classifier(frame[["tenure"]], frame.churn)))
    tab = Tab("boosting").open_model(file).upload(data_file(frame[["tenure", "calls"]]).content)
    own = tab.visit.own[tab.visit.data]
    own.included = include(tab.scene.study, own.private)
    received = Tab("boosting", tab.choose().address).open_model(file)
    assert received.scene.study.data.values[:, 0].tolist() == frame.tenure.tolist()
    assert offers_on(received.go("logistic").scene, ()) == []
    assert received.scene.asks_for_target
