import json
import re

import pytest
from streamlit.testing.v1 import AppTest

import logitlab
from logitlab.catalog import PAGES, SETTINGS
from logitlab.cli.commands import report
from logitlab.errors import DataError
from logitlab.export.downloads import content_of, model_downloads
from logitlab.kit.page import models_of
from logitlab.kit.setting_types import Choice
from logitlab.text.languages import LANGUAGES, translations
from logitlab.text.message import speaking
from tests.app.test_pages import APP, checked, opened, sliders, text, upload
from tests.helpers import csv_of, passengers, study

HANGUL = re.compile("[가-힣]")


def switched(app, language):
    return checked(app.button(key=f"lang-{language}").click().run())


def address(app):
    return {key: value for key, value in app.query_params.items() if key != "lang"}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data.csv").write_bytes(csv_of(passengers(80)))
    return tmp_path / "data.csv"


@pytest.mark.slow
def test_two_visitors_share_a_fit_and_never_a_language(monkeypatch):
    english = opened("boosting", data="penguins", tab="tree", seed="19")
    before = text(english)
    monkeypatch.setattr(
        "logitlab.features.boosting.training.fit_boosting", None
    )  # a second fit would fail
    korean = opened("boosting", data="penguins", tab="tree", seed="19", lang="ko")
    assert "적합을 가장 많이 개선합니다" in text(korean)
    assert "improves the fit most" not in text(korean)
    assert "flipper length (mm)" in text(korean)
    assert not HANGUL.search(before)
    assert text(checked(english.run())) == before
    assert address(korean) == address(english)


@pytest.mark.slow
def test_switching_keeps_the_upload_and_every_choice():
    app = upload(opened("logistic"), csv_of(passengers(80)))
    checked(app.selectbox(key="x").set_value("Fare").run())
    checked(app.button_group(key="view").set_value("3d").run())
    before = address(app), sliders(app), text(app)
    switched(app, "ko")
    assert (address(app), sliders(app)) == before[:2]
    assert "data.csv: 특성변수 4개" in text(app)
    switched(app, "en")
    assert (address(app), sliders(app), text(app)) == before


def test_the_language_follows_from_home_to_a_page():
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params["lang"] = "ko"
    assert HANGUL.search(checked(app.run()).header[0].value)
    app.query_params.clear()
    checked(app.switch_page("pages/logistic.py").run())
    assert "결정 경계" in text(app)
    assert app.query_params["lang"] in ("ko", ["ko"])
    assert not app.warning


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_two_tabs_or_options_read_alike(language):
    """The browser knows them by their wording."""
    groups = [{tab.heading for tab in page.tabs.values()} for page in PAGES.values()]
    groups += [{tab.label for tab in page.tabs.values()} for page in PAGES.values()]
    groups += [set(each.options.values()) for each in SETTINGS.values() if isinstance(each, Choice)]
    with speaking(translations(language)):
        assert [each for each in groups if len(set(map(str, each))) < len(each)] == []


def test_an_unknown_language_is_named():
    app = opened("logistic", lang="tlh")
    assert "“tlh” was ignored" in app.toast[0].value
    assert "lang" not in app.query_params


@pytest.mark.slow
@pytest.mark.parametrize("page", ["logistic", "multiclass", "regularization", "boosting"])
def test_files_for_programs_are_alike_in_every_language(page):
    shown = study(page, csv_of(passengers(80, "abc")), n_estimators=2)

    def files():
        found = model_downloads(shown, models_of(shown)[0])
        return {each.file_name: content_of(each) for each in found if each.file_name != "model.zip"}

    english = files()
    assert "predictions.csv" in english
    with speaking(translations("ko")):
        assert files() == english


@pytest.mark.slow
def test_the_command_translates_sentences_and_no_keys(file, capsys):
    def run(*arguments):
        return report([str(file), "--target", "Survived", *arguments]), *capsys.readouterr()

    assert '<html lang="ko">' in (page := run("--lang", "ko")[1])
    assert "주요 요인" in page
    english = json.loads(run("--format", "json")[1])
    korean = json.loads(run("--format", "json", "--lang", "ko")[1])
    assert korean.keys() == english.keys()
    assert {key for key in english if english[key] != korean[key]} == {"notes"}
    code, _, error = run("--lang", "ko", "--features", "Agee")
    assert (code, error) == (2, "데이터에 “Agee” 열이 없습니다. 혹시 “Age” 열인가요?\n")


def test_python_takes_a_language_for_a_lab_or_for_one_view(file):
    lab = logitlab.explore(file, "Survived", lang="ko")
    korean, english = lab.view("odds"), lab.view("odds", lang="en")
    assert repr(lab).startswith("로지스틱 회귀")
    assert repr(korean).startswith("오즈: ")
    assert korean.figures[0].layout.xaxis.title.text == "변화 전 확률"
    assert repr(english).startswith("Odds: ")
    with pytest.warns(UserWarning, match="값이 결측"):
        assert list(lab.predict(file))[-3] == "predicted"
    with pytest.raises(DataError, match="열이 없습니다"):
        logitlab.explore(file, "Nothing", lang="ko")
    with pytest.raises(DataError, match="lang cannot be “fr”"):
        lab.view(lang="fr")
