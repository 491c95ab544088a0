import pytest

from logitlab.features.exercises.page import EXERCISES
from tests.features.exercises.test_answers import numbers_in

# Keys have been printed from these, so they never change: each task's numbers, in its order.
RELEASED = {
    "20261234": {
        "sigmoid": "-2.5 0.5 0.5 2 4 0.5",
        "odds": "40 0.45 2",
        "descent": "-0.5 0.2 0.6 1 2 3 -2 1 2 0 1 1",
        "softmax": "-0.2 1.4 0.9 1 2 3 2",
        "precision": "50 1 0 1 0 16 6 1 20 8",
        "boosting": "0.5 0.5 0.3 0 1 2 3 4 5 4 8 14 16 18 0 1 1 1 1",
    },
    "김하늘": {
        "sigmoid": "1 0.5 -0.8 4 5 0.5",
        "odds": "75 0.1 4",
        "descent": "-0.8 0.6 0.3 1 2 3 -1 2 3 1 0 1",
        "softmax": "1.2 0.5 1.9 1 2 3 1",
        "precision": "100 1 0 1 0 68 18 1 2 12",
        "boosting": "0.5 0.5 0.6 0 1 2 3 4 5 2 8 10 18 20 0 1 0 1 1",
    },
}


def drawn(seed):
    return {
        name: " ".join(f"{number:g}" for number in numbers_in(exercise.problem(seed)))
        for name, exercise in EXERCISES.items()
    }


@pytest.mark.parametrize("seed", RELEASED)
def test_a_seed_gives_the_numbers_that_it_always_gave(seed):
    assert drawn(seed) == RELEASED[seed]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(" ２０２６1234\t", "20261234"), ("A  17", "a 17"), ("\u1100\u1175\u11b7하늘", "김하늘")],
)
def test_the_keyboard_makes_no_difference(typed, meant):
    assert drawn(typed) == drawn(meant) != drawn(meant + "0")
