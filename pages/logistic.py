"""Logistic regression, from the sigmoid to an odds ratio."""

from ui.sections import linear, shared
from ui.sections.rows import row_picker
from ui.shell import show_page

show_page(
    "logistic",
    linear.sliders,
    above={
        "model": linear.surface,
        "coefficients": linear.coefficients,
        "odds": linear.odds,
        "row": row_picker,
        "evaluation": shared.evaluation,
        "sigmoid": linear.outlier,
        "hand": linear.thetas,
        "cost": linear.one_feature,
        "descent": linear.descent,
    },
    below={"model": shared.cross_check},
)
