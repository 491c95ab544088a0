"""Which view each tab of a model page shows."""

from collections.abc import Callable

from analysis.study import Study
from views.blocks import Block
from views.boosting import ensemble as boosting
from views.boosting import trees
from views.common.parts import evaluation
from views.compare import tabs as compare
from views.linear import lessons, logistic, multiclass, regularization
from views.linear.coefficients import logistic_coefficients, multiclass_coefficients

VIEWS: dict[str, dict[str, Callable[[Study], list[Block]]]] = {
    "logistic": {
        "model": logistic.model,
        "coefficients": logistic_coefficients,
        "odds": logistic.odds,
        "row": logistic.what_if,
        "evaluation": evaluation,
        "sigmoid": lessons.why_a_sigmoid,
        "hand": lessons.by_hand,
        "cost": lessons.cost,
        "descent": lessons.descent,
    },
    "multiclass": {
        "surfaces": multiclass.surfaces,
        "binary": multiclass.binary_models,
        "calculator": multiclass.calculator,
        "descent": multiclass.descent,
        "coefficients": multiclass_coefficients,
        "evaluation": evaluation,
    },
    "regularization": {
        "path": regularization.paths,
        "model": regularization.at_marker,
        "both": regularization.lasso_and_ridge,
        "order": regularization.entry_order,
        "validation": regularization.validation,
        "geometry": regularization.why_zeros,
        "evaluation": evaluation,
    },
    "boosting": {
        "model": boosting.model,
        "tree": trees.tree_and_node,
        "walk": trees.walk,
        "rounds": boosting.rounds,
        "row": boosting.one_row,
        "importance": boosting.column_importance,
        "evaluation": evaluation,
    },
    "compare": {
        "surfaces": compare.surfaces,
        "scores": compare.scores,
        "curves": compare.roc_and_calibration,
        "disagreements": compare.disagreements,
        "row": compare.one_row,
    },
}
