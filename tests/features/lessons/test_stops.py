"""What holds for every stop."""

import re

import pytest

from logitlab.features.lessons.page import COURSE
from logitlab.kit.blocks import Charts, Words
from logitlab.kit.controls import (
    Menu,
    NumberBox,
    Segments,
    Slider,
    Stops,
    moved_changes,
    shown_values,
)
from logitlab.kit.html.markup import html_of
from logitlab.text.languages import translations
from logitlab.text.message import speaking
from logitlab.visit.address import arrive, check_link
from logitlab.visit.lesson import OpenStop
from logitlab.visit.progress import LessonProgress
from logitlab.visit.scene import parts_of, shown
from logitlab.visit.visit import Visit
from tests.features.lessons.opening import EVERY_STOP, Opened
from tests.features.test_language import drawn
from tests.features.test_views import draws_something, figures_of
from tests.helpers import AWKWARD_DATA, awkward_names, csv_of, study, view, words

every_stop = pytest.mark.parametrize(("lesson", "number"), EVERY_STOP)
NOT_A_NUMBER = re.compile(r"\b(nan|inf|None|undefined)\b")


def furthest(control):
    """The changes that take it to its ends."""
    match control:
        case NumberBox() if control.bound.key == "row":  # past the last row, the view refuses
            return [control.bound.changes(row) for row in (0, 200)]
        case Slider():
            return [moved_changes(control, end) for end in (control.low, control.high)]
        case NumberBox():
            return [control.bound.changes(end) for end in (control.low, control.high)]
        case Stops() | Segments() | Menu():
            return [control.bound.changes(control.options[end]) for end in (0, -1)]


def decimals(text):
    return set(re.findall(r"−?\d+\.\d+", text))


@every_stop
def test_a_stop_has_a_sentence_a_picture_and_arithmetic_in_both_languages(lesson, number):
    opened = Opened(lesson, number)
    stop, blocks = opened.stop, opened.blocks
    place = next(i for i, block in enumerate(blocks) if isinstance(block, Charts))
    assert blocks[place].player or (place, blocks[0].tone) == (1, "lead")
    assert re.search(r"\d", words(blocks[place + 1 :]))
    for figure in figures_of(blocks):
        figure.to_plotly()
    own = [stop.idea, stop.task]
    english = list(map(str, own))
    with speaking(translations("ko")):
        korean, screen = list(map(str, own)), " ".join(map(drawn, opened.blocks))
        assert all(re.search("[가-힣]", each) for each in [*korean, screen])
    assert not re.search(r"\b(the|of|is|and|with)\b", re.sub("<[^>]*>", "", screen), re.IGNORECASE)
    assert list(map(decimals, korean)) == list(map(decimals, english))


@pytest.mark.slow
@every_stop
def test_each_control_acts_and_both_links_hold_it(lesson, number):
    start = Opened(lesson, number)
    assert 1 <= len(start.stop.controls) <= 2
    moved = set()
    for control in start.inputs:
        for changes in furthest(control):
            opened = Opened(lesson, number)
            opened.place.visit.choose(changes)
            scene, text = opened.scene, opened.text
            assert not NOT_A_NUMBER.search(text.replace("0 / 0 = undefined", "")), changes
            assert all(map(draws_something, figures_of(opened.blocks)))
            if html_of(opened.blocks) != html_of(start.blocks):
                moved |= set(changes)
            on_screen = shown_values(opened.inputs)

            (friend := LessonProgress()).arrive(Visit(), opened.learning.link(scene, on_screen))
            assert not friend.place.visit.notices
            assert words(opened.stop.view(friend.place.look().study)) == text

            arrive(lab := Visit(), opened.stop.page, opened.place.link_to_lab(scene, on_screen))
            there = lab.look(opened.stop.page)
            tab = there.page.tabs[there.settings[there.page.tab]]
            check_link(lab, there, shown_values(tab.controls(there.study)))
            assert not lab.notices
            assert tab is opened.stop.page.tabs[opened.stop.tab]
            assert words(opened.stop.view(there.study)) == text
    # This stop asks why it changes nothing.
    idle = {("boosting", 2): {"first_leaf"}}.get((lesson, number), set())
    assert {each.key for each in set(start.stop.controls) - moved} == idle


@pytest.mark.parametrize(
    ("address", "number", "complaint"),
    [
        ({"stop": 99}, 1, "a whole number from 1 to 21"),
        ({"stop": 4, "at": "big"}, 4, "at = “big” was ignored"),
        ({"stop": 4, "data": "iris", "lam": 1}, 4, "no such setting: “data” and “lam”"),
    ],
)
def test_what_a_link_gets_wrong_is_named_and_the_rest_applies(address, number, complaint):
    opened = Opened("logistic", **address)
    assert (opened.place.number, opened.scene.study.name) == (number, "tumour.csv")
    assert complaint in str(opened.place.visit.notices[0])


def test_an_unknown_lesson_gives_the_list_of_lessons():
    (learning := LessonProgress()).arrive(Visit(), {"lesson": ["svm"]})
    assert learning.place is None
    assert "logistic" in str(learning.problems[0])


def test_an_old_address_turns_back_only_from_the_browsers_history():
    opened = Opened("logistic", 4)
    old = opened.learning.link(opened.scene, {})
    opened.learning.arrive(Visit(), {"lesson": ["logistic"], "stop": ["5"]})
    opened.learning.arrive(Visit(), old)
    assert opened.learning.place.number == 5
    opened.learning.arrive(Visit(), old, from_history=True)
    assert opened.learning.place.number == 4


@pytest.mark.parametrize("data", [*AWKWARD_DATA, "awkward names"])
@pytest.mark.parametrize("at", [None, -1e30])
def test_the_parts_that_stops_use_work_on_any_data(data, at):
    content = AWKWARD_DATA.get(data) or csv_of(awkward_names())
    parts = [
        ("logistic", "sigmoid", "sigmoid_part", each) for each in ("classes", "reading", "logit")
    ]
    parts += [("boosting", "walk", "walk", each) for each in ("cover", "predict")]
    named = (
        {} if data in AWKWARD_DATA else {"target": "**결과**", "along": "<b>x</b>", "x": "<b>x</b>"}
    )
    for page, tab, key, part in parts:
        blocks = view(study(page, content, at=at, n_estimators=3, **named, **{key: part}), tab)
        assert isinstance(blocks[0], Words)
        assert not NOT_A_NUMBER.search(words(blocks)), part
        assert draws_something(figures_of(blocks)[0])
        assert not re.search(
            r"<b>x<|<u>", html_of(blocks).replace("\\u003c", "<").replace("\\u003e", ">")
        )


def test_a_class_shares_a_stops_drawing_but_not_across_values_or_languages():
    def picture(theta0, language="en"):
        place = OpenStop(COURSE["logistic"], 5, {"theta0": theta0})
        with speaking(translations(language)):
            scene = place.look()
            found = place.shown(scene)["picture"]
            assert found.html == shown(scene, parts_of(scene))["picture"].html
        return found

    assert picture(1.0) is picture(1.0)
    assert len({each.html for each in (picture(1.0), picture(2.0), picture(1.0, "ko"))}) == 3
