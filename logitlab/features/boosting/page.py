"""The XGBoost page, and the sliders that train its trees."""

from collections.abc import Iterator
from functools import partial

from logitlab.features.boosting.ensemble_tab import ENSEMBLE_TAB, ROUNDS_TAB
from logitlab.features.boosting.importance_tab import IMPORTANCE_TAB, TREE_EFFECTS_TAB
from logitlab.features.boosting.page_model_view import tree_models
from logitlab.features.boosting.row_tab import TREE_ROW_TAB
from logitlab.features.boosting.settings import MAIN_BOOSTING, MORE_BOOSTING, SCALE_POS_WEIGHT
from logitlab.features.boosting.step_by_step_tab import WALK_TAB
from logitlab.features.boosting.tree.tree_tab import TREE_TAB
from logitlab.features.boosting.tuning_tab import TUNING_TAB
from logitlab.features.evaluation.evaluation_tab import EVALUATION_TAB, SCORING
from logitlab.features.scoring.predictions_tab import predictions_tab
from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Fold, all_usual, usual
from logitlab.kit.page import EFFECTS, EVALUATION, HOW_IT_WORKS, MODEL, PREDICT, Page, under
from logitlab.kit.study import Study
from logitlab.text.message import say


def sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, MAIN_BOOSTING)
    yield Fold(
        key="more",
        label=say("More"),
        help=say("Sampling, weights, the split search and stopping."),
        content=partial(more_controls, study),
    )


def more_controls(study: Study) -> Iterator[Control]:
    for setting in MORE_BOOSTING:
        if setting is not SCALE_POS_WEIGHT or len(study.data.classes) == 2:
            yield usual(study.settings, setting)


BOOSTING = Page[Study](
    name="boosting",
    label=say("XGBoost"),
    title=say("XGBoost"),
    sample="moons",
    models=tree_models,
    model_settings=(*MAIN_BOOSTING, *MORE_BOOSTING, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD, *MORE_BOOSTING),
    sliders=sliders,
    tab_for_many_features="effects",
    tabs={
        **under(MODEL, model=ENSEMBLE_TAB, tuning=TUNING_TAB),
        **under(EFFECTS, effects=TREE_EFFECTS_TAB, importance=IMPORTANCE_TAB),
        "tree": TREE_TAB,
        **under(PREDICT, predictions=predictions_tab(tree_models), row=TREE_ROW_TAB),
        **under(EVALUATION, evaluation=EVALUATION_TAB),
        **under(HOW_IT_WORKS, walk=WALK_TAB, rounds=ROUNDS_TAB),
    },
)
