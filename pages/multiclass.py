"""Softmax against one-vs-rest."""

from ui.tabs import show_model_page
from views.linear.pages import MULTICLASS

show_model_page(MULTICLASS)
