"""What the user writes at the head of a report."""

from analysis.settings.kinds import Text
from text.message import say

TITLE = Text(
    "title",
    label=say("The report's title"),
    default=None,
    help=say("The report's title, in your own words."),
)
NOTE = Text(
    "note",
    label=say("A note for its reader"),
    default=None,
    help=say("A few sentences for the reader, under the report's title."),
)
REPORTING = (TITLE, NOTE)
