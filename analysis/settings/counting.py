"""How many cases a row stands for."""

from analysis.settings.kinds import Flag, Text
from text.message import say

COUNT = Text(
    "count",
    label=say("Count column"),
    default=None,
    help=say("Each row stands for that many cases."),
)
TRIALS = Text(
    "trials",
    label=say("Trials column"),
    default=None,
    help=say("The target counts events out of this many; the classes are 0 and 1."),
)
DROP_REPEATS = Flag(
    "drop_repeats",
    label=say("Drop repeated rows"),
    default=False,
    help=say("Keeps only the first of rows that are alike in every column."),
)
COUNTING = (COUNT, TRIALS, DROP_REPEATS)
