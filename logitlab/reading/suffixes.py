"""What is written after a number: a unit (12 kg, 45세) or a multiplier (1.2K, 1억 2천만)."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from core.progress import with_checkpoints
from logitlab.reading.spellings import BEYOND, SIGNS, RewrittenSpellings, Spellings, flags, matches

FEW_VALUES = 10  # so few different cells may well be labels, as 2K and 4K are
FIRST_CELLS = 200
STRAY_SHARE = 0.05  # of the cells, in other units than the column's own
MULTIPLIERS = {
    "십": 10, "백": 100, "천": 1e3, "만": 1e4, "억": 1e8, "조": 1e12,
    "k": 1e3, "thousand": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6,
    "b": 1e9, "bn": 1e9, "billion": 1e9,
}  # fmt: skip
DIGITS = r"(?:\d+(?:[.,'’]\d+| \d{3})*|\.\d+)"
BEFORE = rf"[-+−(△]? ?(?:{SIGNS})? ?-?"
UNIT = r"[\p{L}°℃℉/\x{3380}-\x{33df}][\p{L}°/·²³.]*(?: \p{L}+\.?)?|(?:\p{L}+/)?[ck]?m[23]|%p"
# With one of these, even a few whole numbers are amounts. Other words need more to go on.
KNOWN_UNIT = re.compile(
    r"[kmμ]?g|lb|oz|ton|[kcm]?m[23]?|mile|ft|inch|ml|cc|kcal|[KMGT]B|k?Wh?|V|°[CF]|mmHg|sq ?ft"
    r"|(?i:kg|km|cm|ml|cc|year|month|week|day|hour|minute|second|point|star|time|item|dollar)"
    r"|세|명|개|회|건|점|년|개월|주|일|시간|분|초|평|층|잔|권|병|마리|인|달러|킬로"
)
SYNONYMS = {
    "yr": "year", "y": "year", "year old": "year", "mo": "month", "wk": "week", "hr": "hour",
    "h": "hour", "min": "minute", "sec": "second", "pound": "lb", "mi": "mile", "in": "inch",
    "살": "세",
    "₩": "KRW", "\\": "KRW", "원": "KRW", "$": "USD", "US$": "USD", "€": "EUR", "£": "GBP",
}  # fmt: skip
# These name a thing and measure nothing: 21st, 1990s, seat 12A, 101호, 3월.
NAMING = re.compile(
    r"\d+(?:st|nd|rd|th|[A-UX-Z]| ?[apAP][mM])|\d{3}0s|0\d.*|\d+ ?(?:[호번].?|[동반조월구기]|단지)"
)


def unit_key(unit: str) -> str:
    """A text that is the same for every spelling of a unit: kg, ㎏ and kgs; yr and years."""
    plain = unicodedata.normalize("NFKC", unit).replace(".", "")
    singular = re.sub(r"(?<=[a-zA-Z]{2})[sS]\b", "", plain)
    return SYNONYMS.get(singular, SYNONYMS.get(singular.lower(), singular))


def is_same_unit(one: str, other: str) -> bool:
    return unit_key(one).casefold() == unit_key(other).casefold()


@dataclass(frozen=True, kw_only=True)
class Suffixes:
    """A column's cells without their unit and with multipliers written out, and what was found."""

    bare: Spellings
    multiplied: Bools  # which distinct cells had a multiplier
    unit: str = ""
    unitless_rows: int = 0  # numbers that were taken to be in that unit
    in_ten_thousands: bool = False  # as 9,500 is beside 1억 2,000
    mixed_units: dict[str, int] = field(default_factory=dict)  # rows by unit; "" for none
    fewest_values: float = 0  # with fewer different cells, the column is labels


