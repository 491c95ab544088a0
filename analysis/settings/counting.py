"""What a row stands for: how many cases, of what weight, of which group, at what time."""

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
WEIGHTS = Text(
    "weights",
    label=say("Sampling weights"),
    default=None,
    help=say("A column of positive weights, as a survey has. Every fit and score uses them."),
)
GROUP = Text(
    "group",
    label=say("Group column"),
    default=None,
    help=say(
        "Rows that share its value belong to one person or thing. They are held out together, and"
        " intervals allow for them. It is looked for unless this is “none”."
    ),
)
TIME = Text(
    "time",
    label=say("Time column"),
    default=None,
    help=say(
        "A date or number. Models are scored on the latest quarter of the rows by it. A date that"
        " the file is sorted by is used unless this is “none”."
    ),
)
COUNTING = (COUNT, TRIALS, DROP_REPEATS)
SAMPLING = (WEIGHTS, GROUP, TIME)
