"""Softmax against one-vs-rest."""

from ui.page import show_page
from views.linear.multiclass_page import MULTICLASS

show_page(MULTICLASS)
