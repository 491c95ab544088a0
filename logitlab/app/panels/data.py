"""The panel in which the data, the outcome and the validation are chosen."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st
from streamlit.typing import UploadedFile

from logitlab.app.browser import was_file_removed
from logitlab.app.panels.target import target_menu
from logitlab.app.running import go_to_learn
from logitlab.app.server.uploads import empty_uploaders, file_input, uploader_key, uploads
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal
from logitlab.app.widgets.controls import draw_control, draw_controls, lazy_expander
from logitlab.app.widgets.state import drawn
from logitlab.catalog import TRAINED, trained_form_of
from logitlab.errors import DataError
from logitlab.features.setup.counts_view import counting_controls
from logitlab.features.setup.page import DATASET
from logitlab.features.setup.reading_tab import sheet_menu
from logitlab.features.setup.sampling_view import sampling_controls
from logitlab.features.setup.shaping_view import shaping_fold, target_controls
from logitlab.kit import settings as S
from logitlab.kit.controls import Menu, all_usual, bind, number_box, usual
from logitlab.kit.files import File
from logitlab.kit.page import nothing
from logitlab.kit.samples import SAMPLES
from logitlab.kit.trained_page import TrainedPage
from logitlab.limits.jobs import job
from logitlab.sharing.playlist import is_playlist, read_playlist
from logitlab.text.message import Message, Phrase, say, sentences
from logitlab.visit import uploading
from logitlab.visit.scene import Scene
from logitlab.visit.visit import Visit

PRIVACY = say(
    "A table with one row for each case: CSV or other text, Excel, ODS, Parquet or JSON, zipped or"
    " not. It is held in the server's memory, and is not stored or shared unless you say so."
)


def uploader(label: Message) -> bool:
    """Draws the uploader of data, and returns whether it holds a file."""
    session, state, key = current_session(), uploads(), uploader_key("upload")

    def changed() -> None:
        if isinstance(upload := st.session_state.get(key), UploadedFile):
            state.last_id, state.unread = upload.file_id, File(upload.name, upload.getvalue())
        elif key in st.session_state and was_file_removed():
            state.unread = None
            uploading.remove_upload(session.lab)

    upload = file_input(label, key, changed)
    if upload and upload.file_id != state.last_id:  # a session's first run gets no callbacks
        changed()
        st.rerun()
    _follow_model(session.lab)
    caption(PRIVACY)
    return upload is not None


def take_upload() -> None:
    """Reads the data just uploaded. Unlike a callback, a run can show progress and be abandoned."""
    session = current_session()
    if (file := uploads().unread) and is_playlist(file.content):
        _open_list(file)
    elif file:
        with job(held=session.held):  # what is read here, the page will want
            if not uploading.upload(session.lab, file):
                empty_uploaders()  # it must not show a file that is not the data
        uploads().unread = None


def _open_list(file: File) -> None:
    """Goes to the list in an uploaded file, or has the page say what is wrong with it."""
    session, uploads().unread = current_session(), None
    empty_uploaders()
    try:
        link = session.learning.link_to_file(read_playlist(file.content))
    except DataError as error:
        session.lab.notices = [error.message]
    else:
        session.lab.notices = []
        go_to_learn(link)


def _follow_model(visit: Visit) -> None:
    """Goes to the XGBoost page if a model was just uploaded."""
    leads, visit.models.leads_to_page = visit.models.leads_to_page, False
    playing = current_session().learning.playing
    is_for_list = playing is not None and playing.lesson is None
    if leads and TRAINED and not (trained_form_of(visit.page) or is_for_list):
        st.switch_page(TRAINED.route)


def data_panel(visit: Visit, scene: Scene) -> None:
    """Draws the panel. The predictors are chosen on the Data page."""
    label = say("Data: {name}", name=_names(visit)[visit.data])
    if visit.data not in visit.own:
        label = say("Data: {name}, or your own", name=_names(visit)[visit.data])
    if _is_unused(visit, scene):
        label = say("Data: none; add your rows")
    fold = _fold_for(scene)
    with st.container(key="outcome"):
        if scene.table and visit.data in visit.own and not scene.model:
            target_menu(scene.table, scene.settings)
    with st.container(key="sheets"):
        draw_controls(sheet_menu(scene.table, scene.refusal))
    # A lazy expander is rebuilt when its label changes, as it does while a file is being replaced,
    # and the upload under way would be lost with it.
    with (
        st.container(key="data_panel"),
        st.expander(literal(label), expanded=fold.is_open, key=f"data_fold{fold.generation}"),
    ):
        _data_choice(visit, scene)
        if not isinstance(scene.page, TrainedPage):
            _choices(visit, scene)
        elif scene.study and scene.table and scene.table.columns:
            draw_controls(scene.page.data_controls(scene.table, scene.settings, scene.study))


def _is_unused(visit: Visit, scene: Scene) -> bool:
    """Whether the data is a sample that has not been chosen for the trained model on screen."""
    is_sample = visit.data not in visit.own
    return scene.model is not None and is_sample and not (scene.table and scene.table.columns)


@dataclass
class _Fold:
    is_open: bool = False
    occasion: object = None  # the page and the upload for which it was last reset
    generation: int = 0  # a part of its key, since a new key undoes the user's own folding


def _fold_for(scene: Scene) -> _Fold:
    """The panel's fold, closed for a new page or upload, and open if it has something to mend."""
    fold, page, is_stuck = current_session().part(_Fold), scene.page, scene.study is None
    is_stuck &= not scene.asks_for_target
    if scene.model:  # an absent model is nothing to mend here
        is_stuck = bool(scene.refusal or scene.caution or (scene.study and scene.waiting))
    has_room = not page.model_settings and page.tabs[scene.settings[page.tab]].controls is nothing
    occasion = page.name, has_room, uploads().last_id
    if fold.occasion != occasion:
        fold.occasion, fold.is_open, fold.generation = occasion, has_room, fold.generation + 1
    fold.is_open |= is_stuck
    return fold


