"""Softmax against one-vs-rest."""

from ui.page import show_page
from views.linear.pages import MULTICLASS

show_page(MULTICLASS)
