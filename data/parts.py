"""The parts that rows are split into, and how each is spoken of."""

from typing import Literal

from text.message import Message, say

Part = Literal["training", "validation", "test"]

PART_TITLES: dict[Part, Message] = {"training": say("Training"), "test": say("Test")}
PART_NAMES: dict[Part, Message] = {
    "training": say("training"),
    "validation": say("validation"),
    "test": say("test"),
}
PART_ROWS: dict[Part, Message] = {"training": say("training rows"), "test": say("test rows")}
