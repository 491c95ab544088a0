"""How the file was read, and what became of each column."""

from logitlab.app.pages.lab import show_page
from logitlab.features.setup.page import DATASET

show_page(DATASET)
