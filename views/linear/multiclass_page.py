"""The Softmax page."""

from analysis import settings as S
from analysis.settings.linear import LINEAR
from analysis.study import Study
from text.message import say
from views.common.evaluation import SCORING, evaluation_tab
from views.declaring import Page
from views.linear.coefficients import MULTICLASS_COEFFICIENTS_TAB
from views.linear.descent import MULTICLASS_DESCENT_TAB
from views.linear.effects import LINEAR_EFFECTS_TAB
from views.linear.fitted import multiclass_models
from views.linear.multiclass import BINARY_MODELS_TAB, SIDE_BY_SIDE_TAB
from views.linear.multiclass_calculator_tab import CALCULATOR_TAB
from views.linear.penalty import penalty_sliders
from views.linear.what_if import one_row_tab
from views.scoring.predictions import predictions_tab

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
