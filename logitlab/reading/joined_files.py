"""Recognising the later headers of files that were joined end to end."""

from collections import Counter
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from logitlab.errors import DataError
from logitlab.reading.header import LONGEST_PREAMBLE
from logitlab.reading.header_evidence import PERIOD, ColumnKinds, looks_like_value
from logitlab.reading.header_names import ROW_NAMES
from logitlab.reading.missing import MISSING_AMONG_NUMBERS, PADDING
from logitlab.reading.rows import Row, used_width
from logitlab.text.lists import listed
from logitlab.text.message import NOTHING, say, sentences

FEWEST_ROWS = 3  # of a file that others are joined to
SAMPLE_ROWS, SAMPLE_COLUMNS = 100, 40


def first_file(head: list[Row]) -> list[Row]:
    """The rows before any second header, since those after it may have their columns elsewhere."""
    rows = [row.cells[:SAMPLE_COLUMNS] for row in head]
    words = [set() if _has_values(cells) else set(_folded(cells)) - {""} for cells in rows]
    for first, names in enumerate(words[:LONGEST_PREAMBLE]):
        if len(names) < 2 or not any(map(_has_values, rows[first + 1 : first + 2])):
            continue
        for later in range(first + 1, len(head)):
            if later > first + FEWEST_ROWS and _share_names(names, words[later]):
                return head[:later]
            if not names.isdisjoint(_folded(rows[later])):
                break  # they are values, and not names
    return head


class LaterHeaders:
    """Tells a later file's header from a row of data, given the first header and rows."""

    def __init__(self, header: list[Row], data: list[Row]) -> None:
        self._header = [row.cells for row in header]
        self._folded = [_folded(cells) for cells in self._header]
        self._sorted = [sorted(cells) for cells in self._folded]
        own = first_file([*header, *data[:SAMPLE_ROWS]])[len(header) :]
        rows = [[cell.strip() for cell in row.cells] for row in own]
        self._kinds = ColumnKinds(rows, rows)
        self._names = self._never_values([_folded(cells) for cells in rows])
        self._telling = self._names | {cells[0] for cells in self._folded}
        width = max(map(len, self._folded), default=0)
        self._numeric = [at for at in range(width) if self._kinds.holds_numbers(at)][:2]

    def _never_values(self, rows: list[list[str]]) -> set[str]:
        """The header's words, except those that cells hold too, as where a ticked box is named."""
        names = {name for cells in self._folded for name in cells if not looks_like_value(name)}
        others = {tuple(cells) for cells in rows if sorted(cells) not in self._sorted}
        uses = Counter(name for cells in others for name in names.intersection(cells))
        return {name for name in names if uses[name] < FEWEST_ROWS} - {"", *chain(*rows[:1])}

    def may_be(self, cells: list[str]) -> bool:
        """A quick test of a row as wide as the table, which nearly every row of data fails."""
        if _fold(cells[0]) in self._telling or _fold(cells[-1]) in self._names:
            return True
        if len(self._numeric) < 2:
            return False
        one, other = cells[self._numeric[0]], cells[self._numeric[1]]
        return one[:1].isalpha() and other[:1].isalpha() and one != other

    def which_may_be(self, table: pa.Table) -> pa.ChunkedArray:
        """`may_be` for each row, and also true where the first cell is blank."""
        first, last = (pc.utf8_lower(pc.utf8_trim(table.columns[at], PADDING)) for at in (0, -1))
        found = pc.or_(
            pc.is_in(first, pa.array(["", *self._telling])),
            pc.is_in(last, pa.array(self._names, pa.string())),
        )
        if len(self._numeric) < 2:
            return found
        one, other = map(table.column, self._numeric)
        words = (pc.utf8_is_alpha(pc.utf8_slice_codeunits(each, 0, 1)) for each in (one, other))
        return pc.or_(found, pc.and_(pc.and_(*words), pc.not_equal(one, other)))

    def is_repeat(self, cells: list[str]) -> bool:
        """Whether the row is one of the header's, in any case and any order."""
        own = _folded(cells)
        if own in self._folded or [ROW_NAMES, *own] in self._folded:
            return True
        return sorted(own) in self._sorted and not self._names.isdisjoint(own)

    def order_after(self, repeat: Row, order: list[int] | None) -> list[int] | None:
        """Where the rows below a repeat have each column; None if the first file has it there."""
        own, names = _folded(repeat.cells), self._folded[0]
        if sorted(own) != self._sorted[0]:  # a lower row of the header
            return order
        if own == names:
            return None
        if len(set(names)) < len(names):
            raise self.refusal(repeat)
        return [own.index(name) for name in names]

    def is_other(self, cells: list[str]) -> bool:
        """Whether the row is a header of other columns than the first one's."""
        own = [cell.strip(PADDING) for cell in cells[: used_width(cells)]]
        if not self._header or _has_values(own):
            return False
        names = set(_folded(own)) - {""}
        if _share_names(self._names, names):
            return True
        evidence = self._kinds.evidence(own)
        is_whole = len(names) == len(own) >= len(self._folded[0])
        if not is_whole or evidence.known_labels or MISSING_AMONG_NUMBERS.intersection(own):
            return False
        is_named = not self._names.isdisjoint(names)
        is_worded = all(cell[0].isalpha() for cell in own)
        return is_worded and evidence.words_above_numbers + is_named > 1

    def refusal(self, row: Row) -> DataError:
        """The error for a later header whose columns differ from the first one's."""
        added, lacking = _only_in(row.cells, self._header[0]), _only_in(self._header[0], row.cells)
        finding = say(
            "Row {row:,} is a second header with different columns, as when files are joined.",
            row=row.number,
        )
        return DataError(
            sentences(
                finding,
                say("It adds {names}.", names=listed(added)) if added else NOTHING,
                say("It lacks {names}.", names=listed(lacking)) if lacking else NOTHING,
                say("Give every part the same columns, or use one part at a time."),
            )
        )


def _fold(cell: str) -> str:
    return cell.strip(PADDING).lower()


def _folded(cells: list[str]) -> list[str]:
    return [_fold(cell) for cell in cells[: used_width(cells)]]


def _has_values(cells: list[str]) -> bool:
    """Whether any cell is a number or date that is no year or month, which could name a column."""
    return any(looks_like_value(cell) and not PERIOD.fullmatch(cell) for cell in cells)


def _share_names(one: set[str], other: set[str]) -> bool:
    return 2 * len(one & other) >= max(4, min(len(one), len(other)))


def _only_in(cells: list[str], others: list[str]) -> list[str]:
    known = {"", *_folded(others)}
    return [cell.strip(PADDING) for cell in cells if _fold(cell) not in known]
