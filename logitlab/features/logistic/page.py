"""The Logistic page."""

from dataclasses import replace

from logitlab.features.evaluation.evaluation_tab import EVALUATION_TAB, SCORING
from logitlab.features.linear.coefficients.coefficients_tab import LOGISTIC_COEFFICIENTS_TAB
from logitlab.features.linear.descent_tab import LOGISTIC_DESCENT_TAB
from logitlab.features.linear.estimates_view import brief_warnings
from logitlab.features.linear.marginal_effects_tab import LINEAR_EFFECTS_TAB
from logitlab.features.linear.page_model_view import logistic_models
from logitlab.features.linear.penalty_view import model_sliders
from logitlab.features.linear.row_tab import one_row_tab
from logitlab.features.linear.settings import LINEAR
from logitlab.features.logistic.by_hand_tab import BY_HAND_TAB
from logitlab.features.logistic.cost_tab import COST_TAB
from logitlab.features.logistic.model_tab import LOGISTIC_MODEL_TAB
from logitlab.features.logistic.odds_tab import ODDS_TAB, findings
from logitlab.features.logistic.sigmoid_tab import SIGMOID_TAB
from logitlab.features.scoring.predictions_tab import predictions_tab
from logitlab.kit import settings as S
from logitlab.kit.page import (
    COEFFICIENTS,
    EFFECTS,
    EVALUATION,
    HOW_IT_WORKS,
    PREDICT,
    Page,
    Tab,
    under,
)
from logitlab.kit.study import Study
from logitlab.text.message import say

_PREDICTIONS: Tab[Study] = predictions_tab(logistic_models)

LOGISTIC = Page[Study](
    name="logistic",
    label=say("Logistic"),
    title=say("Logistic regression"),
    sample="line",
    classes="against the rest",
    models=logistic_models,
    model_settings=(*LINEAR, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=model_sliders,
    findings=findings,
    tab_for_many_features="effects",
    tabs={
        "model": LOGISTIC_MODEL_TAB,
        **under(EFFECTS, effects=LINEAR_EFFECTS_TAB),
        **under(COEFFICIENTS, coefficients=LOGISTIC_COEFFICIENTS_TAB, odds=ODDS_TAB),
        **under(
            PREDICT,
            predictions=replace(_PREDICTIONS, warnings=brief_warnings),
            row=replace(one_row_tab(logistic_models), warnings=brief_warnings),
        ),
        **under(EVALUATION, evaluation=replace(EVALUATION_TAB, warnings=brief_warnings)),
        **under(
            HOW_IT_WORKS,
            sigmoid=SIGMOID_TAB,
            hand=BY_HAND_TAB,
            cost=COST_TAB,
            descent=LOGISTIC_DESCENT_TAB,
        ),
    },
)
