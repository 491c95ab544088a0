"""The address bar: a link is applied on arrival, and rewritten after every run."""

import math
from typing import Any

import streamlit as st

from analysis import settings as S
from analysis.pages import Page
from analysis.setting import Setting, Settings
from analysis.study import Study
from data.messages import DataError, quoted
from sharing.including import receive
from sharing.links import Parameters, query_of, read_link, write_link
from ui.visit import Visit


def _in_address_bar() -> Parameters:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def _identity(parameters: Parameters) -> int:
    return hash(query_of(dict(sorted(parameters.items()))))


def arrive(visit: Visit, page: Page) -> None:
    """A link that this visit wrote is only an echo, from a slow browser or its Back button."""
    visit.turn_to(page)
    parameters = _in_address_bar()
    if not parameters or _identity(parameters) in visit.written:
        return
    link = read_link(page, parameters)
    if link.chosen:
        visit.show(link.chosen.get(S.DATA.key, page.sample), with_presets=True)
        visit.forget(*page.settings, *S.TIED_TO_DATA)
        visit.chosen |= link.chosen
    visit.problems, visit.unchecked = link.problems, dict(link.chosen)
    has_it = (
        visit.upload
        and link.data.fingerprint
        and visit.upload.key.startswith(link.data.fingerprint)
    )
    if link.chosen.get(S.DATA.key) == S.FILE and not has_it:
        visit.upload, visit.received, visit.included = None, None, None
        visit.linked, visit.missing, visit.withheld = link.data, "", False
        try:
            visit.received, visit.included = receive(link.data)
        except DataError as error:
            visit.missing = str(error)


def name_misfit(visit: Visit, setting: Setting[Any], value: str) -> None:
    problem = f"{setting.key} = {quoted(value)} does not fit this data or model, and was not used."
    visit.problems += [problem] * (problem not in visit.problems)


def check_drawn(visit: Visit) -> None:
    """Names a link's values that the controls had to replace, such as round 40 of 30 trees."""
    for setting, shown in visit.drawn.items():
        asked = visit.unchecked.get(setting.key)
        if asked is None or asked == shown or isinstance(asked, tuple):
            continue
        if not (setting is S.MARKER and math.isclose(asked, shown, rel_tol=0.1)):
            name_misfit(visit, setting, setting.format(asked)[0])
    visit.unchecked = {}


def current_link(visit: Visit, page: Page, settings: Settings, study: Study | None) -> Parameters:
    reference = visit.private_reference
    if visit.included and study and visit.included.serves(study) and not visit.withheld:
        reference = visit.included.reference
    if study:
        settings = study.link_settings
    return write_link(page, settings.changed(visit.drawn), reference)


def write(visit: Visit, parameters: Parameters) -> None:
    visit.written.append(_identity(parameters))
    if parameters != _in_address_bar():
        st.query_params.from_dict(parameters)
