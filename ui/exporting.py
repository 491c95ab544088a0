"""The Export button. Each file is built when it is clicked."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from analysis import settings as S
from analysis.linear.model import LinearModel
from analysis.models import models_of
from analysis.study import Study
from core.boosting.xgboost_json import to_xgboost_json
from sharing.report import report_html
from sharing.script import script_caveat, script_for
from sharing.spreadsheet import coefficients_csv, predictions_csv, table_csv
from ui.controls import folded
from ui.text import literal
from ui.waiting import explaining_refusals


def _download(label: str, name: str, build: Callable[[], str | bytes], help: str) -> None:
    st.download_button(label, build, name, help=help, on_click="ignore", width="stretch")


def export_button(study: Study) -> None:
    if not (panel := folded("Export", "export", "A report, a script, or tables.")):
        return
    with panel, explaining_refusals():
        models = models_of(study)
        _download(
            "Report (HTML)",
            f"{study.page.name}-report.html",
            partial(report_html, study),
            "One file that opens offline. Its charts and tables show some of your rows.",
        )
        name = (
            st.radio(
                "Model", list(models), horizontal=True, help="The files below are for this model."
            )
            if len(models) > 1
            else next(iter(models))
        )
        model = models[name]
        _download(
            "Python script",
            "model.py",
            partial(script_for, study, model),
            "Refits the model from your file, without Logit Lab, and says if its result differs.",
        )
        if caveat := script_caveat(model):
            st.caption(literal(caveat))
        if study.settings[S.DATA] != S.FILE or study.table.placement is None:
            _download(
                "The data, for the script (CSV)",
                study.name,
                partial(table_csv, study.table),
                "Put it beside the script.",
            )
        _download(
            "Predictions (CSV)",
            "predictions.csv",
            partial(predictions_csv, study, model),
            "The probabilities of every row in use, by its row number.",
        )
        if isinstance(model, LinearModel):
            _download(
                "Coefficients (CSV)",
                "coefficients.csv",
                partial(coefficients_csv, study, model),
                "Estimates and odds ratios, in the file's units.",
            )
        else:
            _download(
                "XGBoost model (JSON)",
                "model.json",
                partial(to_xgboost_json, model.fit, model.schema.names),
                "xgboost.Booster loads it. The script shows how its columns are made.",
            )
        st.caption("To save one chart as PNG or SVG, use the buttons at its top right.")
