"""The XGBoost page."""

from analysis import settings as S
from analysis.settings.boosting import MAIN_BOOSTING, MORE_BOOSTING
from analysis.study import Study
from text.message import say
from views.boosting import controls
from views.boosting.ensemble import ENSEMBLE_TAB, ROUNDS_TAB
from views.boosting.fitted import tree_models
from views.boosting.importance import IMPORTANCE_TAB, TREE_EFFECTS_TAB
from views.boosting.row import TREE_ROW_TAB
from views.boosting.trees import TREE_TAB
from views.boosting.tuning import TUNING_TAB
from views.boosting.walk import WALK_TAB
from views.common.evaluation import SCORING, evaluation_tab
from views.declaring import Page
from views.opened.page import OPENED
from views.scoring.predictions import predictions_tab

BOOSTING = Page[Study](
    name="boosting",
    label=say("XGBoost"),
    title=say("XGBoost"),
    sample="moons",
    models=tree_models,
    model_settings=(*MAIN_BOOSTING, *MORE_BOOSTING, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD, *MORE_BOOSTING),
    sliders=controls.sliders,
    tab_for_many_features="effects",
    when_opened=OPENED,
    tabs={
        "model": ENSEMBLE_TAB,
        "tuning": TUNING_TAB,
        "effects": TREE_EFFECTS_TAB,
        "tree": TREE_TAB,
        "walk": WALK_TAB,
        "rounds": ROUNDS_TAB,
        "predictions": predictions_tab(tree_models),
        "row": TREE_ROW_TAB,
        "importance": IMPORTANCE_TAB,
        "evaluation": evaluation_tab(tree_models),
    },
)
