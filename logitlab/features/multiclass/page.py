"""The Softmax page."""

from dataclasses import replace

from logitlab.features.evaluation.evaluation_tab import EVALUATION_TAB, SCORING
from logitlab.features.linear.coefficients.coefficients_tab import MULTICLASS_COEFFICIENTS_TAB
from logitlab.features.linear.descent_tab import MULTICLASS_DESCENT_TAB
from logitlab.features.linear.estimates_view import brief_warnings
from logitlab.features.linear.marginal_effects_tab import LINEAR_EFFECTS_TAB
from logitlab.features.linear.page_model_view import multiclass_models
from logitlab.features.linear.penalty_view import model_sliders
from logitlab.features.linear.row_tab import one_row_tab
from logitlab.features.linear.settings import LINEAR
from logitlab.features.multiclass.calculator_tab import CALCULATOR_TAB
from logitlab.features.multiclass.surfaces_tab import BINARY_MODELS_TAB, SIDE_BY_SIDE_TAB
from logitlab.features.scoring.predictions_tab import predictions_tab
from logitlab.kit import settings as S
from logitlab.kit.page import (
    COEFFICIENTS,
    EFFECTS,
    EVALUATION,
    HOW_IT_WORKS,
    MODEL,
    PREDICT,
    Page,
    Tab,
    under,
)
from logitlab.kit.study import Study
from logitlab.text.message import say

_PREDICTIONS: Tab[Study] = predictions_tab(multiclass_models)

MULTICLASS = Page[Study](
    name="multiclass",
    label=say("Softmax"),
    title=say("Softmax and one-vs-rest"),
    sample="blobs",
    fewest_classes=3,
    tab_for_many_features="effects",
    models=multiclass_models,
    model_settings=(*LINEAR, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=model_sliders,
    tabs={
        **under(MODEL, surfaces=SIDE_BY_SIDE_TAB, binary=BINARY_MODELS_TAB),
        **under(EFFECTS, effects=LINEAR_EFFECTS_TAB),
        **under(COEFFICIENTS, coefficients=MULTICLASS_COEFFICIENTS_TAB),
        **under(
            PREDICT,
            predictions=replace(_PREDICTIONS, warnings=brief_warnings),
            row=replace(one_row_tab(multiclass_models), warnings=brief_warnings),
        ),
        **under(
            EVALUATION,
            evaluation=replace(EVALUATION_TAB, warnings=brief_warnings),
        ),
        **under(HOW_IT_WORKS, calculator=CALCULATOR_TAB, descent=MULTICLASS_DESCENT_TAB),
    },
)
