"""A column read as labels: spellings kept, near-duplicates merged, in a natural order."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Bools, Floats
from core.progress import with_checkpoints
from logitlab.errors import DataError
from logitlab.reading.amounts import missing_note
from logitlab.reading.missing import MISSING, MISSING_AMONG_NUMBERS
from logitlab.reading.numbers import Spellings
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import Message, say

OTHER_MARK = str.maketrans(",.", ".,")
LabelKey = tuple[bool, float, str]  # whether it is a word, its value if not, and its folded text


@dataclass(frozen=True, kw_only=True)
class Labels:
    codes: Array  # −1 for missing
    names: tuple[str, ...]
    notes: tuple[Message, ...]
    keys: tuple[LabelKey, ...] = ()  # equal for the same label in any file

    def tally(self, rows: Bools) -> dict[str, int]:
        """How many of these rows, none of which may be blank, each label has."""
        codes, counts = np.unique(self.codes[rows], return_counts=True)
        return {self.names[code]: int(count) for code, count in zip(codes, counts, strict=True)}


def label_key(text: str) -> str:
    """The text without differences of case, spacing, character width or a final full stop."""
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return folded.removesuffix(".") or folded


def read_labels(name: str, column: Spellings, mark: str) -> Labels:
    values, _ = column.numbers(mark, lenient=True)
    missing = _missing(column, words=np.isnan(values))
    cells, raw = column.cells.to_pylist(), column.raw.to_pylist()
    groups = _groups(cells, values, missing)
    code_of = np.full(len(cells), -1, dtype=np.int32)
    names, merged = [], []
    for code, positions in enumerate(with_checkpoints(groups.values())):
        code_of[positions] = code
        frequency: Counter[str] = Counter()
        for position in positions:
            frequency[cells[position]] += column.counts[position]
        label = unicodedata.normalize("NFC", max(frequency, key=frequency.__getitem__))
        names.append(label)
        if len(positions) > 1:
            variants = listed((raw[p] for p in positions if raw[p] != label), most=3)
            merged.append(
                say("{label} (also written {variants})", label=quoted(label), variants=variants)
            )
    return Labels(
        codes=code_of[column.index],
        names=tuple(names),
        notes=tuple(_notes(name, column, merged, missing)),
        keys=tuple(_with_decimal_point(key, mark) for key in groups),
    )


def _missing(column: Spellings, *, words: Bools) -> Bools:
    """Which distinct cells are blanks. Among numbers, a dash is one too."""
    all_numbers = not (words & ~column.among(MISSING_AMONG_NUMBERS - {"None", "none"})).any()
    return words if all_numbers and (~words).sum() > 1 else column.among(MISSING)


def _groups(cells: list[str], values: Floats, missing: Bools) -> dict[LabelKey, list[int]]:
    """The positions of each label's spellings, with the labels in order."""
    groups: dict[LabelKey, list[int]] = defaultdict(list)
    for position in with_checkpoints(np.flatnonzero(~missing).tolist()):
        groups[key_of_cell(cells[position], float(values[position]))].append(position)
    return dict(sorted(groups.items()))


def key_of_cell(cell: str, value: float) -> LabelKey:
    if math.isnan(value):
        return True, 0.0, label_key(cell)
    # 1 and 1.0 are one label; 1.1 and 1.10, or 1 and 01, may be different codes.
    leading_zero = cell[0] == "0" and cell[1:2].isdigit()
    whole = value.is_integer() and abs(value) < 2**53 and not leading_zero
    return False, value, "" if whole else label_key(cell)


def _with_decimal_point(key: LabelKey, mark: str) -> LabelKey:
    """The key with a point as its decimal mark, so that it is the same in any file."""
    is_word, value, text = key
    return key if is_word or mark == "point" else (is_word, value, text.translate(OTHER_MARK))


def _notes(
    name: str, column: Spellings, merged: list[Message], missing: Bools
) -> Iterator[Message]:
    if merged:
        yield say(
            "{column}: merged labels that are written differently: {labels}.",
            column=quoted(name),
            labels=joined(merged, most=4),
        )
    if marked := column.commonest(missing & ~column.among(frozenset({""}))):
        yield missing_note(name, sum(marked.values()), listed(marked))


def place_of_label(names: Sequence[str], wanted: str, column: str) -> int:
    keys = [label_key(name) for name in names]
    if label_key(wanted) not in keys:
        raise DataError(
            say(
                "{column} has no value {wanted}, only {values}.",
                column=quoted(column),
                wanted=quoted(wanted),
                values=listed(names),
            )
        )
    return keys.index(label_key(wanted))
