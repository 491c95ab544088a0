import json
import re
from functools import cache

import numpy as np
import pytest
from sklearn.metrics import log_loss
from streamlit.testing.v1 import AppTest

from logitlab import explore
from logitlab.cli import commands
from logitlab.errors import DataError
from logitlab.features.pin.pin_view import pin_buttons
from logitlab.kit.files import File
from logitlab.sharing.links import query_of
from logitlab.sharing.playlist import Item, Playlist
from logitlab.text.numbers import percent
from logitlab.text.table import TextTable
from logitlab.visit.attachments import Consent, attachments_of
from logitlab.visit.kept_items import kept_item
from logitlab.visit.progress import link_to_list
from logitlab.visit.shared_list import SharedView
from logitlab.visit.uploading import change_pinned_model
from tests.app.test_pages import APP, checked, text
from tests.features.pin.test_pin import blocks_of, figures, ghosts, sentence
from tests.features.trained.helpers import classifier, customers, saved
from tests.features.trained.studies import data_file, rows
from tests.helpers import words
from tests.visit.browsing import Tab

COLUMNS = {"old": ["tenure", "calls"], "new": ["tenure", "monthly_fee"]}
FRESH = rows(150, seed=1)


@cache
def model(name, *, is_flipped=False):
    frame = customers()
    return classifier(frame[COLUMNS[name]], 1 - frame.churn if is_flipped else frame.churn)


def file_of(name, **options):
    return File(f"{name}.json", saved(model(name, **options)))


def chances(name):
    return model(name).predict_proba(FRESH[COLUMNS[name]])[:, 1]


def changed_row_numbers():
    return np.flatnonzero((chances("old") >= 0.5) != (chances("new") >= 0.5)) + 1


def press(tab, action):
    change_pinned_model(tab.visit, action, pin_buttons(tab.scene.study, "model")[action].changes)
    return tab.choose()


def compared(frame=FRESH, first=None, **chosen):
    tab = Tab("boosting").open_model(first or file_of("old")).upload(data_file(frame).content)
    return press(tab.choose(**chosen), "pin").open_model(file_of("new"))


def listed(tab):
    tables = (each for each in blocks_of(tab.scene) if isinstance(each, TextTable))
    return sorted(row[0] for each in tables if str(each.header[0]) == "Row" for row in each.rows)


@pytest.mark.slow
def test_two_files_are_scored_as_xgboost_scores_them_and_can_be_swapped():
    tab, y = compared(target="churn"), FRESH.churn == "Yes"
    a, b = (percent(np.mean((chances(name) >= 0.5) == y)) for name in COLUMNS)
    c, d = (log_loss(y, chances(name)) for name in COLUMNS)
    assert sentence(tab.scene).startswith(
        "Pinned → current: “old.json” → “new.json”; “calls” dropped; “monthly_fee” added. On the"
        f" rows: accuracy {a} → {b}, log loss {c:.3f} → {d:.3f}"
    )
    assert listed(tab) == changed_row_numbers().tolist() != []
    assert f"accuracy {b} → {a}" in sentence(press(tab, "swap").scene)
    assert ghosts(figures(tab.choose(tab="importance").scene)[0])
    assert not sentence(press(tab, "unpin").scene)
    assert [each.name for each in tab.visit.models.known.values() if each.file] == ["old.json"]


def test_without_an_outcome_only_the_changed_classes_are_given():
    tab = compared(FRESH[["tenure", "calls", "monthly_fee"]], given="rows")
    assert listed(tab) == changed_row_numbers().tolist()
    said = words(blocks_of(tab.scene))
    assert f"changes for {len(changed_row_numbers())} of the 150 rows" in said
    assert "accuracy" not in said.lower()


def test_each_model_keeps_its_own_order_of_classes():
    flipped = file_of("old", is_flipped=True)
    tab = compared(first=flipped, target="churn", classes=("Yes", "No"))
    assert listed(tab) == changed_row_numbers().tolist()
    assert "another order" not in sentence(tab.scene)
    assert "another order" in sentence(compared(first=flipped, target="churn").scene)


def test_a_model_that_has_seen_the_rows_is_said_to_be_favoured():
    assert "Both models were trained on these" in sentence(compared(rows(), target="churn").scene)


def test_a_subsampled_model_is_not_taken_for_one_that_never_saw_the_rows():
    frame = customers()
    deeper = classifier(frame[COLUMNS["old"]], frame.churn, max_depth=6, subsample=0.8)
    tab = compared(rows(), target="churn").open_model(File("deeper.json", saved(deeper)))
    assert "Either model may have been trained on these rows" in sentence(tab.scene)


def test_the_pinned_file_is_in_a_link_only_once_it_is_included():
    tab = compared(target="churn").include_data()
    assert not tab.address.keys() & {"pinned_trees", "pinned_store"}
    other = Tab("boosting", tab.address).open_model(file_of("new"))
    assert not sentence(other.scene)
    assert other.address == tab.address
    assert sentence(other.open_model(file_of("old")).scene) == sentence(tab.scene)

    *_, pinned = attachments_of(tab.visit, tab.scene)
    list(Consent().include([pinned]))
    assert "trained_trees" not in tab.choose().address
    assert listed(Tab("boosting", tab.address).open_model(file_of("new"))) == listed(tab)
    kept = kept_item(tab.visit, "boosting", tab.address)
    assert "pinned_trees" not in kept.link + SharedView(kept, tab.visit, Consent(), {}).item.link
    assert "calls" not in query_of(press(tab, "unpin").address)
    assert "pinned" not in query_of(tab.address)


def test_a_kept_comparison_says_that_its_pinned_file_is_not_here():
    tab = compared(target="churn").include_data()
    list(Consent().include(attachments_of(tab.visit, tab.scene)[1:2]))
    link = link_to_list(Playlist("", (Item("boosting", query_of(tab.choose().address)),)))
    app = AppTest.from_file(APP, default_timeout=120).switch_page("pages/learn.py")
    app.query_params.update(link | {"stop": "1"})
    assert "pinned model's file is not here" in text(checked(app.run()))


@pytest.mark.slow
def test_explore_and_the_command_take_a_second_model(tmp_path, capsysbinary):
    lab = explore(FRESH, "churn", trained=model("new"), pinned=model("old"))
    assert len(changed_row_numbers()) in map(len, lab.view("two_models").tables)
    with pytest.raises(DataError, match="calls"):
        explore(FRESH.drop(columns="calls"), trained=model("new"), pinned=model("old"))
    with pytest.raises(DataError, match="trained"):
        explore(FRESH, "churn", pinned=model("old"))
    paths = [tmp_path / name for name in ("rows.csv", "new.json", "old.json")]
    for path, file in zip(paths, (data_file(FRESH), file_of("new"), file_of("old")), strict=True):
        path.write_bytes(file.content)
    data, new, old = map(str, paths)
    assert commands.report([data, "--trained", new, "--pinned", old, "--format", "json"]) == 0
    found = json.loads(capsysbinary.readouterr().out)["pinned"]["differences"]
    assert found == {"Opened model": {"changed": len(changed_row_numbers())}}


def test_the_changed_rows_have_their_identifiers():
    named = FRESH.assign(customer_id=[f"C-{number}" for number in range(1, 151)])
    said = words(blocks_of(compared(named, target="churn").scene))
    assert set(re.findall(r"C-(\d+)", said)) == set(map(str, changed_row_numbers()))
