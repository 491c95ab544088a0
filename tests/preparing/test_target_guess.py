import numpy as np
import pytest

from logitlab.preparing.target_guess import guess_target
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect
from tests.helpers import csv_of

KINDS = {
    "2": lambda rng: rng.integers(0, 2, 200),
    "3": lambda rng: rng.choice(list("abc"), 200),
    "12": lambda rng: rng.integers(1, 13, 200),
    "x": lambda rng: rng.normal(size=200).round(3),
    "year": lambda rng: rng.integers(2016, 2018, 200),
    "one": lambda rng: ["Yes"] * 200,
    "id": lambda rng: range(200),
}


def guessed(columns):
    """`columns` is "NAME:KIND …"."""
    rng, pairs = np.random.default_rng(0), (each.split(":") for each in columns.split())
    content = csv_of({name: KINDS[kind](rng) for name, kind in pairs})
    return guess_target(read_table(content, Dialect()))


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ("id:id Survived:2 Pclass:3 Sex:2 Age:x Embarked:3", "Survived"),
        (
            "hotel:2 is_canceled:2 arrival_year:year is_repeated:2 reservation_status:3",
            "is_canceled",
        ),
        ("age:x default:2 housing:2 y:2", "y"),
        ("IsFraud:2 amount:x online:2", "IsFraud"),
        ("exam1:x exam2:x column3:2", "column3"),
        ("나이:x 합격여부:2 성별:2", "합격여부"),
    ],
)
def test_a_plain_target_needs_no_question(columns, target):
    guess = guessed(columns)
    assert (guess.name, guess.is_plain) == (target, True)


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ("id:id Status:3 Drug:2 Sex:2 Edema:3 Bilirubin:x Stage:3", "Status"),
        ("rownames:id low:2 age:x race:3 smoke:2 ht:2 ftv:3 bwt:x", "low"),
        ("month:12 passengers:x delayed:2 airline:3 Year:year", "airline"),
        ("value:x side:2 kind:3 note:one", "kind"),
        ("height:x weight:x sex:2", "sex"),
        ("survived:2 age:x class:3", "survived"),
        ("나이:x 흡연여부:2 당뇨여부:2", "당뇨여부"),
        ("marital_status:3 loan_status:2 income:x gender:2", "loan_status"),
    ],
)
def test_otherwise_the_likeliest_comes_first_and_the_user_is_asked(columns, target):
    guess = guessed(columns)
    assert (guess.name, guess.candidates[0], guess.is_plain) == (target, target, False)


@pytest.mark.parametrize("columns", ["month:12 sales:x period:year", "sales:x cost:x churn:one"])
def test_a_year_a_month_or_a_constant_is_never_guessed(columns):
    guess = guessed(columns)
    assert guess.name in ("sales", "cost")
    assert (guess.candidates, guess.is_plain) == ((), False)
