"""The Export button. Each file is built when it is clicked."""

from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st

from logitlab.app.running import explaining_refusals
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.app.widgets.controls import draw_controls, lazy_popover
from logitlab.export.downloads import content_of, model_downloads, report_download, summary_download
from logitlab.kit import settings as S
from logitlab.kit.controls import all_usual
from logitlab.kit.page import models_of
from logitlab.kit.page_model import Download
from logitlab.kit.study import AnyStudy
from logitlab.text.escaping import named_after
from logitlab.text.languages import translations
from logitlab.text.message import say, speaking


def export_button(study: AnyStudy) -> None:
    if not (panel := lazy_popover(say("Export"), "export")):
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


def named(download: Download, study: AnyStudy, part: str = "") -> Download:
    """The download, named after its data and page, so that several can be told apart."""
    name = named_after(download.source or study.name, study.page.name, part, download.file_name)
    return replace(download, file_name=name)


def _offer(download: Download) -> None:
    download_button(download, width="stretch")
    caption(download.help)


def download_button(download: Download, width: Literal["stretch", "content"]) -> None:
    # It is built on another thread, after this run has ended.
    in_language = speaking(translations(current_session().language))
    st.download_button(
        literal(download.label),
        partial(in_language(content_of), download),
        download.file_name,
        on_click="ignore",
        width=width,
    )
