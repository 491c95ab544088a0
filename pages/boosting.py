"""XGBoost, with every split, prune and probability explained."""

from ui.tabs import show_model_page
from views.boosting.page import BOOSTING

show_model_page(BOOSTING)
