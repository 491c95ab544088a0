"""Choosing the outcome: the question that a file in doubt opens on, and the menu on every page."""

from dataclasses import dataclass
from html import escape

import numpy as np
import streamlit as st

from logitlab.app.session import current_session
from logitlab.app.text import literal
from logitlab.app.widgets.controls import draw_control
from logitlab.catalog import usual_page
from logitlab.features.logistic.page import LOGISTIC
from logitlab.kit import settings as S
from logitlab.kit.charts.theme import class_colour
from logitlab.kit.controls import Menu, bind
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import target_guess
from logitlab.reading.column import Column
from logitlab.reading.table import Table
from logitlab.text.escaping import isolated
from logitlab.text.lists import quoted
from logitlab.text.message import say
from logitlab.text.numbers import percent
from logitlab.visit.scene import Scene

MOST_BARS = 4


@dataclass
class Landing:
    """Whether an upload on the home page has yet to reach the page that suits its outcome."""

    is_pending: bool = False


def target_menu(table: Table, settings: Settings) -> None:
    bound = bind(S.TARGET, settings[S.TARGET])
    draw_control(Menu(bound, list(table.columns), placeholder=say("Choose a column")))


def ask_for_target(table: Table, settings: Settings) -> None:
    """Draws the likely columns with their classes. The menu beside them has all the others."""
    visit = current_session().visit
    with st.container(key="question"):
        st.subheader(literal(say("What do you want to predict?")), anchor=False)
        with st.container(key="candidates"):
            for place, name in enumerate(target_guess(table, settings).candidates):
                with st.container(border=True, gap="xsmall", height="stretch"):
                    label = literal(say("Predict {column}", column=quoted(name, 40)))
                    st.button(
                        label, f"predict-{place}", on_click=visit.choose, args=({S.TARGET: name},)
                    )
                    st.html(_class_bars(table.columns[name]))
        hint = say("Any other column can be chosen under “{menu}”.", menu=S.TARGET.label)
        st.caption(literal(hint))


def _class_bars(column: Column) -> str:
    labels = column.labels
    rows = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
    shown = np.sort(np.argsort(-rows, kind="stable")[:MOST_BARS])
    bars = [
        f"<span>{escape(isolated(labels.names[k][:40]))}</span>"
        f'<i style="width:{rows[k] / rows.max():.1%};background:{class_colour(k)}"></i>'
        f"<span>{percent(rows[k] / rows.sum(), 0)}</span>"
        for k in shown
    ]
    if others := len(rows) - len(shown):
        bars.append(f"<span>{escape(str(say('{count:,} more', count=others)))}</span>")
    return f'<div class="lab-classes">{"".join(bars)}</div>'


def land(scene: Scene) -> None:
    """Once the question is answered, takes an upload from the home page to its usual page."""
    landing = current_session().part(Landing)
    if landing.is_pending and not scene.asks_for_target:
        landing.is_pending = False
        is_where_asked = scene.page is LOGISTIC
        if scene.study and is_where_asked and (page := usual_page(scene.study)) is not scene.page:
            st.switch_page(page.route)
