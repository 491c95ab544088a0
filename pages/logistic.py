"""Logistic regression, from the sigmoid to an odds ratio."""

from logitlab.app.pages.lab import show_page
from logitlab.features.logistic.page import LOGISTIC

show_page(LOGISTIC)
