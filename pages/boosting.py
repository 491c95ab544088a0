"""XGBoost, with every split, prune and probability explained."""

from ui.sections import boosting, shared
from ui.shell import show_page

show_page(
    "boosting",
    boosting.sliders,
    above={
        "model": shared.axes,
        "tree": boosting.tree,
        "walk": boosting.walk,
        "rounds": shared.axes,
        "row": boosting.one_row,
        "importance": boosting.importance,
        "evaluation": shared.evaluation,
    },
    below={"model": shared.cross_check},
)
