import pytest
from hypothesis import given
from hypothesis import strategies as st

from logitlab.features.exercises.marking import logistic, mark, read_answer, roundable


@pytest.mark.parametrize(
    ("typed", "unit", "value"),
    [
        *(
            (text, "share", 0.75)
            for text in ("0.75", ",75", "0,750", "3/4", "75 %", "75", "７５％")
        ),
        *((text, "number", -1.5) for text in ("-1.5", "−1,5", "- 3 / 2", "3/-2", "-0,3/0,2")),
        *((text, "points", 9.5) for text in ("9.5", "+9,5%", "9.5%p", "9.5 pp")),
        ("1:4", "number", 0.25),
        ("75", "number", 75),
        ("4/3", "share", 4 / 3),
    ],
)
def test_the_ways_to_write_a_number(typed, unit, value):
    assert read_answer(typed, unit) == pytest.approx(value)


@pytest.mark.parametrize(
    "typed", ["1/0", "nan", "inf", "1+1", "2**3", "exp(1)", "1 1/2", "2²", "1.2.3", "-", "9" * 400]
)
def test_nothing_else_is_read(typed):
    assert mark(typed, logistic(1), "number") == "unreadable"


@given(st.text())
def test_any_text_gets_a_mark(typed):
    assert (mark(typed, logistic(1), "share") == "blank") == (not typed.strip())


@pytest.mark.parametrize(
    ("expected", "answers"),
    [
        ("right", ["0.73", "0.731", "73.1%", "0.7310585786", "1/1,368"]),
        ("rough", ["0.7", "70%"]),
        ("wrong", ["0.72", "0.74", "0.735", "0.27", "-0.73", "0.73%", "1"]),
    ],
)
def test_the_sigmoid_of_one(expected, answers):
    assert {mark(typed, logistic(1), "share") for typed in answers} == {expected}


def test_a_half_may_be_rounded_either_way_but_a_short_number_not_at_all():
    marks = [mark(typed, roundable(float, 0.125), "number") for typed in ("0.11", "0.12", "0.13")]
    assert marks == ["wrong", "right", "right"]
    assert mark("0.481", roundable(float, 0.48), "number") == "wrong"
