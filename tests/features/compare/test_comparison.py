import numpy as np
import pytest

from logitlab.kit.blocks import Click
from logitlab.text.numbers import number, percent
from logitlab.text.table import TextTable
from tests.helpers import csv_of, models, passengers, study, view, words
from tests.preparing.counts.tables import BY_TRIALS, seeds

FOUR = csv_of(passengers(classes=("first", "second", "third", "fourth")))


def test_the_chart_the_table_and_the_explanation_are_about_one_class():
    shown = study("compare", FOUR, shown_class="first", test_fraction=0.25)
    blocks = view(shown, "disagreements")
    table = next(block for block in blocks if isinstance(block, TextTable))
    drawn = {
        row: (percent(x), percent(y))
        for trace in blocks[1].figures[0].data[1:]
        for row, x, y in zip(trace["customdata"], trace["x"], trace["y"], strict=True)
    }
    assert len({line[2] for line in table.rows[:6]}) > 1
    for row, _, disputed, linear, trees, *_ in table.rows[:6]:
        assert drawn[row] == (linear, trees)
        changes = blocks[1].on_click(Click(0, 0, row))
        opened = study("compare", FOUR, test_fraction=0.25, **shown_after(changes))
        assert f"The log-odds of “{disputed}” against" in words(view(opened))


def test_a_counted_row_is_listed_once_though_every_fold_holds_some_of_it():
    table = seeds(10)
    blocks = view(study("compare", csv_of(table), **BY_TRIALS), "disagreements")
    lines = next(block for block in blocks if isinstance(block, TextTable)).rows
    assert len({(row, label) for row, label, *_ in lines}) == len(lines)
    for row, label, count, *_ in lines:
        events, trials = table["sprouted"][row - 1], table["sown"][row - 1]
        assert count == (events if label == "1" else trials - events)
    assert "These are held-out probabilities" in words(blocks)


def shown_after(changes):
    return {"shown_class": "first"} | {setting.key: value for setting, value in changes.items()}


def test_a_chosen_class_is_set_against_the_one_that_moves_the_other_way():
    shown = study("compare", FOUR, shown_class="second", row=7)
    data, label = shown.data, shown.shown_class
    p, q = (model.probabilities(data.values[6:7])[0] for model in models(shown))
    rival = (p - q).argmin() if p[label] > q[label] else (p - q).argmax()
    assert (
        f"“second” against “{data.classes[rival]}” are {number(np.log(p[label] / p[rival]))} for"
        f" the linear model and {number(np.log(q[label] / q[rival]))} for the trees"
    ) in words(view(shown, "row"))


@pytest.mark.parametrize("patience", [0, 5])
def test_compare_says_when_the_trees_learn_from_fewer_rows(patience):
    said = words(view(study("compare", FOUR, early_stopping_rounds=patience), "surfaces"))
    assert ("all 300 training rows. The trees use 240" in said) == bool(patience)
    assert ("The trees use" in said) == bool(patience)


@pytest.mark.parametrize("page", ["logistic", "boosting", "compare"])
@pytest.mark.parametrize(
    ("row", "claim"),
    [
        (2, "Row 2 was dropped because a value is missing, so this is row 3"),
        (7, "Row 7, which has no value for “y”"),
    ],
)
def test_a_dropped_row_is_not_replaced_silently(page, row, claim):
    content = b"a,y\n0.5,0\n,1\n2,1\n7,0\n3,1\n1,0\n4,\n"
    assert claim in words(view(study(page, content, blanks="drop", row=row), "row"))
    assert "so this is row" not in words(view(study(page, content, blanks="drop", row=3), "row"))
