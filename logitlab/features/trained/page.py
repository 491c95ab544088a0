"""The XGBoost page with an opened model. Its tabs go by what the model is given."""

from dataclasses import replace

from logitlab.features.boosting.importance_tab import IMPORTANCE_TAB, TREE_EFFECTS_TAB
from logitlab.features.boosting.row_tab import TREE_ROW_TAB
from logitlab.features.evaluation.evaluation_tab import evaluation_tab
from logitlab.features.scoring.predictions_tab import predictions_tab
from logitlab.features.trained.fitted_view import opened_models
from logitlab.features.trained.model_tab import MODEL_TAB, ROUNDS_TAB, whose_rows
from logitlab.features.trained.settings import ALL_ROUNDS, MATCHING
from logitlab.features.trained.tree_tab import TREE_TAB
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Words
from logitlab.kit.page import Page
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Given
from logitlab.text.message import say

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
