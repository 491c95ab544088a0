"""The linear model and the boosted trees, on the same split."""

from logitlab.app.pages.lab import show_page
from logitlab.features.compare.page import COMPARE

show_page(COMPARE)
