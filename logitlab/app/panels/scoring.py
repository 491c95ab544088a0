"""The uploader and the downloads for scoring, and the offer to score an upload."""

from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from logitlab.app.browser import was_file_removed
from logitlab.app.panels.export import download_button, named
from logitlab.app.server.uploads import empty_uploaders, file_input, uploader_key
from logitlab.app.session import current_session
from logitlab.app.text import literal
from logitlab.app.widgets.state import drawn
from logitlab.catalog import usual_page
from logitlab.errors import AmbiguityError, DataError
from logitlab.export.predictions import listing_downloads
from logitlab.features.scoring.new_file import new_table
from logitlab.features.scoring.predictions_tab import scorer_of
from logitlab.features.scoring.scored import new_file_question
from logitlab.features.scoring.settings import MULTIPLY
from logitlab.features.setup.page import DATASET
from logitlab.kit.files import File, NewFile
from logitlab.kit.page import Page, models_of
from logitlab.kit.study import AnyStudy
from logitlab.reading.rows import SheetError
from logitlab.text.lists import quoted
from logitlab.text.message import say
from logitlab.visit import uploading
from logitlab.visit.visit import Visit

UPLOADER = say("Score another file")
PRIVACY = say(
    "New rows with the model's columns, in any order. The model is not refitted. The file is held"
    " in the server's memory, for you alone, and is never included in a link."
)


def new_file_controls(study: AnyStudy) -> None:
    visit, new = current_session().visit, study.new_file
    shows_a_file = _uploader(visit, study)
    if new is None:
        return
    _sheet_menu(visit, new, study)
    if question := new_file_question(study):
        _answer_buttons(visit, new, question)
    if not shows_a_file:
        label = say("Forget {file}", file=quoted(new.file.name, 30))
        st.button(literal(label), on_click=uploading.stop_scoring, args=(visit,), type="tertiary")


def _answer_buttons(visit: Visit, new: NewFile, question: AmbiguityError) -> None:
    """The view asks the question. An answer stays with this file."""

    def answer(value: str) -> None:
        if question.key == MULTIPLY.key:
            visit.scoring.new = replace(new, factors=(*new.factors, value))
        else:
            visit.scoring.new = replace(new, date_order=value)

    for value, label in question.answers.items():
        st.button(literal(label), key=f"answer-{value}", on_click=answer, args=(value,))
    if question.key == MULTIPLY.key:
        column = next(iter(question.answers)).rpartition("=")[0]
        key = f"factor-{new.file.key[:16]}-{column}"

        def typed() -> None:
            if factor := st.session_state.get(key):
                answer(f"{column}={factor!r}")

        title = literal(MULTIPLY.label)
        st.number_input(title, 1e-12, 1e12, None, format="%g", key=key, on_change=typed, width=140)


def draw_downloads(study: AnyStudy) -> None:
    for download in listing_downloads(study, scorer_of(study, models_of(study)).model):
        drawn().help[download.label] = download.help
        download_button(named(download, study, "predictions"), width="content")


def _uploader(visit: Visit, study: AnyStudy) -> bool:
    """Draws the uploader of rows to score, and returns whether it holds a file."""
    key = uploader_key(f"new-file-{visit.data}")  # so it empties when the data changes

    def take() -> None:
        upload = st.session_state.get(key)
        if isinstance(upload, UploadedFile):
            if not uploading.upload_to_score(visit, File(upload.name, upload.getvalue()), study):
                empty_uploaders()  # it must not show a file that was refused
        elif key in st.session_state and was_file_removed():
            uploading.stop_scoring(visit)

    drawn().help[UPLOADER] = PRIVACY
    return file_input(UPLOADER, key, take) is not None


def _sheet_menu(visit: Visit, new: NewFile, study: AnyStudy) -> None:
    try:
        table = new_table(study)
        sheets, shown = table.sheets, table.dialect.sheet
    except DataError as error:  # the view says why
        sheets, shown = error.sheets if isinstance(error, SheetError) else (), new.sheet
    key = f"new-sheet-{new.file.key[:16]}"

    def take() -> None:
        if key in st.session_state:
            visit.scoring.choose_sheet(st.session_state[key])

    if len(sheets) > 1:
        place = sheets.index(shown) if shown in sheets else 0
        st.selectbox(literal(say("Sheet")), sheets, place, key=key, on_change=take, width=160)


def draw_scoring_offer(visit: Visit) -> None:
    """Asks whether an upload is to be scored or used as the data, and goes to a model's page."""
    if (offer := visit.scoring.offer_for(visit.data)) is None:
        return
    with st.container(key="scoring_offer"):
        st.markdown(literal(offer.question))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if st.button(literal(say("Score it with the model")), type="primary"):
                page = _model_page(visit)
                uploading.start_scoring(visit, offer.file, page)
                _go_to(visit, page)
            if st.button(literal(say("Use it as the data instead"))):
                uploading.use_as_data(visit, offer.file)
                _go_to(visit, visit.page or _model_page(visit))
            st.button(literal(say("Dismiss")), on_click=visit.scoring.decline, type="tertiary")


def _model_page(visit: Visit) -> Page[Any]:
    if visit.page and visit.page is not DATASET:
        return visit.page
    study = visit.scene_on(DATASET, visit.data).study
    return usual_page(study) if study else DATASET


def _go_to(visit: Visit, page: Page[Any]) -> None:
    if page is visit.page:
        st.rerun()
    st.switch_page(page.route)
