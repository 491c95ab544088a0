"""The tab “SHAP values”: what each feature does in each model, on one scale."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from logitlab.features.boosting.importance_tab import sample_words, swarm_key
from logitlab.features.boosting.shap import shap_sample
from logitlab.features.boosting.training import trees_of
from logitlab.features.compare.comparison import MODEL_TITLES, both_swarms
from logitlab.features.compare.rows_tab import shap_method_notes
from logitlab.features.effects.shap import MOST_SWARMED, largest_first
from logitlab.features.effects.shap_figure import swarm_figure, swarm_limits
from logitlab.features.linear.coefficients.cautions_view import worst_collinearity
from logitlab.features.linear.model import linear_of
from logitlab.features.one_row.row_view import explain_row, log_odds_scale
from logitlab.features.one_row.waterfall import contrast_class
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Words, method_fold
from logitlab.kit.menus import class_menu
from logitlab.kit.page import Tab
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number
from logitlab.text.table import Cell, TextTable

KEY = say(
    "Each point is one row's SHAP value: what that predictor adds to its log-odds. This describes"
    " the model, not causes."
)
SHARED_CREDIT = say(
    "Correlated predictors can share a contribution in many ways, even as large values that"
    " cancel. So two models can differ here and still predict alike."
)


def _view(study: Study) -> list[Block]:
    data, trees, label = study.data, trees_of(study), study.shown_class
    contrast = contrast_class(data, label)
    of_linear, of_trees = swarms = both_swarms(data, linear_of(study), trees, label, contrast)
    gaps = np.abs(of_linear.values - of_trees.values).mean(axis=0)
    order = largest_first(np.maximum(of_linear.means, of_trees.means))
    scale, limits = log_odds_scale(data, label, contrast), swarm_limits(of_linear, of_trees)
    figures = [
        swarm_figure(data, swarm, order[:MOST_SWARMED], scale, title, limits)
        for title, swarm in zip(MODEL_TITLES, swarms, strict=True)
    ]
    rows: list[list[Cell]] = [
        [data.features[j].name, of_linear.means[j], of_trees.means[j], gaps[j]] for j in order
    ]
    header = [say("Mean |SHAP|, linear model"), say("Mean |SHAP|, trees"), say("Mean |difference|")]
    return [
        Words(sentences(*_lead(data, of_linear.means, of_trees.means, gaps)), "lead"),
        Charts(figures, explain_row),
        *worst_collinearity(data, linear_of(study)),
        Words(KEY, "small"),
        TextTable([say("Predictor"), *header], rows, digits=3),
        *method_fold(
            sentences(*swarm_key(data, order[:MOST_SWARMED])),
            SHARED_CREDIT if len(data.features) > 1 else NOTHING,
            sentences(*shap_method_notes(study), *sample_words(data, shap_sample(data, trees))),
        ),
    ]


def _lead(data: Dataset, linear: Floats, trees: Floats, gaps: Floats) -> Iterator[Message]:
    def first(sizes: Floats) -> Message:
        return quoted(data.features[largest_first(sizes)[0]].name)

    if not linear.any() and not trees.any():
        yield say("No predictor affects the predictions of either model.")
    elif not trees.any():
        yield say(
            "The linear model relies most on {feature}. No predictor affects the trees.",
            feature=first(linear),
        )
    elif not linear.any():
        yield say(
            "The trees rely most on {feature}. No predictor affects the linear model.",
            feature=first(trees),
        )
    else:
        if largest_first(linear)[0] == largest_first(trees)[0]:
            yield say("Both models rely most on {feature}.", feature=first(trees))
        else:
            yield say(
                "The linear model relies most on {linear}, and the trees on {trees}.",
                linear=first(linear),
                trees=first(trees),
            )
        yield say(
            "Row by row, they disagree most about the contribution of {feature}: on average by"
            " {gap} in log-odds.",
            feature=first(gaps),
            gap=number(gaps.max(), 3),
        )


SHAP_TAB = Tab[Study](
    label=say("SHAP values"),
    view=_view,
    controls=class_menu,
    settings=(S.SHOWN_CLASS,),
    ignores=(S.THRESHOLD,),
    place_in_report=4,
)
