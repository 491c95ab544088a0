"""The linear model and the boosted trees, on the same split."""

from ui.tabs import show_model_page
from views.compare.page import COMPARE

show_model_page(COMPARE)
