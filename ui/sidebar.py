"""Choosing the data, the target and the features."""

import streamlit as st

from analysis import settings as S
from analysis.setting import Settings
from analysis.study import File, Study
from data import limits
from data.samples import SAMPLES
from data.table import FILE_TYPES, Table
from ui.controls import control, controls, menu, number_box, preset, several
from ui.visit import Visit, current_visit


def uploader(label: str = "Your own data") -> None:
    def take() -> None:
        upload = st.session_state["upload"]
        current_visit().take(File(upload.name, upload.getvalue()) if upload else None)

    st.file_uploader(
        label,
        type=FILE_TYPES,
        key="upload",
        on_change=take,
        max_upload_size=limits.MEGABYTES.value,
        help=(
            "A table with one row for each case. It is held in the server's memory, and is not"
            " stored or shared unless you say so."
        ),
    )


def data_choice(visit: Visit, settings: Settings) -> None:
    uploader()
    names = {S.FILE: visit.own_name} if visit.own_name else {}
    names |= {name: sample.title for name, sample in SAMPLES.items()}
    menu(S.DATA, settings[S.DATA], list(names), names.__getitem__)
    with st.container():
        if settings[S.DATA] == S.FILE and not st.session_state.get("upload"):
            st.button(
                "Forget this file",
                on_click=visit.take,
                args=(None,),
                type="tertiary",
                help="Removes it from this session.",
            )
        if sample := SAMPLES.get(settings[S.DATA]):
            st.caption(f"{sample.description} {sample.credit}")
            if sample.points:
                controls(settings, S.SIZE, S.NOISE)


def column_choices(table: Table, settings: Settings) -> None:
    target = settings[S.TARGET]
    menu(S.TARGET, target, list(table.columns))
    if settings[S.CUT] is not None:
        number_box(S.CUT, settings[S.CUT], "stretch")
        preset("Do not cut", {S.CUT: None}, "Use the target's own values as classes.")
    several(
        S.FEATURES, settings.names(S.FEATURES), [name for name in table.columns if name != target]
    )


def positive_choice(study: Study) -> None:
    if study.page.name in ("logistic", "dataset") or len(study.whole.classes) == 2:
        menu(S.POSITIVE, study.settings[S.POSITIVE], study.whole.classes)


def more_choices(settings: Settings, with_noise: bool) -> None:
    more = st.expander("Split, blanks and seed", key="more_data", on_change="rerun")
    if more.open:
        with more:
            controls(settings, S.TEST_FRACTION, S.BLANKS)
            number_box(S.SEED, settings[S.SEED], "stretch")
            if with_noise:
                control(settings, S.NOISE_COLUMNS)