def read_suffixes(column: Spellings, mark: str, *, expects_multipliers: bool) -> Suffixes:
    """A column's units and multipliers. With `expects_multipliers`, even a lone 3M is a number."""
    is_number = column.fits["point"] | column.fits["comma"]
    places = np.flatnonzero(~is_number)
    split = partial(_split, has_plain=bool(is_number.any()), expected=expects_multipliers)
    # The first distinct cells are enough to rule most columns out.
    first = column.cells.take(places[:FIRST_CELLS])
    if not _has(first, r"\d") or (
        len(places) > FIRST_CELLS and split(first).null_count > 0.7 * FIRST_CELLS
    ):
        return _no_suffixes(column)
    parts = split(column.cells.take(places))
    places, parts = places[flags(parts.is_valid())], parts.drop_null()
    if not len(places):
        return _no_suffixes(column)
    amounts, units = parts.field("amount"), parts.field("unit")
    has_multiplier = flags(pc.not_equal(parts.field("multiplier"), ""))
    found, is_own = _units_of(column, is_number, places, amounts, units)
    kept = is_own | flags(pc.equal(units, ""))
    has_multiplier = has_multiplier & kept
    spelt = amounts.filter(has_multiplier).to_pylist()
    written_out = [_written_out(each, mark) for each in with_checkpoints(spelt)]
    amounts = pc.replace_with_mask(amounts, has_multiplier, pa.array(written_out, pa.string()))
    as_limits = pc.binary_join_element_wise("<", amounts, "")
    amounts = pc.if_else(column.beyond_limit[places], as_limits, amounts)
    chosen, multiplied = np.zeros((2, len(is_number)), dtype=bool)
    chosen[places[kept]], multiplied[places[has_multiplier]] = True, True
    may_be_labels = spelt and all(re.fullmatch(r"\d+ ?[kK]", each) for each in spelt)
    return replace(
        found,
        bare=RewrittenSpellings(column, chosen, amounts.filter(kept)),
        multiplied=multiplied,
        in_ten_thousands=any(re.search(r"억 ?(\d,)?\d{3,4}$", each) for each in spelt),
        fewest_values=max(found.fewest_values, FEW_VALUES + 1 if may_be_labels else 0),
    )


def _split(cells: pa.Array, *, has_plain: bool, expected: bool) -> pa.StructArray:
    """Each cell's amount, the multipliers within that, and its unit; null if it has no amount."""
    cells = pc.replace_substring_regex(cells, r"^만 ?(\d+ ?세)|\x{a0}", r"\1")
    cells = pc.replace_substring_regex(cells, BEYOND, "")
    multiplier = _multipliers_in(cells, has_plain, expected)
    amount = rf"{BEFORE}{DIGITS}(?P<multiplier>(?: ?(?:{multiplier})(?: ?{DIGITS})?)*)\+?"
    return pc.extract_regex(cells, rf"^(?P<amount>{amount}) ?(?:{SIGNS}|(?P<unit>{UNIT}))?\)?$")


def _no_suffixes(column: Spellings) -> Suffixes:
    return Suffixes(bare=column, multiplied=np.zeros(len(column.cells), dtype=bool))


def _has(cells: pa.Array, pattern: str) -> bool:
    return bool(matches(cells, pattern).any())


def _multipliers_in(cells: pa.Array, has_plain: bool, expected: bool) -> str:
    """A pattern of the multipliers that these cells can mean. 3M, 221B and 2조 alone are names."""
    found = ["[십백천만억]", r"(?i:thousand|[mb]illion|[mb]n)\b"]
    if expected or _has(cells, r"억|\.\d+ ?조|조 ?원"):
        found.append("조")
    are_seats = _has(cells, r"^\d+[AC-F]$")
    is_kelvin = not has_plain and len(pc.unique(pc.utf8_slice_codeunits(cells, -2))) == 1
    is_kelvin = is_kelvin and _has(cells, r"\d \w$")
    if expected or not (are_seats or is_kelvin or _has(cells, r"\d{4}K$")):
        found.append(r"[kK]\b")
        if expected or _has(cells, rf"\d ?[kK]\b|(?:{SIGNS}).*\d ?[mMbB]\b|\d ?[mM] ?(?:{SIGNS})"):
            found.append(r"[mMbB]\b")
        elif _has(cells, r"\d[.,]\d+ ?[MB]\b"):
            found.append(r"[MB]\b")
    return "|".join(found)


