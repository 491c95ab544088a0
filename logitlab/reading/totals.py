"""Finding the rows that total other rows, by their labels and by their arithmetic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Floats, Ints
from core.progress import with_checkpoints
from logitlab.reading.header_evidence import looks_like_value
from logitlab.reading.missing import MISSING_AMONG_NUMBERS, PADDING
from logitlab.reading.spellings import DECIMAL_MARKS, Spellings, flags

# These name nothing else. Total is also an oil company, and Subtotal a kind of gastrectomy.
GRAND_TOTAL = r"grand total|(?:총 *)?[합총] *계|총합|[合総总總][計计]|gesamtergebnis|итого"
ONLY_TOTAL = rf"{GRAND_TOTAL}|소 *계|小[計计]"
SUM = (
    rf"{ONLY_TOTAL}|(?:sub[- ]?|sous[- ])?tota(?:ls?|l[ei]|al|lt|ux)|sum(?:me|ma|a)?|계|[計计]|요약"
    r"|(?:zwischen|gesamt)summe|(?:ins)?gesamt|ergebnis|zusammen|всего|razem|celkem|toplam"
)
MEAN = r"average|mean|평균|平均|mittelwert|durchschnitt|moyenne|promedio"
WHOLE = r"all|both|overall|combined|national|world|ensemble|전 *체|전 *국|全[体国]"
TOTAL = re.compile(rf"(?i)\W*(?:{SUM}|{MEAN})\W*")
SIGNS, GAP = "[[:punct:] ]*", r"[ :(\[/_-]"
# Such a word alone, or before or after the name of a group: "East Total", "소계(서울)".
LABEL = (
    rf"^{SIGNS}(?P<before>{SUM}|{MEAN}|{WHOLE})(?:{GAP}.*)?{SIGNS}$"
    rf"|^.+{GAP}(?P<after>{SUM}|{MEAN}){SIGNS}$|^.+(?P<joined>[합소]계|[合小][計计])$"
)
LONGEST_LABEL = 60
RANGE = re.compile(r"\d ?[-–~] ?\d")
# Such as 2024, 2024.01, 202401, 2024-01-31, 2024년 and 2024 1/4.
PERIOD = re.compile(r"(?:19|20)\d\d(?:[-./ 년Q].*|[01]\d(?:[0-3]\d)?)?")
SAMPLE_ROWS = 300
MOST_COLUMNS, MOST_LABELS, MOST_MEASURES = 60, 8, 30  # that are looked at
ROUNDING = 0.005  # of a total, whose parts may have been rounded one by one
FEWEST_PARTS = 4  # fewer may add up by chance, unless they do in most columns
LEAST_AGREEMENT = 0.8  # the share of a label's rows that must be right in a column


def total_rows(columns: Sequence[pa.ChunkedArray]) -> Bools:
    """Which rows are labelled as totals, and are borne out as such by their other cells.

    The rows of one label are judged together, since one among many may add up by chance.
    """
    table = _Table(columns[:MOST_COLUMNS])
    found = np.zeros(table.rows, dtype=bool)
    labels = [label for place in table.label_places for label in _labels_in(columns[place], place)]
    if columns[0].length() > 3 and not columns[0][-1].as_py().strip(PADDING):
        labels.append(_Label(place=0, word="", rows=np.array([table.rows - 1]), is_alone=False))
    if not labels:
        return found
    unlabelled = ~np.isin(np.arange(table.rows), np.concatenate([each.rows for each in labels]))
    for label in with_checkpoints(labels, 1):
        rivals = np.concatenate([each.rows for each in labels if each.place == label.place])
        found[_totals_among(label, table, np.isin(np.arange(table.rows), rivals), unlabelled)] = 1
    # A grand total also counts the rows that turned out to be merely called Total.
    for label in with_checkpoints(labels, 1):
        parts = ~found
        parts[label.rows] = False
        whole = _Parts(parts, np.zeros(table.rows, dtype=np.intp))
        if (parts & ~unlabelled).any() and _adds_up(label, table, whole):
            found[label.rows] = True
    return found


@dataclass(frozen=True, kw_only=True)
class _Label:
    """The rows that have one word for a total in one column."""

    place: int
    word: str
    rows: Ints
    is_alone: bool  # whether the word is the whole cell

    def is_among(self, words: str) -> bool:
        return bool(re.fullmatch(words, self.word))


def _labels_in(column: pa.ChunkedArray, place: int) -> Iterator[_Label]:
    distinct = column.unique()
    distinct = distinct.filter(pc.less(pc.utf8_length(distinct), LONGEST_LABEL))
    trimmed = pc.utf8_lower(pc.utf8_trim(distinct, PADDING))
    matches = pc.match_substring_regex(trimmed, LABEL)
    if not pc.any(matches).as_py():
        return
    cells, trimmed = distinct.filter(matches), trimmed.filter(matches)
    words = pc.binary_join_element_wise(*pc.extract_regex(trimmed, LABEL).flatten(), "")
    alone = flags(pc.equal(pc.utf8_trim(trimmed, " :.*-=()[]<>"), words))
    for word, is_alone in sorted(set(zip(words.to_pylist(), alone.tolist(), strict=True))):
        own = cells.filter(flags(pc.equal(words, word)) & (alone == is_alone))
        rows = np.flatnonzero(pc.is_in(column, own).to_numpy())
        yield _Label(place=place, word=word, rows=rows, is_alone=is_alone)


class _Table:
    """Columns of text, divided into those that say what a row is about and those that measure."""

    def __init__(self, columns: Sequence[pa.ChunkedArray]) -> None:
        self.columns, self.rows = columns, len(columns[0])
        self.worded, self._periods, self._measured = list[int](), list[int](), list[int]()
        self.label_places = [0]
        for place, column in enumerate(columns):
            cells = {cell.strip(PADDING) for cell in column[:SAMPLE_ROWS].to_pylist()}
            cells -= MISSING_AMONG_NUMBERS
            numbers = sum(looks_like_value(cell) and not RANGE.search(cell) for cell in cells)
            if place and (place == 1 or numbers < len(cells)):
                self.label_places = [*self.label_places, place][:MOST_LABELS]
            if 2 * sum(bool(PERIOD.fullmatch(cell)) for cell in cells) > len(cells):
                self._periods.append(place)
            elif 2 * numbers >= len(cells):
                self._measured.append(place)
            else:
                self.worded.append(place)

    @cached_property
    def measures(self) -> list[list[Floats]]:
        """Each column of numbers, as read with each decimal mark that makes a difference."""
        found = []
        for place in with_checkpoints(self._measured[:MOST_MEASURES], 1):
            cells = Spellings(self.columns[place])
            one, other = (cells.numbers(mark, lenient=True)[0] for mark in DECIMAL_MARKS)
            readings = [one] if np.array_equal(one, other, equal_nan=True) else [one, other]
            found.append([np.where(np.isinf(each), np.nan, each)[cells.index] for each in readings])
        return found

    def groups_without(self, place: int) -> Ints:
        """The same number for rows that are alike in their periods and other labels."""
        groups = np.zeros(self.rows, dtype=np.intp)
        for other in {*self.worded[:MOST_LABELS], *self._periods[:MOST_LABELS]} - {place}:
            codes = self.columns[other].combine_chunks().dictionary_encode().indices.to_numpy()
            groups = pd.factorize(groups * self.rows + codes)[0]
        return groups

    def blanks(self, place: int) -> Bools:
        return np.asarray(pc.equal(pc.utf8_trim(self.columns[place], PADDING), "").to_numpy())


@dataclass(frozen=True)
class _Parts:
    """One guess at what totals are made of: each is the sum of the chosen rows of its group."""

    chosen: Bools
    groups: Ints

    def sums(self, values: Floats | Bools, rows: Ints) -> Floats:
        own = np.where(self.chosen, np.nan_to_num(values), 0)
        return np.asarray(np.bincount(self.groups, own)[self.groups[rows]])


def _totals_among(label: _Label, table: _Table, rivals: Bools, unlabelled: Bools) -> Ints:
    """Those of the label's rows that are totals. `rivals` have such a label in the same column."""
    rows, is_plain = label.rows, label.is_alone and not label.is_among(WHOLE)
    if is_plain and unlabelled.any() and _stands_out(label, table, unlabelled):
        return rows
    alike = _Parts(~rivals, table.groups_without(label.place))
    passed: Ints = np.cumsum(rivals, dtype=np.intp)
    above, below = _Parts(unlabelled, np.append(0, passed[:-1])), _Parts(unlabelled, passed)
    whole = _Parts(unlabelled, np.zeros_like(passed))
    # A subtotal without parts is the only row of its group, as Sejong is among Korea's provinces.
    totals = np.zeros(len(rows), dtype=bool)
    for parts in (alike, above, below, whole) if label.word else (whole,):
        is_certain = parts is alike and is_plain and label.is_among(ONLY_TOTAL)
        if is_certain or _adds_up(label, table, parts):
            totals |= parts.sums(parts.chosen, rows) > 0
    if not totals.any():
        return rows if is_plain and label.is_among(GRAND_TOTAL) and unlabelled.any() else rows[:0]
    return rows[totals] if label.is_alone else rows  # "Korea Total" may follow "Seoul Total"


