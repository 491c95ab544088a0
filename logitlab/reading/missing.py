"""The spellings of "no value"."""

SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}

# Not "None", "-" or "Na": each can be a real label (no symptom, a negative test, sodium).
MISSING = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "N/a", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NAN", "NaT"}
    | {"NULL", "null", "Null", "\\N"}
    | SPREADSHEET_ERRORS
)
DASHES_AND_DOTS = {"-", "--", "–", "—", ".", "..", "...", "…"}
MISSING_AMONG_NUMBERS = MISSING | DASHES_AND_DOTS | {"None", "none", "Na", "Nan"}

# Removed from both ends of a cell: spaces of every width, and what fixed-width exports leave.
PADDING = " \t\r\n\x00\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
