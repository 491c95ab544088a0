"""Controls that several pages have."""

import math
from typing import Any

import streamlit as st

from analysis import settings as S
from analysis.boosting import BoostedModel
from analysis.cross_check import check_sklearn, check_xgboost
from analysis.models import models_of
from analysis.rows import find_row, picked_row, typed_with
from analysis.study import Study
from analysis.words import round_step
from data.messages import quoted
from data.numbers import LARGEST
from ui.controls import bound, control, folded, menu, number_box, preset
from ui.text import literal, warn
from ui.visit import choose, current_visit

MOST_TYPED, MOST_LEVELS = 60, 1000


def two_features(study: Study) -> None:
    names, settings = study.whole.feature_names, study.settings
    if len(names) > 1:
        menu(S.X, settings[S.X], names, width=190)
        menu(S.Y, settings[S.Y], [name for name in names if name != settings[S.X]], width=190)


def axes(study: Study) -> None:
    two_features(study)
    if len(study.whole.features) > 2:
        control(study.settings, S.AXES_ONLY)


def threshold(study: Study) -> None:
    if len(study.data.classes) == 2:
        control(study.settings, S.THRESHOLD, 200)


def evaluation(study: Study) -> None:
    threshold(study)
    control(study.settings, S.BALANCE)


def class_menu(study: Study) -> None:
    classes = study.data.classes
    if len(classes) > 2:
        menu(S.SHOWN_CLASS, classes[study.shown_class], classes, width=170)


def row_picker(study: Study) -> None:
    row = picked_row(study.data, study.settings)
    number_box(S.ROW, row.number, 130, high=study.table.rows)
    if panel := folded("Find or type values", "typing", "Look a row up, or ask “what if?”"):
        with panel:
            st.text_input(
                "Find a row",
                key="search",
                on_change=_find,
                args=(study,),
                help="Picks the first row with this text in any column, such as a name.",
            )
            preset(
                "Undo the typed values",
                {S.TYPED: ()},
                "Back to the row's own values.",
                disabled=not study.settings[S.TYPED],
            )
            for index in range(min(MOST_TYPED, len(study.data.features))):
                _value_box(study, index, float(row.values[index]))


def _find(study: Study) -> None:
    text = st.session_state["search"].strip()
    if text and (found := find_row(study.table, text)):
        choose({S.ROW: found})
    elif text:
        current_visit().problems = [f"No row holds {quoted(text)}."]


def _value_box(study: Study, index: int, value: float) -> None:
    feature, typed = study.data.features[index], study.settings.names(S.TYPED)
    shown = None if math.isnan(value) else int(value) if feature.levels else value
    binding = bound(
        f"typed-{feature.name}",
        shown,
        lambda new: {
            S.TYPED: typed_with(study.data, typed, {index: math.nan if new is None else new})
        },
    )
    wording: dict[str, Any] = {
        "label": literal(feature.name),
        "placeholder": "blank",
        "help": "Replaces this value of the row.",
    }
    if feature.levels:
        levels = range(max(min(MOST_LEVELS, len(feature.levels)), int(shown or 0) + 1))
        st.selectbox(
            options=levels,
            index=None if shown is None else int(shown),
            format_func=feature.levels.__getitem__,
            **wording,
            **binding,
        )
    else:
        st.number_input(
            min_value=-LARGEST,
            max_value=LARGEST,
            value=shown,
            step=round_step(abs(shown or 1) / 2),
            format="%.10g",
            **wording,
            **binding,
        )


def cross_check(study: Study) -> None:
    models = models_of(study).values()
    library = (
        "XGBoost" if any(isinstance(model, BoostedModel) for model in models) else "scikit-learn"
    )
    if st.button(
        f"Check against {library}",
        help="Trains the real library with the same settings, and compares.",
    ):
        for model in models:
            with st.spinner(f"Training {library}…"):
                check = (
                    check_xgboost(study.data, model)
                    if isinstance(model, BoostedModel)
                    else check_sklearn(study.data, model)
                )
            if check.agrees:
                st.success(literal(check.text))
            else:
                warn(check.text)
