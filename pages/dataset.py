"""How the file was read, and what became of each column."""

from ui.page import show_page
from views.dataset.page import DATASET

show_page(DATASET)
