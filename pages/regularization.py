"""Lasso, ridge and elastic-net paths."""

from ui.page import show_page
from views.linear.regularization_page import REGULARIZATION

show_page(REGULARIZATION)
