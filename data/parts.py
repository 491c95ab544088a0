"""The parts that rows are split into, and how each is spoken of."""

from typing import Literal

from text.message import Message, say

# "all" is for a model that was trained elsewhere, to which no split of ours applies.
Part = Literal["training", "validation", "test", "folds", "latest", "all"]
# Training rows, each scored by a refit of the model that did not see it.
REFITTED: tuple[Part, ...] = ("folds", "latest")

PART_TITLES: dict[Part, Message] = {
    "training": say("Training"),
    "test": say("Test"),
    "folds": say("Held out"),
    "latest": say("Latest rows"),
    "all": say("All rows"),
}
PART_NAMES: dict[Part, Message] = {
    "training": say("training"),
    "validation": say("validation"),
    "test": say("test"),
    "folds": say("held out"),
    "latest": say("latest rows"),
    "all": say("all rows"),
}
PART_ROWS: dict[Part, Message] = {
    "training": say("training rows"),
    "test": say("test rows"),
    "folds": say("held-out rows"),
    "latest": say("latest rows"),
    "all": say("rows"),
}
