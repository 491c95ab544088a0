"""The parts that rows are split into, and how each is spoken of."""

from typing import Literal

from text.message import Message, say

# "all" is for a model that was trained elsewhere, to which no split of ours applies.
Part = Literal["training", "validation", "test", "all"]

PART_TITLES: dict[Part, Message] = {
    "training": say("Training"),
    "test": say("Test"),
    "all": say("All rows"),
}
PART_NAMES: dict[Part, Message] = {
    "training": say("training"),
    "validation": say("validation"),
    "test": say("test"),
    "all": say("all rows"),
}
PART_ROWS: dict[Part, Message] = {
    "training": say("training rows"),
    "test": say("test rows"),
    "all": say("rows"),
}
