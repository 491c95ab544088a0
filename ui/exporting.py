"""The Export button. Each file is built when it is clicked."""

from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st

from analysis import settings as S
from analysis.study import Study
from sharing.downloads import content_of, model_downloads, report_download, summary_download
from text.direction import named_after
from text.languages import translations
from text.message import say, speaking
from ui.controls import draw_controls, folded
from ui.running import explaining_refusals
from ui.session import session
from ui.text import caption, literal, warn
from views.controls import all_usual
from views.fitted import Download
from views.pages import models_of


def export_button(study: Study) -> None:
    if not (panel := folded(say("Export"), "export")):
        return
    with panel, st.container(width=440, gap="xsmall"), explaining_refusals():
        models = models_of(study)
        with st.container(key="report", gap="xsmall"):
            draw_controls(all_usual(study.settings, S.REPORTING))
            for download in (report_download(study), summary_download(study)):
                _offer(named(download, study))
        place = 0
        if len(models) > 1:
            place = st.radio(
                literal(say("The model for the files below")),
                range(len(models)),
                format_func=[literal(each.title) for each in models].__getitem__,
                horizontal=True,
            )
        warn(models[place].script_caveat)
        which = models[place].json_key if len(models) > 1 else ""
        for download in model_downloads(study, models[place]):
            _offer(named(download, study, which))
        pictures = say("To save one chart as PNG or SVG, use the buttons at its top right.")
        caption(pictures)


def named(download: Download, study: Study, part: str = "") -> Download:
    """After its file and page, so that the downloads of one sitting can be told apart."""
    name = named_after(download.source or study.name, study.page, part, download.file_name)
    return replace(download, file_name=name)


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
