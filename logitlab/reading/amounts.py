"""A column read as numbers, with a note for every kind of cell that was not taken as written."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Array, Bools, Floats
from logitlab.reading.spellings import LARGEST, SIGNS, Spellings, flags, matches
from logitlab.reading.suffixes import Suffixes, is_same_unit, read_suffixes
from logitlab.text import counts
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences, verbatim
from logitlab.text.numbers import number

FIRST_YEAR, LAST_YEAR = 1500, 2100


@dataclass(frozen=True, kw_only=True)
class Numbers:
    distinct: Floats  # for each distinct cell; NaN if it gave no usable number
    index: Array  # each row's place among those, in as few bytes as will hold it
    parsed: int
    word_rows: int  # cells that are neither numbers nor missing
    distinct_words: int
    limit_rows: int  # cells such as <2.00 and 80+, which are not among the `parsed`
    distinct_limits: int
    unit: str  # as the cells write it: kg, % or $
    has_multipliers: bool
    fewest_values: float  # with fewer different cells, units and multipliers leave them labels
    mixed_units: Message  # a sentence that lists them; empty unless there are several
    notes: tuple[Message, ...]

    @property
    def values(self) -> Floats:
        """Each row's number. It is not kept, because a dataset holds its own copy."""
        return self.at(slice(None))

    def at(self, places: slice | int) -> Floats:
        return self.distinct.take(self.index[places])

    @property
    def are_years(self) -> bool:
        """Whether all are whole numbers that could be years, which no one writes as 2,019."""
        low, high = np.fmin.reduce(self.distinct), np.fmax.reduce(self.distinct)
        return bool(low >= FIRST_YEAR and high <= LAST_YEAR and not (self.distinct % 1 > 0).any())


def read_numbers(
    name: str, written: Spellings, mark: str, *, lenient: bool, expects_multipliers: bool = False
) -> Numbers:
    suffixes = read_suffixes(written, mark, expects_multipliers=expects_multipliers)
    column, zeros = suffixes.bare, written.accounting_zeros()
    if lenient and suffixes.unit:
        mark = column.likelier_mark(mark)
    values, borrowed = column.numbers(mark, lenient=lenient)
    signs = _signs(written.decorated(~np.isnan(values) | suffixes.multiplied))
    decorated = column.decorated(~np.isnan(values))
    values[zeros] = 0.0
    parsed = ~np.isnan(values)
    limits = column.limits(mark, lenient=lenient)
    at_limit = ~parsed & ~np.isnan(limits)
    values[at_limit] = limits[at_limit]
    rescaled, factor = _on_another_scale(written, values, suffixes, signs)
    values[rescaled] = (values[rescaled] * factor).round(12)
    words = ~parsed & ~at_limit & column.filled
    too_large = np.abs(values) > LARGEST
    values[too_large] = np.nan
    notes = [
        *missing_notes(name, written, ~parsed & ~at_limit & ~words),
        *_cell_notes(name, written, words, at_limit, too_large, borrowed),
    ]
    for chosen in (zeros, suffixes.multiplied & ~too_large, rescaled):
        notes += _written_out_notes(name, written, chosen, values)
    mixed = _mixed_units(suffixes.mixed_units)
    is_one_sign = signs and all(is_same_unit(sign, signs[0]) for sign in signs)
    return Numbers(
        distinct=values,
        index=column.index.astype(np.min_scalar_type(len(values))),
        parsed=column.rows_with(parsed),
        word_rows=column.rows_with(words),
        distinct_words=int(words.sum()),
        limit_rows=column.rows_with(at_limit),
        distinct_limits=int(at_limit.sum()),
        unit=suffixes.unit or (signs[0].replace("\\", "₩") if is_one_sign else ""),
        has_multipliers=bool(suffixes.multiplied.any()),
        fewest_values=suffixes.fewest_values,
        mixed_units=mixed,
        notes=(*_unit_notes(name, suffixes, mixed), *notes, *_sign_notes(name, signs, decorated)),
    )


def _signs(decorated: pa.Array) -> list[str]:
    """The currency and percent signs in these cells."""
    if not len(decorated):
        return []
    found = pc.extract_regex(decorated, f"(?P<sign>{SIGNS})").drop_null().field("sign")
    return sorted(found.unique().to_pylist())


def _on_another_scale(
    written: Spellings, values: Floats, suffixes: Suffixes, signs: list[str]
) -> tuple[Bools, float]:
    """The plain cells that need a factor, and the factor: 0.76 among 76%, 9,500 among 1억 2,000."""
    sizes = np.nan_to_num(np.abs(values))
    if suffixes.in_ten_thousands:
        plain = ~suffixes.multiplied & (sizes > 0)
        return plain & (sizes[plain] < 1e4).all(), 1e4
    if signs == ["%"]:
        is_percent = flags(pc.match_substring(written.cells, "%"))
        plain = ~is_percent & (sizes > 0)
        are_fractions = (sizes[plain] <= 1).all() and (sizes[plain] < 1).any()
        return plain & (are_fractions and np.median(sizes[is_percent]) > 5), 100.0
    return np.zeros(len(values), dtype=bool), 1.0


