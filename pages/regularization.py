"""Lasso, ridge and elastic-net paths."""

from ui.sections import regularization, shared
from ui.shell import show_page

show_page(
    "regularization",
    regularization.sliders,
    above={
        "path": regularization.path,
        "model": regularization.at_marker,
        "both": regularization.path,
        "order": regularization.path,
        "validation": regularization.folds,
        "geometry": regularization.budget,
        "evaluation": shared.evaluation,
    },
    below={"path": shared.cross_check, "validation": regularization.take_to_model_page},
)
