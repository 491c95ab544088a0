"""XGBoost, with every split, prune and probability explained."""

from logitlab.app.pages.lab import show_page
from logitlab.features.boosting.page import BOOSTING

show_page(BOOSTING)
