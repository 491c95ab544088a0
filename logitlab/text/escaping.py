"""Making users' text safe to place: in a sentence, in a spreadsheet's cell, or in a file name."""

import re
import unicodedata

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_BETWEEN_WORDS = "[ _/…\u200c\u200d-]*|[.]"
# One name: its words, with the digits and the bracketed unit that follow them.
_NAME = re.compile(rf"{_LETTER}(?:(?:{_BETWEEN_WORDS})(?:{_LETTER}|\d|\({_LETTER}[^()]*\)))*")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
ISOLATE, END_OF_ISOLATE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"

# A leading apostrophe is escaped too, so that removing one always gives the text back.
FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")

LONGEST_STEM = 40
SUFFIXES = re.compile(r"(?<=.)(\.[a-z][a-z0-9]{1,6}){1,2}$", re.IGNORECASE)  # such as .csv.gz


def isolated(text: str) -> str:
    """Returns the text with each right-to-left name between invisible isolation marks.

    A browser pulls the signs and numbers next to Arabic or Hebrew into their direction, so that
    “name = 120” would read “120 = name”. Direction marks that the text already had are removed.
    This is for drawing only; files get the text as it is.
    """
    if text.isascii():
        return text
    return _NAME.sub(rf"{ISOLATE}\g<0>{END_OF_ISOLATE}", _DIRECTION_MARKS.sub("", text))


def spreadsheet_safe(text: str) -> str:
    """Returns the text with an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{text}" if FORMULA_START.match(text) and not NUMBER.fullmatch(text) else text


def named_after(file: str, *parts: str) -> str:
    """Returns a file name from a file's stem and the parts, as in My_data-logistic-report.html."""
    stem = unicodedata.normalize("NFC", SUFFIXES.sub("", file))
    kept = "".join(c if c == "-" or unicodedata.category(c)[0] in "LMN" else " " for c in stem)
    return "-".join(filter(None, ["_".join(kept.split())[:LONGEST_STEM].strip("-_"), *parts]))