def _names(visit: Visit) -> dict[str, Phrase]:
    names: dict[str, Phrase] = {
        data: own.title or say("The link's file")
        for data, own in visit.own.items()
        if own.is_here or data in (visit.data, visit.own.missing)
    }
    return names | {name: sample.title for name, sample in SAMPLES.items()}


def _data_choice(visit: Visit, scene: Scene) -> None:
    shows_a_file, names = uploader(say("Your own data")), _names(visit)
    # Its value is an id, where the setting says only "file".
    bound = replace(bind(S.DATA, visit.data), setting=None)
    if scene.model:
        bound = replace(
            bound,
            value=None if _is_unused(visit, scene) else visit.data,
            changes=lambda data: {S.DATA: data, S.GIVEN: "target"},
        )
    draw_control(Menu(bound, list(names), names.__getitem__, placeholder=say("none")))
    with st.container():
        if visit.data in visit.own.held and not shows_a_file:
            help = say("Removes it from the server's memory.")
            _quiet_button(say("Forget this file"), help, lambda: uploading.remove_upload(visit))


def _choices(visit: Visit, scene: Scene) -> None:
    settings = scene.settings
    with st.container():
        if sample := SAMPLES.get(settings[S.DATA]):
            caption(sentences(sample.description, sample.credit))
            draw_controls(all_usual(settings, (S.SIZE, S.NOISE) if sample.points else ()))
    if scene.table is None:
        return
    if scene.asks_for_target:
        draw_control(shaping_fold(scene.table, settings))
        return
    with st.container():
        if settings[S.DATA] != S.FILE:  # a file's stands outside the fold
            target_menu(scene.table, settings)
        draw_controls(target_controls(scene.table, settings))
    if scene.page is not DATASET:
        label = say(
            "Choose the predictors ({count:,} in use) →", count=len(settings.names(S.FEATURES))
        )
        st.page_link(DATASET.route, label=literal(label))
    with st.container():
        study = scene.study
        if study and (scene.page.classes != "all" or len(study.whole.classes) == 2):
            draw_control(Menu(bind(S.POSITIVE, settings[S.POSITIVE]), study.whole.classes))
    draw_control(shaping_fold(scene.table, settings))
    _more(scene)
    help = say("Undoes every choice made for this data, on all pages.")
    _quiet_button(say("Reset the settings"), help, visit.start_afresh)


def _quiet_button(label: Message, help: Message, action: Callable[[], None]) -> None:
    drawn().help[label] = help
    st.button(literal(label), on_click=action, type="tertiary")


def _more(scene: Scene) -> None:
    more = lazy_expander(say("Validation, groups and missing values"), "more_data")
    if more.open:
        with more:
            draw_controls(all_usual(scene.settings, (S.TEST_FRACTION, S.FOLDS, S.BLANKS)))
            if scene.table:
                draw_controls(sampling_controls(scene.table, scene.settings))
                draw_controls(counting_controls(scene.table, scene.settings))
            draw_control(number_box(S.SEED, scene.settings[S.SEED]))
            if S.NOISE_COLUMNS not in scene.page.model_settings:
                draw_control(usual(scene.settings, S.NOISE_COLUMNS))
