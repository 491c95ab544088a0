"""The Compare page."""

from collections.abc import Iterator
from typing import Any

from analysis import settings as S
from analysis.common.picked_row import picked_row
from analysis.compare.scores import compared, dispute_over
from analysis.linear.model import linear_of
from analysis.study import Study
from text.message import say
from views.boosting.controls import more_controls
from views.boosting.fitted import fitted_trees
from views.common.controls import axes, class_menu, threshold
from views.common.evaluation import SCORING
from views.common.rows import ONE_ROW, row_picker
from views.compare import tabs
from views.controls import Control, Popover, all_usual, usual
from views.declaring import Page, Tab
from views.fitted import Fitted
from views.linear.fitted import FittedLinear

LEADING = (S.LAM, S.DEGREE, S.N_ESTIMATORS, S.MAX_DEPTH)
FOLDED = tuple(each for each in (*S.LINEAR, *S.BOOSTING) if each not in LEADING)


def _models(study: Study) -> list[Fitted[Any]]:
    return [
        FittedLinear("Linear model", say("Linear model"), linear_of(study)),
        fitted_trees(study),
    ]


def _sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, LEADING)
    yield Popover(
        key="more",
        label=say("More"),
        help=say("Every other setting of both models. They are shared with their own pages."),
        content=lambda: [*all_usual(study.settings, (*FOLDED, S.BALANCE)), *more_controls(study)],
    )


def _row_controls(study: Study) -> Iterator[Control]:
    row = picked_row(study.data, study.settings)
    yield from class_menu(study, dispute_over(study, compared(study), row.values).label)
    yield from row_picker(study)


COMPARE = Page[Study](
    name="compare",
    label=say("Compare"),
    title=say("Linear model or trees?"),
    sample="moons",
    models=_models,
    model_settings=(*S.LINEAR, *S.BOOSTING, *S.MORE_BOOSTING, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD, *S.MORE_BOOSTING, *FOLDED),
    sliders=_sliders,
    tabs={
        "surfaces": Tab(
            label=say("Surfaces"),
            view=tabs.surfaces,
            controls=lambda study: [*axes(study), *threshold(study)],
            place_in_report=1,
        ),
        "scores": Tab(
            label=say("Scores"),
            view=tabs.scores,
            controls=lambda study: [usual(study.settings, S.FOLDS, 200)],
            settings=(S.FOLDS,),
        ),
        "curves": Tab(
            label=say("ROC and calibration"),
            view=tabs.roc_and_calibration,
            controls=class_menu,
            settings=(S.SHOWN_CLASS,),
            ignores=(S.THRESHOLD,),
            place_in_report=2,
        ),
        "disagreements": Tab(
            label=say("Disagreements"),
            view=tabs.disagreements,
            ignores=(S.THRESHOLD,),
            place_in_report=3,
        ),
        "row": Tab(
            label=say("One row"),
            view=tabs.one_row,
            controls=_row_controls,
            settings=(S.SHOWN_CLASS, *ONE_ROW),
            ignores=(S.THRESHOLD,),
        ),
    },
)
