"""The Compare page."""

from collections.abc import Iterator
from typing import Any

from logitlab.features.boosting.page import more_controls
from logitlab.features.boosting.page_model_view import fitted_trees
from logitlab.features.boosting.settings import (
    MAIN_BOOSTING,
    MAX_DEPTH,
    MORE_BOOSTING,
    N_ESTIMATORS,
)
from logitlab.features.compare.rows_tab import DISAGREEMENTS_TAB, DISPUTED_ROW_TAB
from logitlab.features.compare.scores_tab import CURVES_TAB, SCORES_TAB, SURFACES_TAB
from logitlab.features.compare.shap_tab import SHAP_TAB
from logitlab.features.evaluation.evaluation_tab import SCORING
from logitlab.features.linear.model import linear_of
from logitlab.features.linear.page_model_view import LinearPageModel
from logitlab.features.linear.settings import DEGREE, LAM, LINEAR
from logitlab.features.linear.terms_view import additions_fold
from logitlab.features.scoring.predictions_tab import predictions_tab
from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Fold, all_usual
from logitlab.kit.page import EFFECTS, EVALUATION, PREDICT, Page, under
from logitlab.kit.page_model import PageModel
from logitlab.kit.study import Study
from logitlab.text.message import say

MAIN_SETTINGS = (LAM, DEGREE, N_ESTIMATORS, MAX_DEPTH)
FOLDED_SETTINGS = tuple(
    each for each in (*LINEAR, *MAIN_BOOSTING) if each not in (*MAIN_SETTINGS, *S.ADDITIONS)
)


def _models(study: Study) -> list[PageModel[Any]]:
    return [
        LinearPageModel("Linear model", say("Linear model"), linear_of(study)),
        fitted_trees(study),
    ]


def _sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, MAIN_SETTINGS)
    yield additions_fold(study)
    yield Fold(
        key="more",
        label=say("More"),
        help=say("Every other setting of both models. They are shared with their own pages."),
        content=lambda: [
            *all_usual(study.settings, (*FOLDED_SETTINGS, S.BALANCE)),
            *more_controls(study),
        ],
    )


COMPARE = Page[Study](
    name="compare",
    label=say("Compare"),
    title=say("Linear model or trees?"),
    sample="moons",
    models=_models,
    model_settings=(*LINEAR, *MAIN_BOOSTING, *MORE_BOOSTING, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD, *MORE_BOOSTING, *FOLDED_SETTINGS),
    sliders=_sliders,
    tabs={
        "surfaces": SURFACES_TAB,
        **under(EFFECTS, shap=SHAP_TAB),
        "disagreements": DISAGREEMENTS_TAB,
        **under(PREDICT, predictions=predictions_tab(_models), row=DISPUTED_ROW_TAB),
        **under(EVALUATION, scores=SCORES_TAB, curves=CURVES_TAB),
    },
)
