"""Text that a spreadsheet cannot take for a formula."""

import re

# An apostrophe is guarded too, so that removing one always gives the text back.
RISKY = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")


def guarded(text: str) -> str:
    return f"'{text}" if RISKY.match(text) and not NUMBER.fullmatch(text) else text
