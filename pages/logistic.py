"""Logistic regression, from the sigmoid to an odds ratio."""

from ui.page import show_page
from views.linear.pages import LOGISTIC

show_page(LOGISTIC)
