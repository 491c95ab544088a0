"""The page of the exercises. Answers stay on the server until the solution is asked for."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from logitlab.app import browser
from logitlab.app.assets import WEB, asset
from logitlab.app.embedding import is_embedded
from logitlab.app.internals import batching
from logitlab.app.panels.export import download_button
from logitlab.app.panels.share import share_exercise
from logitlab.app.presenting import draw_pager, is_presenting
from logitlab.app.running import explaining_refusals, start_page
from logitlab.app.session import current_session
from logitlab.app.text import caption, draw_title, literal, warn
from logitlab.app.widgets.controls import lazy_popover
from logitlab.app.widgets.state import Drawn
from logitlab.features.exercises.marking import LONGEST_ANSWER, mark
from logitlab.features.exercises.page import (
    EXERCISES,
    EXERCISES_PAGE,
    MARKS,
    ROUNDING_ADVICE,
    TITLE,
    Attempt,
    ExerciseProgress,
)
from logitlab.features.exercises.problems import LONGEST_SEED
from logitlab.features.exercises.questions_view import Problem
from logitlab.features.exercises.worksheet_view import seeds_in, worksheet
from logitlab.kit.blocks import Block
from logitlab.kit.html.markup import html_of
from logitlab.kit.page_model import Download
from logitlab.text.message import say, sentences
from logitlab.visit.address import arrive

SCRIPT = f"<script>{asset('exercises.js')}</script>"
SEED_BOX = "exercise_seed"

# st.html would strip the MathML.
_blocks = st.components.v2.component(
    "logitlab_blocks",
    html="<div></div>",
    js="export default (it) => { it.parentElement.querySelector('div').innerHTML = it.data.html; }",
    isolate_styles=False,
)


def show_exercises() -> None:
    session = current_session()
    with batching():
        bar = start_page(TITLE)
        st.html(WEB / "exercises.css")
        arrive(session.lab, None, {})
        session.reset(Drawn)
        progress = session.part(ExerciseProgress)
        progress.arrive(browser.address(), is_new_here=browser.state().page != EXERCISES_PAGE.name)
        if is_presenting():
            with st.container(key="heading"):
                titles = {name: exercise.title for name, exercise in EXERCISES.items()}
                draw_pager(titles, progress.exercise, progress.open)
        with st.container(key="working"):
            _heading(progress)
            warn(sentences(*progress.problems))
            _exercise(progress)
        with bar:
            share_exercise(progress.link(), EXERCISES[progress.exercise].title)
            _printing(progress.seed)
        st.html(SCRIPT, unsafe_allow_javascript=True)
        browser.end_run(EXERCISES_PAGE.name, progress.link())


def _heading(progress: ExerciseProgress) -> None:
    if st.session_state.get(SEED_BOX) != progress.seed:
        st.session_state[SEED_BOX] = progress.seed
    with st.container(horizontal=True, vertical_alignment="bottom", key="seeding"):
        draw_title(TITLE, say("The same seed always gives the same numbers. Nothing is stored."))
        st.text_input(
            literal(say("Seed: your student number, or any text")),
            key=SEED_BOX,
            max_chars=LONGEST_SEED,
            autocomplete="off",
            width=300,
            on_change=lambda: progress.reseed(st.session_state.get(SEED_BOX, progress.seed)),
        )
    with st.container(horizontal=True, gap="xsmall", key="exercises"):
        for name, exercise in EXERCISES.items():
            st.button(
                literal(exercise.title),
                key=f"exercise-{name}",
                type="primary" if name == progress.exercise else "secondary",
                on_click=progress.open,
                args=(name,),
            )


def _draw(blocks: Sequence[Block], key: str) -> None:
    _blocks(key=key, data={"html": html_of(blocks)})


def _exercise(progress: ExerciseProgress) -> None:
    problem = EXERCISES[progress.exercise].problem(progress.seed)
    attempt = progress.attempt
    _draw(problem.task, "problem")
    _answer_boxes(problem, attempt, f"{progress.exercise}-{progress.seed.encode().hex()}")
    if attempt.shows_solution:
        _draw(problem.solution, "solution")


def _answer_boxes(problem: Problem, attempt: Attempt, name: str) -> None:
    def keep(place: int, key: str) -> None:
        if key in st.session_state:  # or a page change took it away
            attempt.typed[place] = st.session_state[key]

    with st.container(key="boxes"):
        for place, question in enumerate(problem.questions):
            key, typed = f"answer-{place}-{name}", attempt.typed.get(place, "")
            found = mark(typed, question.result, question.unit) if attempt.is_marked(place) else ""
            with st.container(gap=None):
                label, changed = literal(question.label), partial(keep, place, key)
                st.text_input(
                    label, typed, LONGEST_ANSWER, key, autocomplete="off", on_change=changed
                )
                st.html(
                    f'<p data-answer="{escape(typed)}" class="lab-mark {found}" role="status">'
                    f"{escape(str(MARKS[found])) if found else ''}</p>"
                )
    with st.container(horizontal=True, vertical_alignment="center", key="checking"):
        shown = attempt.shows_solution
        check = partial(attempt.check, shows_solution=shown)
        st.button(literal(say("Check")), key="check", type="primary", on_click=check)
        if attempt.checked is not None:
            toggle = say("Hide the solution") if shown else say("Show the solution")
            st.button(literal(toggle), "solve", on_click=partial(check, shows_solution=not shown))
        caption(ROUNDING_ADVICE)


def _printing(seed: str) -> None:
    if is_embedded() or not (panel := lazy_popover(say("Print"), "printing")):
        return
    with panel, st.container(width=440, gap="xsmall"), explaining_refusals():
        caption(
            say("Tick the exercises to print. Then open a file, and print it from the browser.")
        )
        with st.container(key="printed", gap=None):
            chosen = [
                exercise
                for name, exercise in EXERCISES.items()
                if st.checkbox(
                    literal(exercise.title), True, f"print-{name}", persist_state="session"
                )
            ]
        label = literal(say("For a whole class: their seeds, one on each line"))
        lines = st.text_area(label, key="class_seeds", max_chars=20_000, persist_state="session")
        seeds = seeds_in(lines) or [seed]
        files = {
            "sheet": say("Sheets ({count})", count=len(seeds)),
            "key": say("Keys, with worked solutions ({count})", count=len(seeds)),
        }
        if not chosen:
            warn(say("Tick at least one exercise."))
            return
        for name, title in files.items():
            build = partial(worksheet, seeds, chosen, is_key=name == "key")
            file = Download(
                label=title, help=title, file_name=f"exercises-{name}.html", build=build
            )
            download_button(file, width="stretch")
