"""Controls of the regularization page."""

from contextlib import suppress

import streamlit as st

from analysis import settings as S
from analysis.models import marked_path
from analysis.pages import PAGES
from analysis.settings.kinds import Changes
from analysis.study import Study
from core.linear.penalties import lambda_to_c
from data.errors import DataError
from text.numbers import number
from ui.controls import control, controls, menu, preset, row, slider, stops
from ui.sections import shared
from ui.sections.linear import level_menus
from ui.session import session
from views.linear.regularization import geometry_of, marker_stops, partner_of, validation_of


def sliders(study: Study) -> None:
    control(study.settings, S.L1_RATIO)
    marker_place = st.container()
    controls(study.settings, S.DEGREE, S.NOISE_COLUMNS, S.STANDARDISE)
    with marker_place, suppress(DataError):  # the open tab will give the reason
        lams, marker = marker_stops(study)
        rows, as_c = len(study.data.train), study.settings[S.SCALE] == "c"
        stops(
            S.MARKER,
            marker,
            lams,
            shown=lambda lam: number(lambda_to_c(lam, rows) if as_c else lam, 3),
            label="C marker" if as_c else None,
        )


def path(study: Study) -> None:
    control(study.settings, S.SCALE)
    shared.class_menu(study)


def at_marker(study: Study) -> None:
    shared.axes(study)
    path(study)


def folds(study: Study) -> None:
    control(study.settings, S.SCALE)
    control(study.settings, S.FOLDS, 200)


def budget(study: Study) -> None:
    names, first = study.data.feature_names, study.settings[S.X]
    if len(names) > 1:
        menu(S.X, first, study.whole.feature_names, width=190)
        menu(
            S.PARTNER,
            names[partner_of(study)],
            [name for name in names if name != first],
            width=190,
        )
    found = geometry_of(study)
    level_menus(study, found.schema)
    slider(S.BUDGET, found.share, S.BUDGET.low, S.BUDGET.high, S.BUDGET.step, 240)


def take_to_model_page(study: Study) -> None:
    found, lams = validation_of(study), marked_path(study)[0].lams
    page = PAGES["logistic" if len(study.data.classes) == 2 else "multiclass"]
    with row():
        for name, index in (
            ("best λ", found.best),
            ("one-standard-error λ", found.one_standard_error),
        ):
            lam = float(lams[index])
            if st.button(
                f"Use the {name} on the model page",
                help=f"Opens “{page.title}” with this data and penalty.",
            ):
                penalty: Changes = {S.LAM: min(lam, S.LAM.high), S.MIX: study.settings[S.L1_RATIO]}
                session().visit.open_on(page, penalty)
                st.switch_page(page.route)
        preset(
            "Move the marker to the best λ",
            {S.MARKER: float(lams[found.best])},
            "The other tabs then show that model.",
        )
