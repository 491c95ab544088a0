"""Settings of the softmax calculator."""

from logitlab.kit.setting_types import Number, Text
from logitlab.text.message import say

LOGITS = Text(
    "logits",
    label=say("Logits"),
    default="2, 1, 0.1",
    help=say("Two or more numbers, separated by commas or spaces."),
)
ACTUAL_CLASS = Number[int | None](
    "actual_class",
    label=say("Actual class"),
    default=None,
    help=say("Choose the row's actual class to see its cross-entropy."),
    low=1,
    high=1000,
    step=1,
)
