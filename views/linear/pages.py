"""The Logistic, Softmax and Regularization pages."""

from analysis import settings as S
from analysis.linear.path import study_path
from analysis.study import Study
from text.message import say
from views.common.evaluation import SCORING, evaluation_tab
from views.declaring import Page
from views.linear.by_hand import BY_HAND_TAB
from views.linear.coefficients import LOGISTIC_COEFFICIENTS_TAB, MULTICLASS_COEFFICIENTS_TAB
from views.linear.cost import COST_TAB
from views.linear.descent import LOGISTIC_DESCENT_TAB, MULTICLASS_DESCENT_TAB
from views.linear.effects import LINEAR_EFFECTS_TAB
from views.linear.entry import ORDER_OF_ENTRY_TAB
from views.linear.fitted import logistic_models, marker_models, multiclass_models
from views.linear.lasso_and_ridge import LASSO_AND_RIDGE_TAB
from views.linear.logistic import LOGISTIC_MODEL_TAB
from views.linear.marker import path_sliders
from views.linear.multiclass import BINARY_MODELS_TAB, SIDE_BY_SIDE_TAB
from views.linear.odds import ODDS_TAB, findings
from views.linear.one_row import one_row_tab
from views.linear.penalty import penalty_sliders
from views.linear.regularization import AT_MARKER_TAB, PATH_TAB, path_warnings
from views.linear.sigmoid import SIGMOID_TAB
from views.linear.softmax import CALCULATOR_TAB
from views.linear.validation import VALIDATION_TAB
from views.linear.what_if import WHAT_IF_TAB
from views.linear.why_zeros import WHY_ZEROS_TAB
from views.scoring.predictions import predictions_tab

LOGISTIC = Page[Study](
    name="logistic",
    label=say("Logistic"),
    title=say("Logistic regression"),
    sample="line",
    classes="against the rest",
    models=logistic_models,
    model_settings=(*S.LINEAR, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=penalty_sliders,
    findings=findings,
    tab_for_many_features="effects",
    tabs={
        "model": LOGISTIC_MODEL_TAB,
        "effects": LINEAR_EFFECTS_TAB,
        "coefficients": LOGISTIC_COEFFICIENTS_TAB,
        "odds": ODDS_TAB,
        "predictions": predictions_tab(logistic_models),
        "row": WHAT_IF_TAB,
        "evaluation": evaluation_tab(logistic_models),
        "sigmoid": SIGMOID_TAB,
        "hand": BY_HAND_TAB,
        "cost": COST_TAB,
        "descent": LOGISTIC_DESCENT_TAB,
    },
)

MULTICLASS = Page[Study](
    name="multiclass",
    label=say("Softmax"),
    title=say("Softmax and one-vs-rest"),
    sample="blobs",
    fewest_classes=3,
    tab_for_many_features="effects",
    models=multiclass_models,
    model_settings=(*S.LINEAR, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=penalty_sliders,
    tabs={
        "surfaces": SIDE_BY_SIDE_TAB,
        "effects": LINEAR_EFFECTS_TAB,
        "binary": BINARY_MODELS_TAB,
        "coefficients": MULTICLASS_COEFFICIENTS_TAB,
        "predictions": predictions_tab(multiclass_models),
        "row": one_row_tab(multiclass_models),
        "evaluation": evaluation_tab(multiclass_models),
        "calculator": CALCULATOR_TAB,
        "descent": MULTICLASS_DESCENT_TAB,
    },
)

REGULARIZATION = Page[Study](
    name="regularization",
    label=say("Regularization"),
    title=say("Regularization paths"),
    sample="breast_cancer",
    models=marker_models,
    model_settings=(
        S.L1_RATIO,
        S.MARKER,
        S.DEGREE,
        *S.ADDITIONS,
        S.NOISE_COLUMNS,
        S.STANDARDISE,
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
