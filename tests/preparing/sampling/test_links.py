"""Groups, times and weights reach whoever opens a link with its data, and a new file."""

import json

import numpy as np
import pytest
from sklearn.metrics import accuracy_score

from logitlab.export.summary import summary_of
from logitlab.features.evaluation.scores import score
from logitlab.features.scoring.outcomes import outcomes_in, with_new_test_rows
from logitlab.features.scoring.scored import scored_by
from logitlab.kit import settings as S
from logitlab.reading.file import read_table
from logitlab.sharing.included_data import include
from tests.helpers import models
from tests.preparing.sampling.studies import content_of, days, noise, studied, visits
from tests.sharing.test_links import FIXTURES, opened
from tests.visit.browsing import Tab

COPIES = noise(40).sample(120, replace=True, random_state=0).assign(a=lambda rows: rows.a > 0)
WEIGHTED = noise(120).assign(w=np.random.default_rng(1).uniform(1, 9, 120).round(1))


def shared(tab):
    own = tab.visit.own[tab.visit.data]
    own.included = include(tab.scene.study, own.private)
    return Tab(tab.page, tab.choose().address)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("frame", "chosen"),
    [
        (visits("v1"), {"features": ("pulse",), "rename": ("v1=person",)}),
        (days(), {}),
        (WEIGHTED, {"weights": "w"}),
        (COPIES, {"features": ("a",)}),
    ],
    ids=["groups", "time", "weights", "copies"],
)
def test_the_reader_gets_the_senders_scores_and_errors(frame, chosen):
    tab = Tab().upload(content_of(frame)).choose(**chosen)
    reader = shared(tab)
    assert not reader.said
    ours, theirs = (summary_of(each.scene.study) for each in (tab, reader))
    for key in ("validation", "groups", "scores", "coefficients"):
        assert theirs[key] == ours[key]


def test_identifiers_do_not_travel_unless_they_are_a_feature():
    tab = Tab().upload(content_of(visits()))
    cells = shared(tab).scene.table.columns["patient_id"].text.to_pylist()
    assert cells[:6] == ["group 1"] * 5 + ["group 2"]
    assert "rows" not in tab.choose(features=("patient_id", "height", "drug", "pulse")).address
    cells = shared(tab).scene.table.columns["patient_id"].text.to_pylist()
    assert cells == visits().patient_id.astype(str).tolist()


def test_a_table_of_format_3_opens_with_its_copies():
    """This fixture is never remade."""
    fixture = json.loads((FIXTURES / "links-3.json").read_text())
    groups = opened(fixture["page"], fixture["query"]).data.sampling.groups
    assert groups.tolist() == fixture["originals"]


def test_a_link_that_names_no_group_gets_the_files_own():
    tab = Tab().upload(content_of(visits()))
    old = {key: texts for key, texts in tab.address.items() if key not in ("group", "time")}
    study = tab.go("logistic", old | {"test_fraction": ["0.25"]}).scene.study
    groups = study.data.sampling.groups
    assert study.settings[S.GROUP] == "patient_id"
    assert len(study.data.test) == 100
    assert not set(groups[study.data.train]) & set(groups[study.data.test])


def test_a_new_file_is_judged_with_its_own_weights():
    shown = studied(WEIGHTED, weights="w")
    new = noise(60, seed=3).assign(w=np.arange(1, 61) ** 2)
    table, (model,) = read_table(content_of(new)), models(shown)
    tested = with_new_test_rows(shown, scored_by(shown, model, table), outcomes_in(shown, table))
    predicted = model.probabilities(new[["a", "b", "c"]].to_numpy()).argmax(axis=1)
    found = score(tested.data, model, "test", 0.5).accuracy.value
    assert found == pytest.approx(accuracy_score(new.y, predicted, sample_weight=new.w))
    assert outcomes_in(shown, read_table(content_of(new.drop(columns="w")))).uncounted
