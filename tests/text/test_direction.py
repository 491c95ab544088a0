import numpy as np
import pytest

from logitlab.app.text import literal
from logitlab.kit.blocks import charts_in
from logitlab.kit.charts.labels import plain
from logitlab.kit.html.markup import html_of
from logitlab.kit.html.tables import pasteable_html, tab_separated
from logitlab.text.escaping import END_OF_ISOLATE, ISOLATE, isolated
from logitlab.text.table import PaperTable
from tests.helpers import csv_of, passengers, study, view

AGE, YEARS, SEX, MALE, QUESTION = "العمر", "سنة", "الجنس", "ذكر", "שאלה"


def marked(text):
    return text.replace("[", ISOLATE).replace("]", END_OF_ISOLATE)


@pytest.mark.parametrize(
    "expected",
    [
        "나이 = 120 − θ",
        f"[{AGE}] = 120",
        f"[{SEX}]=[{MALE}]",
        f"[{AGE} ({YEARS})] < 5",
        f"[{QUESTION} 12] ≥ 3",
        f"“[{AGE}_{YEARS}]”, [{SEX}] and [{MALE}]. 30 rows",
        f"0.5·([{AGE}]) − 3",
    ],
)
def test_each_name_is_isolated_from_the_signs_around_it(expected):
    bare = expected.replace("[", "").replace("]", "")
    assert isolated(bare) == isolated(isolated(bare)) == marked(expected)


def test_a_name_cannot_reverse_the_rest_of_its_sentence():
    assert isolated("a\N{RIGHT-TO-LEFT OVERRIDE}b = 120") == "ab = 120"


def test_a_label_that_is_cut_still_ends_its_isolates():
    assert plain(f"{AGE * 30} = 120", 120).endswith(f"{END_OF_ISOLATE}… = 120")


def test_charts_have_the_marks_and_copied_tables_do_not():
    people = passengers()
    sexes = np.where(people["Sex"] == "male", MALE, "x")
    shown = study("logistic", csv_of({AGE: people["Fare"], SEX: sexes, "y": people["Survived"]}))
    waterfall = charts_in(view(shown, "row"))[0].figures[0]
    assert any(
        marked(f"[{AGE}] = ") in tick for tick in waterfall.to_plotly().layout.yaxis.ticktext
    )
    (table,) = (each for each in view(shown, "coefficients") if isinstance(each, PaperTable))
    assert f"<bdi>{AGE}</bdi>" in html_of([table])
    for copied in (tab_separated(table), pasteable_html(table)):
        assert AGE in copied
        assert ISOLATE not in copied


def test_a_name_is_isolated_in_markdown_too():
    assert literal(f"{AGE} = 120") == marked(f"[{AGE}] \\= 120")
