"""Which rows belong together, found with no setting."""

import numpy as np
import pandas as pd
import pytest

from logitlab.errors import DataError
from logitlab.export.first_page import first_page
from logitlab.export.summary import summary_of
from logitlab.features.setup.adjustments_view import data_adjustments
from logitlab.features.setup.notes_view import study_summary
from logitlab.features.setup.offers_view import offers_for
from logitlab.kit import settings as S
from logitlab.kit.page import models_of
from tests.preparing.sampling.studies import noise, studied, visits


def group_of(frame, **chosen):
    return studied(frame, **chosen).data.sampling.group_column


def auc(frame, **chosen):
    (found,) = summary_of(studied(frame, "boosting", **chosen))["decisions"].values()
    return found["auc"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["patient_id", "RANDID", "subject", "환자번호", "PatientNo", "USUBJID", "v17"]
)
@pytest.mark.parametrize("written", [str, "P{}".format])
def test_a_repeating_identifier_makes_groups_and_is_no_feature(name, written):
    frame = visits(name).sample(frac=1, random_state=0)
    shown = studied(frame.assign(**{name: frame[name].map(written)}))
    assert shown.data.sampling.group_column == name
    assert shown.data.feature_names == ["height", "drug", "pulse"]
    assert "400 rows in 80 groups" in str(study_summary(shown))


def test_a_name_is_enough_where_everything_else_varies():
    frame = noise(180)
    assert group_of(frame.assign(subject=np.arange(180) // 10)) == "subject"
    assert group_of(frame.assign(hospital_id=np.arange(180) % 30)) == "hospital_id"
    assert group_of(frame.assign(ward=np.arange(180) % 30)) is None


def test_features_with_few_or_related_values_are_not_groups():
    rng, frame = np.random.default_rng(1), noise(600)
    age, site = rng.integers(20, 80, 600), rng.integers(0, 5, 600)
    kinds = {
        "sites": {"site_id": site, "beds": site * 31 % 7, "urban": site % 2},
        "an age and what follows from it": {"age": age, "band": age // 10, "u": (age - 50) ** 2},
        "a school's subjects": {"subject": rng.choice(list("abcdefgh"), 600)},
        "party identification": {"PID": rng.integers(0, 7, 600)},
        "one common code": {"type_id": np.where(site, 1, rng.integers(2, 40, 600))},
    }
    found = {kind: group_of(frame.assign(**columns)) for kind, columns in kinds.items()}
    assert found == dict.fromkeys(kinds)


def test_a_person_is_preferred_to_an_order():
    frame = visits("customer_id", each=6)
    assert group_of(frame.assign(order_id=frame.index // 2)) == "customer_id"


def test_where_most_rows_stand_alone_groups_are_only_offered():
    frame = pd.concat(
        [visits("ticket", 40, 3), visits("ticket", 250, 1, seed=1) * [13, 1, 1, 1, 1]]
    )
    shown = studied(frame)
    assert shown.data.sampling.groups is None
    (offer,) = [each for each in offers_for(shown.table, shown.settings) if each.key == "group"]
    assert offer.changes[S.GROUP] == "ticket"
    assert "ticket" not in offer.changes[S.FEATURES]


def test_groups_can_be_switched_off_and_on_again():
    (found,) = data_adjustments(studied(visits()).settings)
    assert (str(found.text), found.usual) == ("Group column: patient_id", "none")
    off = studied(visits(), group="none")
    assert off.data.sampling.groups is None
    assert "100% of the rows share their “patient_id”" in str(
        first_page(off, models_of(off)).warning
    )
    assert [(str(each.text), each.usual) for each in data_adjustments(off.settings)] == [
        ("Groups ignored", None)
    ]


def test_a_row_with_no_identifier_stands_alone():
    frame = visits()
    frame["patient_id"] = frame["patient_id"].mask(frame.index < 5)
    assert len(np.unique(studied(frame).data.sampling.groups)) == 79 + 5


def test_a_column_that_makes_one_group_is_refused():
    with pytest.raises(DataError, match="“site” has a single value"):
        studied(noise().assign(site="a"), group="site")


@pytest.mark.parametrize("numbered", [False, True])
def test_copies_are_groups_even_under_new_row_numbers(numbered):
    frame = noise(100).sample(400, replace=True, random_state=0)
    data = studied(frame.assign(id=range(400)) if numbered else frame).data
    assert pd.factorize(data.sampling.groups)[0].tolist() == pd.factorize(frame.index)[0].tolist()


def test_rows_that_are_alike_by_chance_are_not_groups():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (500, 6)), columns=list("abcdey"))
    assert studied(frame.assign(id=range(500))).data.sampling.groups is None


@pytest.mark.slow
@pytest.mark.parametrize(
    "made",
    [
        lambda seed: visits("v1", seed=seed),
        lambda seed: noise(100, seed).sample(400, replace=True, random_state=seed),
    ],
    ids=["visits", "copies"],
)
def test_trees_learn_nothing_from_noise_unless_the_groups_are_ignored(made):
    frames = [made(seed) for seed in range(5)]
    assert np.mean([auc(frame) for frame in frames]) == pytest.approx(0.5, abs=0.08)
    assert auc(frames[0], group="none") > 0.8
