"""Lasso, ridge and elastic-net paths."""

from ui.tabs import show_model_page
from views.linear.pages import REGULARIZATION

show_model_page(REGULARIZATION)
