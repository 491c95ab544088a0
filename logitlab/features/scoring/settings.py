"""The Predictions tab's settings. The new file itself is no setting, so no link holds it."""

from logitlab.kit.setting_types import Choice, Text
from logitlab.kit.settings import Amounts
from logitlab.text.message import say, say_as

LISTED = Choice(
    "listed",
    label=say_as("which ones", "Rows"),
    default="auto",
    help=say(
        "Which rows to list. By default, those of the new file, or else any whose outcome is"
        " missing."
    ),
    options={
        "auto": say("Automatic"),
        "new": say("New file"),
        "unlabelled": say("Outcome missing"),
        "used": say("In use"),
        "test": say("Test"),
    },
)
RANKING = Choice(
    "ranking",
    label=say("Order"),
    default="highest",
    help=say("Sorts the predictions by their probability."),
    options={
        "highest": say("Highest first"),
        "lowest": say("Lowest first"),
        "file": say("File order"),
    },
)
SCORER = Text(
    "scorer",
    label=say("Model"),
    default=None,
    help=say("Which of the page's two models predicts, by its name in the report's JSON."),
)
# It belongs to one new file, so no page lists it and no link holds it.
MULTIPLY = Amounts(
    "multiply",
    label=say("Multiply by"),
    default=(),
    help=say("COLUMN=FACTOR: puts a column of the new file on the training file's scale."),
)
