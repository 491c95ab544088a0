"""The linear model and the boosted trees, on the same split."""

from ui.page import show_page
from views.compare.page import COMPARE

show_page(COMPARE)
