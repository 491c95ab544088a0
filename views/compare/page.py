"""The Compare page."""

from collections.abc import Iterator
from typing import Any

from analysis import settings as S
from analysis.linear.model import linear_of
from analysis.settings.boosting import MAIN_BOOSTING, MAX_DEPTH, MORE_BOOSTING, N_ESTIMATORS
from analysis.settings.linear import DEGREE, LAM, LINEAR
from analysis.study import Study
from text.message import say
from views.boosting.controls import more_controls
from views.boosting.fitted import fitted_trees
from views.common.evaluation import SCORING
from views.compare.rows import DISAGREEMENTS_TAB, DISPUTED_ROW_TAB
from views.compare.scores import SURFACES_TAB, curves_tab, scores_tab
from views.compare.shap import SHAP_TAB
from views.controls import Control, Fold, all_usual
from views.declaring import Page
from views.fitted import Fitted
from views.linear.fitted import FittedLinear
from views.linear.penalty import additions_fold
from views.scoring.predictions import predictions_tab

LEADING = (LAM, DEGREE, N_ESTIMATORS, MAX_DEPTH)
FOLDED = tuple(each for each in (*LINEAR, *MAIN_BOOSTING) if each not in (*LEADING, *S.ADDITIONS))


def _models(study: Study) -> list[Fitted[Any]]:
    return [
        FittedLinear("Linear model", say("Linear model"), linear_of(study)),
        fitted_trees(study),
    ]


def _sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, LEADING)
    yield additions_fold(study)
    yield Fold(
        key="more",
        label=say("More"),
        help=say("Every other setting of both models. They are shared with their own pages."),
        content=lambda: [*all_usual(study.settings, (*FOLDED, S.BALANCE)), *more_controls(study)],
    )


COMPARE = Page[Study](
    name="compare",
    label=say("Compare"),
    title=say("Linear model or trees?"),
    sample="moons",
    models=_models,
    model_settings=(*LINEAR, *MAIN_BOOSTING, *MORE_BOOSTING, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD, *MORE_BOOSTING, *FOLDED),
    sliders=_sliders,
    tabs={
        "surfaces": SURFACES_TAB,
        "scores": scores_tab(_models),
        "curves": curves_tab(_models),
        "disagreements": DISAGREEMENTS_TAB,
        "shap": SHAP_TAB,
        "predictions": predictions_tab(_models),
        "row": DISPUTED_ROW_TAB,
    },
)
