"""Lasso, ridge and elastic-net paths."""

from logitlab.app.pages.lab import show_page
from logitlab.features.regularization.page import REGULARIZATION

show_page(REGULARIZATION)
