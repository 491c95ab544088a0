"""The XGBoost page."""

from functools import partial
from typing import Any

from analysis import settings as S
from analysis.study import Study
from text.message import say
from views.boosting import controls, ensemble, trees
from views.boosting.fitted import fitted_trees
from views.common.controls import axes, cross_check
from views.common.evaluation import SCORING, evaluation_tab
from views.common.rows import ONE_ROW
from views.declaring import Page, Tab
from views.fitted import Fitted

ONE_TREE = (S.ROUND, S.SHOWN_CLASS)


def _models(study: Study) -> list[Fitted[Any]]:
    return [fitted_trees(study)]


BOOSTING = Page[Study](
    name="boosting",
    label=say("XGBoost"),
    title=say("XGBoost"),
    sample="moons",
    models=_models,
    model_settings=(*S.BOOSTING, *S.MORE_BOOSTING, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD, *S.MORE_BOOSTING),
    sliders=controls.sliders,
    tabs={
        "model": Tab(
            label=say("Model"),
            view=ensemble.model,
            controls=axes,
            actions=partial(cross_check, _models),
            place_in_report=1,
        ),
        "tree": Tab(
            label=say("The trees"),
            view=trees.tree_and_node,
            controls=controls.tree,
            settings=(*ONE_TREE, S.NODE, S.SPLIT_FEATURE),
            ignores=(S.THRESHOLD,),
            place_in_report=2,
        ),
        "walk": Tab(
            label=say("Step by step"),
            view=trees.walk,
            controls=controls.walk,
            settings=(*ONE_TREE, S.WALK),
            ignores=(S.THRESHOLD,),
        ),
        "rounds": Tab(
            label=say("Round by round"), view=ensemble.rounds, controls=axes, settings=(S.STAGE,)
        ),
        "row": Tab(
            label=say("One row"),
            view=ensemble.one_row,
            controls=controls.one_row,
            settings=(*ONE_TREE, *ONE_ROW),
            ignores=(S.THRESHOLD,),
        ),
        "importance": Tab(
            label=say("Importance"),
            view=ensemble.column_importance,
            controls=controls.importance,
            settings=(S.IMPORTANCE,),
            ignores=(S.THRESHOLD,),
            place_in_report=3,
        ),
        "evaluation": evaluation_tab(_models),
    },
)
