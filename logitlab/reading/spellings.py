"""Numbers as people write them: decimal commas, grouping, currency, percent and brackets."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import progress
from core.arrays import Array, Bools, Floats
from logitlab.reading.missing import MISSING_AMONG_NUMBERS, PADDING

DECIMAL_MARKS = {"point": ".", "comma": ","}
LARGEST = float(np.finfo(np.float32).max)
SIGNS = r"[%$€£¥₩￦₹₽¢원]|\\|US\$|R\$|USD|EUR|KRW|GBP|JPY|CHF"  # CP949 stores ₩ as a backslash


def _pattern(decimal: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    digits = rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return rf"^[-+]?(?:{digits}|(?i:inf|infinity))$"


PATTERNS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
REWRITES = [
    (rf"^([-+(]?) ?(?:{SIGNS}) ?| ?(?:{SIGNS})(\)?)$", r"\1\2"),
    (r"^[−–△▽] ?|^- ", "-"),
    (r"^\( ?(.*?) ?\)$", r"-\1"),
    (r"^([\d.,]+)-$", r"-\1"),
    (r"^'|^=\"|\"$", ""),
    ("∞", "inf"),
]
ACCOUNTING_ZERO = rf"^(?:(?:{SIGNS})\s*[-–]|[-–]\s*(?:{SIGNS}))$"
# What marks a value as lying beyond a limit: <2.00, ≥ 100, 80+, 80 or more, 80 이상.
BEYOND = (
    r"(?i)^(?:[<>＜＞]=?|[≤≥≦≧]|(?:under|over|below|above|(?:less|more) than) ) ?"
    r"| ?\+$| (?:or|and) (?:more|less|over|under|above|below|older|younger)$"
    r"|[세살명회개]? ?(?:이상|이하|미만|초과)$"
)


class Spellings:
    """A column's distinct cells, and which decimal marks each could be a number under."""

    def __init__(self, text: pa.ChunkedArray) -> None:
        distinct = text.combine_chunks().dictionary_encode()
        self.raw: pa.Array = distinct.dictionary
        self.cells: pa.Array = pc.utf8_trim(self.raw, PADDING)
        self.index: Array = distinct.indices.to_numpy()
        self.counts: Array = np.bincount(self.index, minlength=len(self.cells))
        self._values = _plain_values(self.cells)

    @cached_property
    def filled(self) -> Bools:
        """Which distinct cells are not missing, by the rules for a column of numbers."""
        return ~self.among(MISSING_AMONG_NUMBERS)

    def rows_with(self, chosen: Bools) -> int:
        """How many rows hold one of the chosen distinct cells."""
        return int(self.counts[chosen].sum())

    def among(self, cells: frozenset[str]) -> Bools:
        """Which distinct cells are one of `cells`, which must be words or signs, not numbers."""
        return self._test(
            ~self._plain, self.cells, partial(pc.is_in, value_set=pa.array(sorted(cells)))
        )

    @staticmethod
    def _test(chosen: Bools, cells: pa.Array, test: Callable[[pa.Array], pa.Array]) -> Bools:
        """Which cells are chosen and pass the test. It is run on the chosen ones only."""
        progress.checkpoint()
        passed = np.zeros(len(chosen), dtype=bool)
        if chosen.any():
            passed[chosen] = flags(test(cells.filter(pa.array(chosen))))
        return passed

    def commonest(self, chosen: Bools, most: int = 20) -> dict[str, int]:
        """The most frequent of the chosen cells, each with its number of rows."""
        positions = np.flatnonzero(chosen)
        found: dict[str, int] = {}
        for position in positions[np.argsort(-self.counts[positions], kind="stable")[:most]]:
            cell = self.cells[position].as_py()
            found[cell] = found.get(cell, 0) + int(self.counts[position])
        return found

    def example(self, chosen: Bools) -> str | None:
        """The most frequent of the chosen cells, if any are chosen."""
        return next(iter(self.commonest(chosen, 1)), None)

    @cached_property
    def _plain(self) -> Bools:
        if self._values is not None:
            return np.ones(len(self.cells), dtype=bool)
        return matches(self.cells, r"^-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?$")

    @cached_property
    def _bare(self) -> pa.Array:
        """Cells without currency or percent signs, and with an ordinary minus in front."""
        if self._plain.all():
            return self.cells
        unusual = pa.array(self._test(~self._plain, self.cells, _matching(r"[\p{Nd}∞]")))
        bare = pc.utf8_normalize(self.cells.filter(unusual), "NFKC")
        for pattern, replacement in progress.with_checkpoints(REWRITES, 1):
            bare = pc.replace_substring_regex(bare, pattern, replacement)
        return pc.replace_with_mask(self.cells, unusual, bare)

    @cached_property
    def fits(self) -> dict[str, Bools]:
        """For each decimal mark, which distinct cells are numbers under it."""
        # Plain cells, which are most, need no pattern unless they look like 1.234.
        plain, length = self._plain, pc.binary_length(self.cells).to_numpy()
        point = pc.find_substring(self.cells, ".").to_numpy()
        grouped = (point > 0) & (length - point == 4)
        return {
            "point": plain | self._test(~plain, self._bare, _matching(PATTERNS["point"])),
            "comma": (plain & (point < 0))
            | self._test(~plain | grouped, self._bare, _matching(PATTERNS["comma"])),
        }

    @cached_property
    def beyond_limit(self) -> Bools:
        words = ~self._plain & ~flags(pc.ascii_is_alnum(self.cells))
        return self._test(words, self.cells, _matching(BEYOND))

    @property
    def has_digits_in_text(self) -> bool:
        """Whether any cell has a digit and is not a plain number."""
        return bool(self._test(~self._plain, self.cells, _matching(r"\d")).any())

    def accounting_zeros(self) -> Bools:
        """Which distinct cells are the dash that Excel's accounting format writes for 0.

        Without a currency sign it is padded, as the amounts are, and no cell is a plain 0.
        """
        signed = self._test(~self._plain, self.cells, _matching(ACCOUNTING_ZERO))
        padded = self._test(self.among(frozenset("-")), self.raw, _matching(r"^ +- +$"))
        if not padded.any() or pc.any(pc.equal(self.cells, "0")).as_py():
            return signed
        has_amounts = matches(self.raw, r"^ .*\d[.,]\d{3}.* $").any()
        return signed | (padded & has_amounts)

    def limits(self, mark: str, *, lenient: bool) -> Floats:
        """The limit that each distinct cell names, or NaN."""
        values = np.full(len(self.cells), np.nan)
        if self.beyond_limit.any():
            bare = pc.replace_substring_regex(self.cells.filter(self.beyond_limit), BEYOND, "")
            named = Spellings(pa.chunked_array([bare]))
            values[self.beyond_limit] = named.numbers(mark, lenient=lenient)[0][named.index]
        return values

    def votes(self) -> dict[str, int]:
        """For each mark, how many rows fit it alone; 0 unless the column is mostly numbers."""
        point, comma = self.fits["point"], self.fits["comma"]
        if 2 * self.rows_with(point | comma) <= self.rows_with(self.filled & ~self.beyond_limit):
            return {"point": 0, "comma": 0}
        return {"point": self.rows_with(point & ~comma), "comma": self.rows_with(comma & ~point)}

    def likelier_mark(self, usual: str) -> str:
        """The decimal mark that more rows fit alone, or `usual` in a tie."""
        votes = self.votes()
        return max((usual, *votes), key=votes.__getitem__)

    def ambiguous_example(self, character: str) -> str | None:
        """A cell such as 1,234, which is a number under either mark."""
        either = self.fits["point"] & self.fits["comma"]
        return self.example(either & flags(pc.match_substring(self._bare, character)))

    def numbers(self, mark: str, *, lenient: bool) -> tuple[Floats, Bools]:
        """Each distinct cell's value, and whether only the other mark gave it one."""
        other = "comma" if mark == "point" else "point"
        borrowed = self.fits[other] & ~self.fits[mark] & lenient
        if mark == "point" and self._values is not None:
            return self._values + 0.0, borrowed
        values = np.full(len(self.cells), np.nan)
        for used, chosen in ((mark, self.fits[mark]), (other, borrowed)):
            digits = self._bare.filter(pa.array(chosen))
            if used == "comma" or (chosen & ~self._plain).any():
                digits = pc.replace_substring_regex(
                    digits, r"[, '’+]" if used == "point" else r"[. '’+]", ""
                )
                digits = pc.replace_substring(digits, ",", ".")
            values[chosen] = pc.cast(digits, pa.float64()).to_numpy()
        return values + 0.0, borrowed  # adding zero turns −0 into 0

    def decorated(self, parsed: Bools) -> pa.Array:
        """The numbers that are written with more than digits, a point and a minus."""
        return self.cells.filter(pa.array(parsed & ~self._plain))


