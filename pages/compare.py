"""The linear model and the boosted trees, on the same split."""

from ui.sections import compare, shared
from ui.shell import show_page

show_page(
    "compare",
    compare.sliders,
    above={
        "surfaces": compare.surfaces,
        "scores": compare.folds,
        "curves": shared.class_menu,
        "row": compare.one_row,
    },
)
