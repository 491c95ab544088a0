"""Names for downloads, which any file system and any HTTP header can take."""

import re
import unicodedata

LONGEST_STEM = 40
SUFFIXES = re.compile(r"(?<=.)(\.[a-z][a-z0-9]{1,6}){1,2}$", re.IGNORECASE)  # such as .csv.gz


def named_after(file: str, *parts: str) -> str:
    """The file's stem and then the parts, as in My_data-logistic-report.html."""
    stem = unicodedata.normalize("NFC", SUFFIXES.sub("", file))
    kept = "".join(c if c == "-" or unicodedata.category(c)[0] in "LMN" else " " for c in stem)
    return "-".join(filter(None, ["_".join(kept.split())[:LONGEST_STEM].strip("-_"), *parts]))
