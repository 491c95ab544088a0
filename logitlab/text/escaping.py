"""Keeping Arabic, Hebrew and the like from reordering the sentence around them.

A browser pulls the signs and numbers next to such words into their direction, so that
“name = 120” reads “120 = name”. Only what draws text uses this; files get the text as it is.
"""

import re
import unicodedata

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_BETWEEN_WORDS = "[ _/…\u200c\u200d-]*|[.]"
# One name: its words, with the digits and the bracketed unit that follow them.
_NAME = re.compile(rf"{_LETTER}(?:(?:{_BETWEEN_WORDS})(?:{_LETTER}|\d|\({_LETTER}[^()]*\)))*")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
ISOLATE, END_OF_ISOLATE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"


# An apostrophe is guarded too, so that removing one always gives the text back.
RISKY = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")


LONGEST_STEM = 40
SUFFIXES = re.compile(r"(?<=.)(\.[a-z][a-z0-9]{1,6}){1,2}$", re.IGNORECASE)  # such as .csv.gz


def isolated(text: str) -> str:
    """The text with each right-to-left name between invisible marks, in place of any it had."""
    if text.isascii():
        return text
    return _NAME.sub(rf"{ISOLATE}\g<0>{END_OF_ISOLATE}", _DIRECTION_MARKS.sub("", text))


def guarded(text: str) -> str:
    return f"'{text}" if RISKY.match(text) and not NUMBER.fullmatch(text) else text


def named_after(file: str, *parts: str) -> str:
    """The file's stem and then the parts, as in My_data-logistic-report.html."""
    stem = unicodedata.normalize("NFC", SUFFIXES.sub("", file))
    kept = "".join(c if c == "-" or unicodedata.category(c)[0] in "LMN" else " " for c in stem)
    return "-".join(filter(None, ["_".join(kept.split())[:LONGEST_STEM].strip("-_"), *parts]))
