"""A column read as labels: spellings kept, near-duplicates merged, in a natural order."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from core.arrays import Array
from data.reading.missing import MISSING, MISSING_AMONG_NUMBERS
from data.reading.numbers import Spellings
from text.counts import counted
from text.lists import joined, listed, quoted

OTHER_MARK = str.maketrans(",.", ".,")
LabelKey = tuple[bool, float, str]  # whether it is a word, its value if not, and its folded text


@dataclass(frozen=True)
class Labels:
    codes: Array  # −1 for missing
    names: tuple[str, ...]
    spellings: tuple[tuple[str, ...], ...]  # every way in which the file writes each name
    notes: tuple[str, ...]
    keys: tuple[LabelKey, ...] = ()  # equal for the same label in any file


def label_key(text: str) -> str:
    """Equal for labels that differ only in case, spacing, character width or a final full stop."""
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return folded.removesuffix(".") or folded


def read_labels(column: Spellings, mark: str) -> Labels:
    values, _ = column.numbers(mark, lenient=True)
    words = np.isnan(values)
    all_numbers = not (words & ~column.among(MISSING_AMONG_NUMBERS - {"None", "none"})).any()
    missing = words if all_numbers and (~words).sum() > 1 else column.among(MISSING)
    cells, raw = column.cells.to_pylist(), column.raw.to_pylist()

    groups: dict[LabelKey, list[int]] = defaultdict(list)
    for position in np.flatnonzero(~missing).tolist():
        # 1 and 1.0 are one label; 1.1 and 1.10, or 1 and 01, may be different codes.
        cell, value = cells[position], float(values[position])
        whole = (
            value.is_integer()
            and abs(value) < 2**53
            and not (cell[0] == "0" and cell[1:2].isdigit())
        )
        key = "" if whole else label_key(cell)
        groups[bool(words[position]), 0.0 if words[position] else value, key].append(position)

    code_of = np.full(len(cells), -1, dtype=np.int32)
    names, spellings, merged = [], [], []
    for code, (_, positions) in enumerate(sorted(groups.items())):
        code_of[positions] = code
        frequency: Counter[str] = Counter()
        for position in positions:
            frequency[cells[position]] += column.counts[position]
        names.append(unicodedata.normalize("NFC", frequency.most_common(1)[0][0]))
        spellings.append(tuple(frequency))
        if len(positions) > 1:
            variants = listed((raw[p] for p in positions if raw[p] != names[-1]), most=3)
            merged.append(f"{variants} into {quoted(names[-1])}")

    notes = (
        [f"merged labels that are written differently: {joined(merged, most=4)}."] if merged else []
    )
    if marked := column.commonest(missing & ~column.among(frozenset({""}))):
        notes.append(f"{counted(sum(marked.values()), 'cell')} ({listed(marked)}) read as missing.")
    # Another file may have the other decimal mark.
    keys = [
        (is_word, value, text if is_word or mark == "point" else text.translate(OTHER_MARK))
        for is_word, value, text in sorted(groups)
    ]
    return Labels(code_of[column.index], tuple(names), tuple(spellings), tuple(notes), tuple(keys))
