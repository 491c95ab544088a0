"""Functions that exported scripts carry as source text, so each stands alone on `pd`."""

from typing import Any

import pandas as pd


def as_number(cells: Any, decimal: str) -> Any:
    """Without grouping, currency or percent signs."""
    signed = cells.str.replace(r"^[(−]", "-", regex=True)
    digits = signed.str.replace(rf"[^0-9{decimal}eE-]", "", regex=True)
    return pd.to_numeric(digits.str.replace(",", "."), errors="coerce")


def cell_text(cell: object) -> str:
    """As Excel shows it."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
