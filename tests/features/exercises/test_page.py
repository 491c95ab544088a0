import re

import pytest
from streamlit.testing.v1 import AppTest

from logitlab.errors import DataError
from logitlab.features.exercises.page import EXERCISES, EXERCISES_PAGE
from logitlab.features.exercises.questions_view import rounded
from logitlab.features.exercises.worksheet_view import seeds_in, worksheet
from logitlab.features.lessons.page import COURSE, LEARN
from tests.app.test_pages import APP, checked

SEED = "20261234"


def opened(**parameters):
    app = AppTest.from_file(APP, default_timeout=60).switch_page(EXERCISES_PAGE.route)
    app.query_params.update(parameters)
    return checked(app.run())


def sent(app):
    """Every element, as the browser gets it."""
    return "\n".join(str(getattr(element, "proto", "")) for element in app.main)


def marks(app):
    return re.findall(r'lab-mark (\w+)" role="status">[^<]', sent(app).replace("\\", ""))


def boxes(app):
    return [box for box in app.text_input if box.key.startswith("answer-")]


def telling_answers(name, seed=SEED):
    """Those with enough digits not to turn up by chance."""
    answers = (rounded(each.result).lstrip("−") for each in EXERCISES[name].problem(seed).questions)
    return [answer for answer in answers if len(answer) > 4]


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_no_answer_is_sent_until_the_solution_is_asked_for(name):
    app, answers = opened(exercise=name, seed=SEED), telling_answers(name)
    before = sent(app)
    boxes(app)[0].set_value("999")
    checked(app.button("check").click().run())
    assert marks(app)[:2] == ["wrong", "blank"]
    assert not [answer for answer in answers if answer[:5] in before + sent(app)]
    checked(app.button("solve").click().run())
    assert answers
    assert all(answer in sent(app) for answer in answers)


def test_answers_wait_through_another_exercise_and_language_but_not_another_seed():
    app = opened(seed=SEED)
    for box, typed in zip(boxes(app), ["1/2", "62%", "0,4", "one"], strict=True):
        box.set_value(typed)
    app.button("check").click().run()
    for key in ("solve", "exercise-odds", "lang-ko", "exercise-sigmoid"):
        checked(app.button(key).click().run())
    assert marks(app) == ["right", "right", "rough", "unreadable"]
    assert boxes(app)[1].value == "62%"
    checked(app.text_input("exercise_seed").set_value(" 7 ").run())
    assert (marks(app), boxes(app)[1].value) == ([], "")
    assert telling_answers("sigmoid", "7")[0] not in sent(app)
    assert "7" in app.query_params["seed"]


def test_unchecked_answers_are_kept_and_a_changed_one_loses_its_mark():
    app = opened(seed=SEED)
    boxes(app)[0].set_value("1/2")
    for key in ("exercise-odds", "exercise-sigmoid"):
        checked(app.button(key).click().run())
    for seed in ("mistyped", SEED):
        checked(app.text_input("exercise_seed").set_value(seed).run())
    assert (boxes(app)[0].value, marks(app)) == ("1/2", [])
    assert marks(checked(app.button("check").click().run())) == ["right", *["blank"] * 3]
    assert marks(checked(boxes(app)[0].set_value("9").run())) == ["blank"] * 3


def test_a_stops_link_opens_its_exercise_though_another_was_opened_since():
    app = opened(exercise="sigmoid").button("exercise-odds").click().run()
    checked(app.switch_page(LEARN.route).run())
    app.switch_page(EXERCISES_PAGE.route).query_params["exercise"] = "sigmoid"
    assert boxes(checked(app.run()))[0].key.startswith("answer-0-sigmoid")


def test_a_link_that_cannot_be_followed_says_so():
    (warning,) = opened(exercise="calculus", seed="9" * 61).warning
    assert "calculus" in warning.value
    assert "60 characters" in warning.value


def test_a_class_gets_sheets_without_answers_and_keys_with_them():
    seeds = seeds_in(f"{SEED}\n\n <b>Kim</b> \n{SEED}")
    sheet, key = (
        worksheet(seeds, [*EXERCISES.values()], is_key=is_key) for is_key in (False, True)
    )
    assert sheet.count("<section>") == key.count("<section>") == 12
    assert "Seed: &lt;b&gt;Kim" in sheet
    for answer in (a for name in EXERCISES for seed in seeds for a in telling_answers(name, seed)):
        assert answer in key
        assert answer not in sheet
    with pytest.raises(DataError, match="at most 200"):
        seeds_in("\n".join(map(str, range(201))))


def test_a_sheet_and_its_key_hold_only_the_chosen_exercises_under_the_same_numbers():
    chosen = [EXERCISES["odds"], EXERCISES["boosting"]]
    sheet, key = (worksheet([SEED], chosen, is_key=is_key) for is_key in (False, True))
    for document in (sheet, key):
        assert re.findall("<h2>(.*?) <small>", document) == [
            "1. A change in odds",
            "2. A boosting round",
        ]
    assert all(answer in key for answer in telling_answers("boosting"))
    assert not [answer for answer in telling_answers("softmax") if answer in key]


def test_each_exercise_is_reached_from_a_stop():
    named = {stop.exercise for lesson in COURSE.values() for stop in lesson.stops}
    assert named - {""} == set(EXERCISES)
