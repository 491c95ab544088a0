"""The Regularization page."""

from analysis import settings as S
from analysis.linear.path import study_path
from analysis.settings.linear import DEGREE, STANDARDISE
from analysis.settings.regularization_settings import L1_RATIO, MARKER
from analysis.study import Study
from text.message import say
from views.common.evaluation import SCORING, evaluation_tab
from views.declaring import Page
from views.linear.entry import ORDER_OF_ENTRY_TAB
from views.linear.marker import path_sliders
from views.linear.regularization import (
    AT_MARKER_TAB,
    LASSO_AND_RIDGE_TAB,
    PATH_TAB,
    marker_models,
    path_warnings,
)
from views.linear.validation import VALIDATION_TAB
from views.linear.what_if import one_row_tab
from views.linear.why_zeros import WHY_ZEROS_TAB
from views.scoring.predictions import predictions_tab

REGULARIZATION = Page[Study](
    name="regularization",
    label=say("Regularization"),
    title=say("Regularization paths"),
    sample="breast_cancer",
    models=marker_models,
    model_settings=(
        L1_RATIO,
        MARKER,
        DEGREE,
        *S.ADDITIONS,
        S.NOISE_COLUMNS,
        STANDARDISE,
        *SCORING,
    ),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=path_sliders,
    warnings=lambda study: path_warnings(study_path(study)),
    tabs={
        "path": PATH_TAB,
        "model": AT_MARKER_TAB,
        "both": LASSO_AND_RIDGE_TAB,
        "order": ORDER_OF_ENTRY_TAB,
        "validation": VALIDATION_TAB,
        "geometry": WHY_ZEROS_TAB,
        "predictions": predictions_tab(marker_models),
        "row": one_row_tab(marker_models),
        "evaluation": evaluation_tab(marker_models),
    },
)
