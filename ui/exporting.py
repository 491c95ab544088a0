"""The Export button. Each file is built when it is clicked."""

from functools import partial
from typing import Literal

import streamlit as st

from analysis import settings as S
from analysis.study import Study
from sharing.downloads import content_of, model_downloads, report_download, summary_download
from text.languages import translations
from text.message import say, speaking
from ui.assets import asset
from ui.controls import draw_controls, folded
from ui.refusals import explaining_refusals
from ui.session import session
from ui.text import caption, literal, warn
from views.controls import all_usual
from views.fitted import Download
from views.pages import models_of

_guard = st.components.v2.component("logitlab_report", js=asset("exporting.js"))


def export_button(study: Study) -> None:
    if not (panel := folded(say("Export"), "export")):
        return
    with panel, st.container(width=440, gap="xsmall"), explaining_refusals():
        models = models_of(study)
        with st.container(key="report", gap="xsmall"):
            draw_controls(all_usual(study.settings, S.REPORTING))
            _offer(report_download(study))
            _offer(summary_download(study))
            _guard(
                data={"known": [study.settings[each] or "" for each in S.REPORTING]}, key="known"
            )
        place = 0
        if len(models) > 1:
            place = st.radio(
                literal(say("The model for the files below")),
                range(len(models)),
                format_func=[literal(each.title) for each in models].__getitem__,
                horizontal=True,
            )
        warn(models[place].script_caveat)
        for download in model_downloads(study, models[place]):
            _offer(download)
        pictures = say("To save one chart as PNG or SVG, use the buttons at its top right.")
        caption(pictures)


def _offer(download: Download) -> None:
    download_button(download, width="stretch")
    caption(download.help)


def download_button(download: Download, width: Literal["stretch", "content"]) -> None:
    # It is built on another thread, after this run has ended.
    in_language = speaking(translations(session().language))
    st.download_button(
        literal(download.label),
        partial(in_language(content_of), download),
        download.file_name,
        on_click="ignore",
        width=width,
    )
