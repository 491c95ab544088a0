"""XGBoost, with every split, prune and probability explained."""

from ui.page import show_page
from views.boosting.page import BOOSTING

show_page(BOOSTING)
