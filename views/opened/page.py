"""The XGBoost page with an opened model. Its tabs go by what the model is given."""

from dataclasses import replace

from analysis import settings as S
from analysis.settings.opened import ALL_ROUNDS, MATCHING
from analysis.study import Study
from data.dataset import Given
from text.message import say
from views.blocks import Block, Words
from views.boosting.importance import IMPORTANCE_TAB, TREE_EFFECTS_TAB
from views.boosting.row import TREE_ROW_TAB
from views.common.evaluation import evaluation_tab
from views.declaring import Page
from views.opened.ensemble import MODEL_TAB, ROUNDS_TAB, whose_rows
from views.opened.fitted import opened_models
from views.opened.trees import TREE_TAB
from views.scoring.predictions import predictions_tab

_EVALUATION = evaluation_tab(opened_models)


def _evaluation(study: Study) -> list[Block]:
    lead, picture, *rest = _EVALUATION.view(study)
    return [lead, picture, Words(whose_rows(study)), *rest]


OPENED = Page[Study](
    name="boosting",
    label=say("XGBoost"),
    title=say("XGBoost"),
    sample="moons",
    models=opened_models,
    model_settings=(S.THRESHOLD, ALL_ROUNDS),
    folded_settings=(S.THRESHOLD, ALL_ROUNDS),
    preparing=MATCHING,
    tabs={
        "model": MODEL_TAB,
        "effects": TREE_EFFECTS_TAB,
        "tree": TREE_TAB,
        "rounds": ROUNDS_TAB,
        "predictions": predictions_tab(opened_models),
        "row": TREE_ROW_TAB,
        "importance": IMPORTANCE_TAB,
        "evaluation": replace(_EVALUATION, view=_evaluation),
    },
)


def _without(page: Page[Study], *names: str) -> Page[Study]:
    return replace(page, tabs={name: tab for name, tab in page.tabs.items() if name not in names})


_WITH_ROWS = _without(OPENED, "rounds", "evaluation")
_ALONE = _without(_WITH_ROWS, "effects", "predictions")
OPENED_WITH: dict[Given, Page[Study]] = {
    "target": OPENED,
    "rows": _WITH_ROWS,
    "nothing": replace(
        _ALONE,
        tabs={**_ALONE.tabs, "row": replace(TREE_ROW_TAB, group=None)},
        folded_settings=(ALL_ROUNDS,),
    ),
}
