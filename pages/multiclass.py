"""Softmax against one-vs-rest."""

from logitlab.app.pages.lab import show_page
from logitlab.features.multiclass.page import MULTICLASS

show_page(MULTICLASS)
