"""Settings that the model pages share."""

from analysis.settings.kinds import Flag, Names, Number, Text
from text.message import say

TAB = Text("tab", label=say("Tab"), default=None, help=say("The open tab."))
THRESHOLD = Number[float](
    "threshold",
    label=say("Threshold"),
    default=0.5,
    help=say("Predict the positive class from this probability up. Nothing is refitted."),
    low=0.01,
    high=0.99,
    step=0.01,
)
BALANCE = Flag(
    "balance",
    label=say("Balance the classes"),
    default=False,
    help=say(
        "Weights rows so that every class counts the same in training. Rare classes then get"
        " higher probabilities than their true rate."
    ),
)
ROW = Number[int](
    "row",
    label=say("Row"),
    default=1,
    help=say("A data row, counted from 1 below the header; 0 is the typical row."),
    low=0,
    high=10**9,
    step=1,
)
TYPED = Names(
    "typed",
    label=say("Typed values"),
    default=(),
    help=say("COLUMN=VALUE: replaces a value of the row."),
)
SHOWN_CLASS = Text(
    "shown_class",
    label=say("Class"),
    default=None,
    help=say("Each class has its own coefficients or trees; this one is shown."),
)
EFFECT = Text(
    "effect",
    label=say("Column"),
    default=None,
    help=say("The column whose effect is drawn; at first, the one that matters most."),
)
EFFECT_BY = Text(
    "effect_by",
    label=say("Split by"),
    default=None,
    help=say("Draws the effect for each group of a second column. A number is cut into thirds."),
)
