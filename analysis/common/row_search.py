"""Looking a row up by its text."""

import numpy as np
import pyarrow.compute as pc

from data.table import Table


def find_rows(table: Table, text: str, most: int) -> tuple[int, list[tuple[int, str]]]:
    """How many rows have a cell with all of the words; and the first ones' numbers and cells."""
    anywhere, cells = np.zeros(table.rows, dtype=bool), dict[int, str]()
    for column in table.columns.values():
        hits = np.all(
            [
                pc.match_substring(column.text, word, ignore_case=True).to_numpy()
                for word in text.split()
            ],
            axis=0,
        )
        anywhere |= hits
        cells = {
            row + 1: column.text[row].as_py() for row in np.flatnonzero(hits)[:most].tolist()
        } | cells
    return int(anywhere.sum()), sorted(cells.items())[:most]