class RewrittenSpellings(Spellings):
    """The same rows, with other text for the chosen distinct cells."""

    def __init__(self, source: Spellings, chosen: Bools, cells: pa.Array) -> None:
        self.raw, self.index, self.counts = source.raw, source.index, source.counts
        self.cells = pc.replace_with_mask(source.cells, chosen, cells)
        self._values = _plain_values(self.cells)


def lone_cell(text: str) -> Spellings:
    """A typed text, to be read as a column's cells are."""
    return Spellings(pa.chunked_array([[text]]))


def _plain_values(cells: pa.Array) -> Floats | None:
    """The values if every cell is a plain number, which Arrow reads faster than a pattern."""
    try:
        pc.cast(cells[:100], pa.float64())  # each failure is slow, so text is ruled out early
        values = pc.cast(cells, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return values if np.isfinite(values).all() else None


def _matching(pattern: str) -> Callable[[pa.Array], pa.Array]:
    return partial(pc.match_substring_regex, pattern=pattern)


def flags(mask: pa.Array) -> Bools:
    """An Arrow array of booleans as a NumPy one."""
    return np.asarray(mask.to_numpy(zero_copy_only=False))


def matches(cells: pa.Array, pattern: str) -> Bools:
    """Which cells contain the pattern, which is in RE2's syntax."""
    return flags(pc.match_substring_regex(cells, pattern))