def _written_out_notes(
    name: str, written: Spellings, chosen: Bools, values: Floats
) -> Iterator[Message]:
    if chosen.any():
        first = int(np.argmax(chosen))
        yield say_count(
            "{column}: {example} is read as {value} ({count:,} such cell).",
            "{column}: {example} is read as {value} ({count:,} such cells).",
            written.rows_with(chosen),
            column=quoted(name),
            example=quoted(written.cells[first].as_py()),
            value=number(float(values[first]), 12),
        )


def _mixed_units(rows: dict[str, int]) -> Message:
    if not rows:
        return NOTHING
    units = (
        verbatim(
            "{unit} ({rows})", unit=quoted(unit) if unit else say("no unit"), rows=counts.rows(size)
        )
        for unit, size in rows.items()
    )
    return say("The units are {units}; nothing was converted.", units=joined(units, 4))


def _unit_notes(name: str, suffixes: Suffixes, mixed: Message) -> Iterator[Message]:
    values = {"column": quoted(name), "unit": quoted(suffixes.unit)}
    if suffixes.unitless_rows:
        yield say_count(
            "{column} is read as numbers in {unit}, including {count:,} cell with no unit.",
            "{column} is read as numbers in {unit}, including {count:,} cells with no unit.",
            suffixes.unitless_rows,
            **values,
        )
    elif suffixes.unit:
        yield say("{column} is read as numbers in {unit}.", **values)
    if mixed:
        yield sentences(say("{column} mixes units.", column=quoted(name)), mixed)


def named_cells(name: str, column: Spellings, chosen: Bools) -> dict[str, Message]:
    """The {column} and the {examples} of a note on the chosen cells."""
    return {"column": quoted(name), "examples": listed(column.commonest(chosen), most=5)}


def missing_notes(name: str, column: Spellings, missing: Bools) -> Iterator[Message]:
    """A note on the missing cells that are not simply empty, if there are any."""
    marked = missing & ~column.among(frozenset({""}))
    if count := column.rows_with(marked):
        yield say_count(
            "{column}: {count:,} cell ({examples}) read as missing.",
            "{column}: {count:,} cells ({examples}) read as missing.",
            count,
            **named_cells(name, column, marked),
        )


def _cell_notes(
    name: str, column: Spellings, words: Bools, at_limit: Bools, too_large: Bools, borrowed: Bools
) -> Iterator[Message]:
    if count := column.rows_with(words):
        yield say_count(
            "{column}: {count:,} cell ({examples}) could not be read as a number and became"
            " missing.",
            "{column}: {count:,} cells ({examples}) could not be read as numbers and became"
            " missing.",
            count,
            **named_cells(name, column, words),
        )
    if count := column.rows_with(at_limit):
        yield say_count(
            "{column}: {count:,} cell ({examples}) gives only an upper or lower limit, and was read"
            " as that number.",
            "{column}: {count:,} cells ({examples}) give only an upper or lower limit, and were"
            " read as that number.",
            count,
            **named_cells(name, column, at_limit),
        )
    if count := column.rows_with(too_large):
        yield say_count(
            "{column}: {count:,} cell ({examples}) became missing, because it is infinite or beyond"
            " ±3.4 × 10³⁸.",
            "{column}: {count:,} cells ({examples}) became missing, because they are infinite or"
            " beyond ±3.4 × 10³⁸.",
            count,
            **named_cells(name, column, too_large),
        )
    if count := column.rows_with(borrowed):
        yield say_count(
            "{column}: {count:,} cell ({examples}) read with a different decimal mark from the"
            " rest.",
            "{column}: {count:,} cells ({examples}) read with a different decimal mark from the"
            " rest.",
            count,
            **named_cells(name, column, borrowed),
        )


def _sign_notes(name: str, signs: list[str], decorated: pa.Array) -> Iterator[Message]:
    values = {"column": quoted(name), "signs": listed(signs) if signs else NOTHING}
    if "%" in signs:
        yield say("{column}: {signs} removed from the numbers; 12% is read as 12.", **values)
    elif signs:
        yield say("{column}: {signs} removed from the numbers; no amount was converted.", **values)
    if negatives := decorated.filter(matches(decorated, r"\(|-$|^[△▽]")):
        yield say(
            "{column}: values written like {example} read as negative.",
            column=quoted(name),
            example=quoted(negatives[0].as_py()),
        )
