"""Logistic regression, from the sigmoid to an odds ratio."""

from ui.tabs import show_model_page
from views.linear.pages import LOGISTIC

show_model_page(LOGISTIC)
