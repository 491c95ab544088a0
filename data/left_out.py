"""Why a column is not a feature by default, and the sentences that say so."""

from enum import Enum

from text.lists import quoted
from text.message import Message, say, sentences


class LeftOut(Enum):
    """Each value is a sentence about a column that has just been named."""

    EMPTY = say("It is empty.")
    DATES = say("It holds dates or times.")
    FREE_TEXT = say("It is free text.")
    ALL_DIFFERENT = say("Its values are nearly all different, like identifiers.")
    CONSTANT = say("It has the same value in every row.")
    CONSTANT_OR_BLANK = say("It has the same value in every row that is not blank.")
    IDENTIFIER_NAME = say("Its name marks it as an identifier.")
    RUNNING_COUNT = say("It is a running count, like a row number.")
    WEIGHTS = say("It holds sampling weights, which describe the survey and not the case.")
    GROUPS = say("It says which rows belong together.")
    RESTATES_TARGET = say("It restates the target.")
    ONE_CLASS_ONLY = say("It is filled in for one class only, so it gives the outcome away.")


def left_out_note(name: str, reason: LeftOut) -> Message:
    return sentences(say("{column} is left out.", column=quoted(name)), reason.value)


def used_anyway_note(name: str, reason: LeftOut) -> Message:
    used = say(
        "{column} is used as a feature, though it would usually be left out.", column=quoted(name)
    )
    return sentences(used, reason.value)