def _written_out(amount: str, mark: str) -> str:
    """An amount such as 1.2K or 1억 2천만 in digits, with no decimal mark."""
    grouping = "." if mark == "comma" else ","
    text = re.sub(rf"{SIGNS}|[ '’]|[{grouping}](?=\d{{3}}(?!\d))", "", amount).replace(",", ".")
    total = part = last = 0.0
    for digits, word in re.findall(r"(\d*\.?\d+)?([a-z]+|[십백천만억조]|$)", text.lower()):
        number, size = float(digits or 0), MULTIPLIERS.get(word, 1)
        if word and size < 1e4:
            part += float(digits or 1) * size
        elif word:
            total, part, last = total + (part + number) * size, 0.0, size
        else:
            part += number
    # 1억 2천 and 1억 2,000 leave their 만 unsaid.
    total += part * 1e4 if last == 1e8 and part < 1e4 else part
    sign, limit = "-" * bool(re.match("[-−(△]", text)), "+" * text.endswith("+")
    return f"{sign}{1000 * total:.0f}e-3{limit}"


def _units_of(
    column: Spellings, is_number: Bools, places: Ints, amounts: pa.Array, units: pa.Array
) -> tuple[Suffixes, Bools]:
    """What the cells at `places` say of the column's unit, and which of them are in that unit."""
    found, none = _no_suffixes(column), np.zeros(len(places), dtype=bool)
    spellings = units.dictionary_encode()
    names, codes = spellings.dictionary.to_pylist(), spellings.indices.to_numpy()
    sizes = np.bincount(codes, column.counts[places]).astype(int)
    rows, commonest = Counter[str](), dict[str, str]()  # by each unit's commonest spelling
    for code in with_checkpoints(np.argsort(-sizes, kind="stable").tolist()):
        key = unit_key(names[code]).casefold()
        rows[commonest.setdefault(key, names[code])] += int(sizes[code])
    unitless = rows.pop("", 0) + column.rows_with(is_number)
    if not rows or 2 * (rows.total() + unitless) <= column.rows_with(column.filled):
        return found, none
    unit, own_rows = rows.most_common(1)[0]
    is_own = np.array([is_same_unit(name, unit) for name in names])[codes]
    if all(map(NAMING.fullmatch, column.cells.take(places[is_own][:200]).to_pylist())):
        return found, none
    own, is_known = amounts.filter(is_own), bool(KNOWN_UNIT.fullmatch(unit_key(unit)))
    is_measure = is_known or _has(own, r"\.\d|,\d\d?$")
    is_main = own_rows >= unitless or (is_known and _are_alike(own, column.cells.filter(is_number)))
    if is_main:
        fewest = 3 if is_measure else FEW_VALUES + 1
        found = replace(found, unit=unit, unitless_rows=unitless, fewest_values=fewest)
    strays = rows.total() - own_rows * is_main
    if is_measure and strays:
        found = replace(found, mixed_units=dict((rows + Counter({"": unitless})).most_common()))
    if (is_main or is_measure) and strays > STRAY_SHARE * (rows.total() + unitless):
        found = replace(found, fewest_values=math.inf)
    return found, is_own if is_main else none


def _are_alike(one: pa.Array, other: pa.Array) -> bool:
    """Whether two sets of numbers are of a size: 45세 among ages is, and 6 months is not."""
    sizes = []
    for cells in (one, other):
        digits = pc.extract_regex(pc.replace_substring(cells, ",", ""), r"(?P<n>\d+(?:\.\d+)?)")
        values = digits.drop_null().field("n").cast(pa.float64()).to_numpy()
        sizes.append(float(np.median(values)) if len(values) else 0.0)
    return max(sizes) < 1.5 * min(sizes)
