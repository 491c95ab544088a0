"""The Regularization page."""

from logitlab.features.evaluation.evaluation_tab import EVALUATION_TAB, SCORING
from logitlab.features.linear.row_tab import one_row_tab
from logitlab.features.linear.settings import DEGREE, STANDARDISE
from logitlab.features.regularization.marker_view import path_sliders
from logitlab.features.regularization.path import study_path
from logitlab.features.regularization.path_tab import (
    AT_MARKER_TAB,
    LASSO_AND_RIDGE_TAB,
    ORDER_OF_ENTRY_TAB,
    PATH_TAB,
    marker_models,
    path_warnings,
)
from logitlab.features.regularization.settings import L1_RATIO, MARKER
from logitlab.features.regularization.validation_tab import VALIDATION_TAB
from logitlab.features.regularization.why_zeros_tab import WHY_ZEROS_TAB
from logitlab.features.scoring.predictions_tab import predictions_tab
from logitlab.kit import settings as S
from logitlab.kit.page import EVALUATION, HOW_IT_WORKS, PREDICT, Page, under
from logitlab.kit.study import Study
from logitlab.text.message import say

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
        **under(PATH_TAB.label, path=PATH_TAB, order=ORDER_OF_ENTRY_TAB),
        "model": AT_MARKER_TAB,
        "validation": VALIDATION_TAB,
        **under(
            PREDICT, predictions=predictions_tab(marker_models), row=one_row_tab(marker_models)
        ),
        **under(EVALUATION, evaluation=EVALUATION_TAB),
        **under(HOW_IT_WORKS, both=LASSO_AND_RIDGE_TAB, geometry=WHY_ZEROS_TAB),
    },
)