def _stands_out(label: _Label, table: _Table, unlabelled: Bools) -> bool:
    """Whether the word stands among numbers, or in a row or two that lack the others' labels."""
    if label.place not in table.worded:
        others = table.columns[label.place].filter(unlabelled).unique()[:SAMPLE_ROWS].to_pylist()
        return len(label.rows) < len(others) and all(map(looks_like_value, filter(None, others)))
    later = [place for place in table.worded if place > label.place][:MOST_LABELS]
    filled = [blanks for blanks in map(table.blanks, later) if not blanks[unlabelled].any()]
    return len(label.rows) < 3 and bool(filled) and all(each[label.rows].all() for each in filled)


def _adds_up(label: _Label, table: _Table, parts: _Parts) -> bool:
    """Whether the label's rows are the sums, or means, of their parts beyond coincidence."""
    sizes, is_mean = parts.sums(parts.chosen, label.rows), label.is_among(MEAN)
    rows = label.rows[sizes > 0]
    if not len(rows):
        return False
    hits = [
        max(_matched_parts(values, rows, parts, is_mean=is_mean) for values in readings)
        for readings in table.measures
    ]
    agreeing = np.count_nonzero(hits)
    return bool(2 * agreeing > len(hits) or (sum(hits) >= FEWEST_PARTS and not is_mean))


def _matched_parts(values: Floats, rows: Ints, parts: _Parts, *, is_mean: bool) -> int:
    """How many values, other than 0, the rows add up; 0 unless nearly all of them are right."""
    expected = parts.sums(values, rows)
    if is_mean:
        expected = expected / np.maximum(parts.sums(~np.isnan(values), rows), 1)
    is_right = np.abs(np.nan_to_num(values[rows]) - expected) <= ROUNDING * np.abs(expected)
    sizes = parts.sums(np.abs(values) > 0, rows)[is_right & (expected != 0)]
    return int(sizes[sizes > 1].sum()) if is_right.mean() >= LEAST_AGREEMENT else 0


def is_total(cell: str) -> bool:
    """Whether the cell is a word for a total or a mean, and nothing more."""
    return bool(TOTAL.fullmatch(cell))
