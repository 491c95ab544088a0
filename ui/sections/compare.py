"""Controls of the comparison page."""

from analysis import settings as S
from analysis.common.picked_row import picked_row
from analysis.compare.scores import dispute_over
from analysis.models import models_of
from analysis.study import Study
from ui.controls import control, controls, folded, menu
from ui.sections import shared
from ui.sections.boosting import more_controls
from ui.sections.rows import row_picker


def sliders(study: Study) -> None:
    leading = (S.LAM, S.DEGREE, S.N_ESTIMATORS, S.MAX_DEPTH)
    controls(study.settings, *leading)
    if panel := folded(
        "More", "more", "Every other setting of both models. They are shared with their own pages."
    ):
        with panel:
            controls(
                study.settings,
                *(each for each in (*S.LINEAR, *S.BOOSTING, S.BALANCE) if each not in leading),
            )
            more_controls(study)


def surfaces(study: Study) -> None:
    shared.axes(study)
    shared.threshold(study)


def folds(study: Study) -> None:
    control(study.settings, S.FOLDS, 200)


def one_row(study: Study) -> None:
    classes = study.data.classes
    if len(classes) > 2:
        row = picked_row(study.data, study.settings)
        label = dispute_over(study, models_of(study), row.values).label
        menu(S.SHOWN_CLASS, classes[label], classes, width=170)
    row_picker(study)
