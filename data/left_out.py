"""Why a column is not a feature by default, and the sentences that say so."""

from enum import Enum, auto

from text.lists import quoted
from text.message import Message, say


class LeftOut(Enum):
    EMPTY = auto()
    DATES = auto()
    FREE_TEXT = auto()
    ALL_DIFFERENT = auto()
    CONSTANT = auto()
    CONSTANT_OR_BLANK = auto()
    IDENTIFIER_NAME = auto()
    RUNNING_COUNT = auto()


# For a place that already names the column.
LEFT_OUT_BECAUSE = {
    LeftOut.EMPTY: say("Left out because it is empty."),
    LeftOut.DATES: say("Left out because it holds dates or times."),
    LeftOut.FREE_TEXT: say("Left out because it is free text."),
    LeftOut.ALL_DIFFERENT: say(
        "Left out because its values are nearly all different, like identifiers."
    ),
    LeftOut.CONSTANT: say("Left out because it has the same value in every row."),
    LeftOut.CONSTANT_OR_BLANK: say(
        "Left out because it has the same value in every row that is not blank."
    ),
    LeftOut.IDENTIFIER_NAME: say("Left out because its name marks it as an identifier."),
    LeftOut.RUNNING_COUNT: say("Left out because it is a running count, like a row number."),
}
USED_ALTHOUGH = {
    LeftOut.EMPTY: say("Used, although it is empty."),
    LeftOut.DATES: say("Used, although it holds dates or times."),
    LeftOut.FREE_TEXT: say("Used, although it is free text."),
    LeftOut.ALL_DIFFERENT: say(
        "Used, although its values are nearly all different, like identifiers."
    ),
    LeftOut.CONSTANT: say("Used, although it has the same value in every row."),
    LeftOut.CONSTANT_OR_BLANK: say(
        "Used, although it has the same value in every row that is not blank."
    ),
    LeftOut.IDENTIFIER_NAME: say("Used, although its name marks it as an identifier."),
    LeftOut.RUNNING_COUNT: say("Used, although it is a running count, like a row number."),
}


def left_out_note(name: str, reason: LeftOut) -> Message:
    column = quoted(name)
    notes = {
        LeftOut.EMPTY: say("{column} is left out because it is empty.", column=column),
        LeftOut.DATES: say("{column} is left out because it holds dates or times.", column=column),
        LeftOut.FREE_TEXT: say("{column} is left out because it is free text.", column=column),
        LeftOut.ALL_DIFFERENT: say(
            "{column} is left out because its values are nearly all different, like identifiers.",
            column=column,
        ),
        LeftOut.CONSTANT: say(
            "{column} is left out because it has the same value in every row.", column=column
        ),
        LeftOut.CONSTANT_OR_BLANK: say(
            "{column} is left out because it has the same value in every row that is not blank.",
            column=column,
        ),
        LeftOut.IDENTIFIER_NAME: say(
            "{column} is left out because its name marks it as an identifier.", column=column
        ),
        LeftOut.RUNNING_COUNT: say(
            "{column} is left out because it is a running count, like a row number.", column=column
        ),
    }
    return notes[reason]


def used_anyway_note(name: str, reason: LeftOut) -> Message:
    column = quoted(name)
    notes = {
        LeftOut.EMPTY: say("{column} is used as a feature, although it is empty.", column=column),
        LeftOut.DATES: say(
            "{column} is used as a feature, although it holds dates or times.", column=column
        ),
        LeftOut.FREE_TEXT: say(
            "{column} is used as a feature, although it is free text.", column=column
        ),
        LeftOut.ALL_DIFFERENT: say(
            "{column} is used as a feature, although its values are nearly all different, like"
            " identifiers.",
            column=column,
        ),
        LeftOut.CONSTANT: say(
            "{column} is used as a feature, although it has the same value in every row.",
            column=column,
        ),
        LeftOut.CONSTANT_OR_BLANK: say(
            "{column} is used as a feature, although it has the same value in every row that is"
            " not blank.",
            column=column,
        ),
        LeftOut.IDENTIFIER_NAME: say(
            "{column} is used as a feature, although its name marks it as an identifier.",
            column=column,
        ),
        LeftOut.RUNNING_COUNT: say(
            "{column} is used as a feature, although it is a running count, like a row number.",
            column=column,
        ),
    }
    return notes[reason]
