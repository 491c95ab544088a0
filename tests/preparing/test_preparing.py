import numpy as np
import pytest

from logitlab.errors import DataError
from logitlab.preparing.choices import Choices
from logitlab.preparing.fit_schema import linear_schema, tree_schema
from logitlab.preparing.prepare import prepare
from logitlab.preparing.target import ContinuousTargetError
from logitlab.reading.file import read_table
from tests.helpers import csv_of, passengers


def prepared(columns=None, **choices):
    return prepare(read_table(csv_of(columns or passengers())), Choices(**choices))


def test_defaults_guess_the_target_and_leave_out_identifiers():
    data = prepared()
    assert (data.target, data.classes, data.positive) == ("Survived", ("No", "Yes"), 1)
    assert data.feature_names == ["Sex", "Age", "Fare", "Port"]
    assert "“Name” is left out. It is free text." in map(str, data.notes)


def test_the_split_is_seeded_stratified_and_complete():
    assert not len(prepared().test)
    data = prepared(test_fraction=0.25)
    assert np.bincount(data.y[data.test]).tolist() in ([37, 38], [38, 37])
    assert sorted([*data.train, *data.test]) == list(range(300))
    again, other = (prepared(test_fraction=0.25, seed=seed).test.tolist() for seed in (0, 1))
    assert data.test.tolist() == again != other


def test_rows_without_a_target_are_counted_and_a_lone_row_stays_in_training():
    columns = passengers()
    data = prepared(
        columns | {"Survived": ["", "NA", "Lost", *columns["Survived"][3:]]}, test_fraction=0.25
    )
    assert len(data.y) == 298
    assert data.row_numbers[0] == 3
    assert 0 in data.train
    assert "Dropped 2 rows" in " ".join(map(str, data.notes))
    assert "“Lost”" in " ".join(map(str, data.notes))


def test_tiny_data_is_not_split():
    data = prepared(passengers(10), test_fraction=0.25)
    assert not len(data.test)
    assert "No test rows are set aside" in str(data.notes[-1])


def test_a_continuous_target_can_be_cut():
    with pytest.raises(ContinuousTargetError) as refusal:
        prepared(target="Fare")
    assert refusal.value.cut == np.median(passengers()["Fare"]).round(3)
    data = prepared(target="Fare", cut=20.0)
    assert data.classes == ("< 20", "≥ 20")
    assert data.y.tolist() == (passengers()["Fare"] >= 20).tolist()


@pytest.mark.parametrize(
    ("columns", "choices", "cause"),
    [
        ({"a": [1.5, 2, 4], "y": "xxx"}, {"target": "y"}, "single class, “x”"),
        (
            {"a": [1.5] * 120, "y": [f"c{i % 60}" for i in range(120)]},
            {"target": "y"},
            "limit of 50 classes",
        ),
        (None, {"target": "Survive"}, "did you mean “Survived”"),
        (None, {"positive": "Maybe"}, "no value “Maybe”"),
        (None, {"features": ("Survived",)}, "is the outcome"),
    ],
)
def test_impossible_choices_name_the_cause(columns, choices, cause):
    with pytest.raises(DataError, match=cause):
        prepared(columns, **choices)


def test_kinds_references_and_the_positive_class_can_be_chosen():
    columns = passengers() | {"Deck": np.arange(300) % 3}
    data = prepared(
        columns, target="Survived", categorical=("Deck",), references=("Deck=2",), positive="No"
    )
    assert linear_schema(data).names[-2:] == [
        "Deck=0",
        "Deck=1",
    ]
    assert data.against_rest.classes == ("Yes", "No")
    assert prepared(references=("Survived=Yes",)).against_rest.classes == ("Yes", "No")


def test_linear_models_fill_from_their_own_rows_and_trees_keep_blanks():
    data = prepared(features=("Age",))
    blank = np.isnan(data.values[:, 0])
    for part in (data, *(fold.fitting for fold in data.folds())):
        filled = linear_schema(part).transform(part.values)
        assert filled[blank, 0] == pytest.approx(np.nanmean(data.values[part.train, 0]))
        assert not set(part.train) & set(data.test)
    kept = tree_schema(data.features, data.values, data.train).transform(data.values)
    assert np.isnan(kept[:, 0]).tolist() == blank.tolist()
    assert len(prepared(features=("Age",), drop_blanks=True).y) == (~blank).sum()


def test_rare_levels_are_pooled_by_their_training_counts():
    towns = [*["Seoul", "Busan"] * 120, *(f"village {i % 30}" for i in range(60))]
    data = prepared(passengers() | {"Town": towns}, target="Survived", features=("Town",))
    schema = linear_schema(data)
    assert schema.names == ["Town=Seoul", "Town=(other)"]
    assert "pooled 30 rare categories" in str(schema.notes[0])


def test_too_many_terms_are_refused_before_they_are_made():
    rng = np.random.default_rng(0)
    data = prepared({f"x{j}": rng.normal(size=40) for j in range(100)} | {"y": [0, 1] * 20})
    with pytest.raises(DataError, match=r"would make 1,705,904,745 columns.*a lower degree"):
        linear_schema(data, degree=6)
