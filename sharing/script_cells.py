"""How an exported script makes numbers and blanks of a column's text."""

import numpy as np
import pandas as pd

from data.column import Column
from data.reading.numbers import DECIMAL_MARKS, Spellings
from sharing import script_parts

FEW_EXCEPTIONS = 3


def number_expression(column: Column) -> str:
    """The simplest pandas that reads the column as the app did, with its exceptions spelt out."""
    spellings = Spellings(column.text)
    cells = pd.Series(spellings.cells.to_pylist(), dtype=str)
    wanted = np.empty(len(cells))
    wanted[spellings.index] = column.numbers.values
    source, mark = f"table[{column.name!r}]", DECIMAL_MARKS[column.mark]
    ways = {
        f'pd.to_numeric({source}, errors="coerce")': pd.to_numeric(cells, errors="coerce"),
        f"as_number({source}, {mark!r})": script_parts.as_number(cells, mark),
    }
    misses = {
        way: ~np.isclose(found.to_numpy(float), wanted, rtol=1e-13, atol=0, equal_nan=True)
        for way, found in ways.items()
    }
    way = min(misses, key=lambda each: max(misses[each].sum(), FEW_EXCEPTIONS))
    if not misses[way].any():
        return way
    odd = ", ".join(
        f"{cell!r}: {'np.nan' if np.isnan(value) else float(value)}"
        for cell, value in zip(cells[misses[way]], wanted[misses[way]], strict=True)
    )
    return f"{way}.mask({source}.isin(odd := {{{odd}}}), {source}.map(odd))"


def blank_spellings(column: Column) -> list[str]:
    known = {cell for group in column.labels.spellings for cell in group}
    return sorted(set(Spellings(column.text).cells.to_pylist()) - known)
