"""Recognising a column of dates or times, however they are written."""

import re

from logitlab.reading.spellings import Spellings, matches

YEAR = r"(?:1[89]|2[01])\d\d"
MONTH = r"(?:0?[1-9]|1[0-2])"
DAY = r"(?:0?[1-9]|[12]\d|3[01])"
MONTH_NAME = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
TIME = (
    r"(?:오[전후] ?)?\d\d?(?::\d\d(?::\d\d(?:[.,]\d+)?)?|시(?: ?\d\d?분)?(?: ?\d\d?초)?)"
    r"(?: ?[ap]\.?m\.?)?(?: ?(?:z|[a-z]{3,4}|[-+]\d\d:?(?:\d\d)?))?"
)
GAP = r"(?:[-/.] ?)"
DATES = [
    rf"(?:{YEAR}|\d\d){GAP}{MONTH}{GAP}{DAY}\.?",
    rf"{DAY}{GAP}{DAY}{GAP}(?:{YEAR}|\d\d)",
    rf"{YEAR}(?:[-/]|\. ){MONTH}\.?|{MONTH}[-/]{YEAR}|{YEAR}\.{MONTH}\.",
    rf"{DAY}(?:st|nd|rd|th|\.)?[-/ ]?(?:of )?{MONTH_NAME}(?:,?[-/ ]?(?:{YEAR}|\d\d))?",
    rf"{MONTH_NAME}[-/ ]{DAY}(?:st|nd|rd|th)?(?:,?[-/ ]{YEAR})?|{MONTH_NAME}[-/ ](?:{YEAR}|\d\d)",
    rf"{YEAR}[-/ ]{MONTH_NAME}(?:[-/ ]{DAY})?",
    rf"(?:{YEAR}|\d\d)[년年] ?{MONTH}[월月](?: ?{DAY}[일日])?|{MONTH}월 ?{DAY}일",
    rf"{YEAR}[-. ]?(?:q[1-4]|w\d\d|[1-4]/4)|q[1-4][-/ ]{YEAR}|{YEAR}년? ?[1-4]분기",
    rf"{YEAR}\d{{4}}t\d{{4,6}}z?",
]
KOREAN_WEEKDAY = r"(?: ?\(?[월화수목금토일](?:요일)?\)?)?"
WRITTEN = (
    rf"(?i)^(?:{WEEKDAY}(?:{'|'.join(DATES)}){KOREAN_WEEKDAY}(?:(?:t|,? +){TIME}(?:"
    rf" {YEAR})?)?|{TIME})$"
)

TWO_DIGIT_MONTH = r"(?:0[1-9]|1[0-2])"
# These also read as numbers, so every cell has to fit. Excel shortens 2005.10 to 2005.1.
AS_NUMBERS = [
    rf"^{YEAR}{TWO_DIGIT_MONTH}(?:0[1-9]|[12]\d|3[01])(?:\d{{4}}|\d{{6}})?(?:\.0)?$",
    rf"^{YEAR}{TWO_DIGIT_MONTH}$",
    rf"^{YEAR}\.(?:{TWO_DIGIT_MONTH}|1)$",
]
# Spreadsheet day counts and Unix times look like any other number, so the name has to agree.
SERIAL = r"^(?:[2-5]\d{4}(?:\.\d+)?|1\d{9}(?:\d{3})?|\d\d[01]\d[0-3]\d)$"
DATE_NAME = re.compile(
    r"(?:^|[\W_])(?i:date|datetime|timestamp)|[a-z]Date|_at$|날짜|일자|일시|년월일"
)
# These also name amounts, so the day counts have to lie between 1987 and 2036.
DAY_NAME = re.compile(
    r"(?<![pP]er)(?:^|[\W_])(?i:day|dt|dob|birthday|on)$|[a-z](?<![pP]er)Day$|[가-힣]일$"
)
RECENT_SERIAL = r"^(?:3[2-9]|4\d)\d{3}(?:\.\d+)?$"


def looks_like_dates(name: str, column: Spellings) -> bool:
    def share(pattern: str) -> float:
        # The first distinct cells are enough to rule most columns out.
        if not matches(column.cells[:200], pattern).any():
            return 0.0
        fitting = matches(column.cells, pattern) & column.filled
        return column.rows_with(fitting) / column.rows_with(column.filled)

    as_numbers = [*AS_NUMBERS, SERIAL] if DATE_NAME.search(name) else AS_NUMBERS
    if DAY_NAME.search(name):
        as_numbers = [*as_numbers, RECENT_SERIAL]
    # Arrow compiles a pattern for each call, and this one takes longer than the rest of a column.
    if column.has_digits_in_text and share(WRITTEN) >= 0.8:
        return True
    if column.filled.sum() <= 1 or not matches(column.cells[:200], r"^\d{4}").any():
        return False
    return any(share(pattern) >= 0.99 for pattern in as_numbers)
