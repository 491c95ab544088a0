"""Controls that several pages have."""

import streamlit as st

from analysis import settings as S
from analysis.boosting.model import BoostedModel
from analysis.cross_check import check_sklearn, check_xgboost
from analysis.models import models_of
from analysis.study import Study
from ui.controls import control, menu
from ui.text import literal, warn
from ui.waiting import stop_holding_back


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
                stop_holding_back()
                check = (
                    check_xgboost(study.data, model)
                    if isinstance(model, BoostedModel)
                    else check_sklearn(study.data, model)
                )
            if check.agrees:
                st.success(literal(check.text))
            else:
                warn(check.text)
