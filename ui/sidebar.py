"""Choosing the data, the target and the features."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import DeletedFile

from analysis import settings as S
from analysis.settings.kinds import Settings
from analysis.study import File, Study
from data import limits
from data.samples import SAMPLES
from data.table import FILE_TYPES, Table
from ui.controls import bound, control, controls, menu, number_box, preset, several
from ui.session import session
from visit.scene import SHARED_NAME, Scene
from visit.visit import Visit


def uploader(label: str = "Your own data") -> bool:
    """True while it shows a file."""
    now = session()
    key = f"upload{now.uploader_suffix}"

    def emptied() -> None:
        if st.session_state[key] is None:
            now.visit.remove_upload()

    upload = st.file_uploader(
        label,
        type=FILE_TYPES,
        key=key,
        on_change=emptied,
        max_upload_size=limits.MEGABYTES.value,
        help=(
            "A table with one row for each case. It is held in the server's memory, and is not"
            " stored or shared unless you say so."
        ),
    )
    if isinstance(st.session_state[key], DeletedFile):
        # It shows a file that the server lost with an earlier session. A new key empties it.
        now.uploader_suffix += "-again"
        st.rerun()
    # Not in the callback, which a new session's first run does not get.
    if upload and upload.file_id != now.last_upload:
        now.visit.upload(File(upload.name, upload.getvalue()))
        now.last_upload = upload.file_id
    return upload is not None


def data_choice(visit: Visit) -> None:
    shows_a_file = uploader()
    names = {
        data: own.name or (SHARED_NAME if own.is_here else "The link's file")
        for data, own in visit.own.items()
        if own.is_here or data in (visit.data, visit.awaited)
    }
    names |= {name: sample.title for name, sample in SAMPLES.items()}
    options = list(names)
    binding = bound(S.DATA.key, visit.data, lambda data: {S.DATA: data}, options, names[visit.data])
    st.selectbox(
        S.DATA.label,
        options,
        options.index(visit.data),
        names.__getitem__,
        help=S.DATA.help,
        **binding,
    )
    with st.container():
        if visit.data in visit.held and not shows_a_file:
            st.button(
                "Forget this file",
                on_click=visit.remove_upload,
                type="tertiary",
                help="Removes it from the server's memory.",
            )


def choices(visit: Visit, scene: Scene) -> None:
    settings = scene.settings
    with st.container():
        if sample := SAMPLES.get(settings[S.DATA]):
            st.caption(f"{sample.description} {sample.credit}")
            if sample.points:
                controls(settings, S.SIZE, S.NOISE)
    if scene.table is None:
        return
    _columns(scene.table, settings)
    with st.container():
        if scene.study:
            _positive(scene.study)
    _more(settings, with_noise=scene.page.name != "regularization")
    st.button(
        "Reset the settings",
        on_click=visit.start_afresh,
        type="tertiary",
        help="Undoes every choice made for this data, on all pages.",
    )


def _columns(table: Table, settings: Settings) -> None:
    target = settings[S.TARGET]
    menu(S.TARGET, target, list(table.columns))
    with st.container():
        if settings[S.CUT] is not None:
            number_box(S.CUT, settings[S.CUT], "stretch")
            preset("Do not cut", {S.CUT: None}, "Use the target's own values as classes.")
    several(
        S.FEATURES, settings.names(S.FEATURES), [name for name in table.columns if name != target]
    )


def _positive(study: Study) -> None:
    if study.page.name in ("logistic", "dataset") or len(study.whole.classes) == 2:
        menu(S.POSITIVE, study.settings[S.POSITIVE], study.whole.classes)


def _more(settings: Settings, with_noise: bool) -> None:
    more = st.expander("Split, blanks and seed", key="more_data", on_change="rerun")
    if more.open:
        with more:
            controls(settings, S.TEST_FRACTION, S.BLANKS)
            number_box(S.SEED, settings[S.SEED], "stretch")
            if with_noise:
                control(settings, S.NOISE_COLUMNS)
