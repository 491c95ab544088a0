"""The Logistic, Softmax and Regularization pages."""

from analysis import settings as S
from analysis.settings.linear import LINEAR
from analysis.study import Study
from text.message import say
from views.common.evaluation import SCORING, evaluation_tab
from views.declaring import Page
from views.linear.by_hand import BY_HAND_TAB
from views.linear.coefficients import LOGISTIC_COEFFICIENTS_TAB
from views.linear.cost import COST_TAB
from views.linear.descent import LOGISTIC_DESCENT_TAB
from views.linear.effects import LINEAR_EFFECTS_TAB
from views.linear.fitted import logistic_models
from views.linear.logistic import LOGISTIC_MODEL_TAB
from views.linear.odds import ODDS_TAB, findings
from views.linear.penalty import penalty_sliders
from views.linear.sigmoid import SIGMOID_TAB
from views.linear.what_if import WHAT_IF_TAB
from views.scoring.predictions import predictions_tab

LOGISTIC = Page[Study](
    name="logistic",
    label=say("Logistic"),
    title=say("Logistic regression"),
    sample="line",
    classes="against the rest",
    models=logistic_models,
    model_settings=(*LINEAR, *SCORING),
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
