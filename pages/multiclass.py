"""Softmax against one-vs-rest."""

from ui.sections import linear, shared
from ui.shell import show_page

show_page(
    "multiclass",
    linear.sliders,
    above={
        "surfaces": linear.point,
        "binary": linear.binary_models,
        "calculator": linear.logits,
        "descent": linear.descent,
        "coefficients": linear.coefficients,
        "evaluation": shared.evaluation,
    },
    below={"surfaces": shared.cross_check},
)
