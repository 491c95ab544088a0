"""A column read as numbers, with a note for every kind of cell that was not taken as written."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from logitlab.reading.missing import MISSING_AMONG_NUMBERS
from logitlab.reading.numbers import LARGEST, SIGNS, Spellings
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say, say_count


@dataclass(frozen=True, kw_only=True)
class Numbers:
    values: Floats  # NaN wherever the cell gave no usable number
    parsed: int
    word_rows: int  # cells that are neither numbers nor missing
    distinct_words: int
    limit_rows: int  # cells such as <2.00 and 80+, which are not among the `parsed`
    distinct_limits: int
    notes: tuple[Message, ...]


def read_numbers(name: str, column: Spellings, mark: str, *, lenient: bool) -> Numbers:
    values, borrowed = column.numbers(mark, lenient=lenient)
    parsed = ~np.isnan(values)
    limits = column.limits(mark, lenient=lenient)
    at_limit = ~parsed & ~np.isnan(limits)
    values[at_limit] = limits[at_limit]
    words = ~parsed & ~at_limit & ~column.among(MISSING_AMONG_NUMBERS)
    too_large = np.abs(values) > LARGEST
    values[too_large] = np.nan
    marked = ~parsed & ~at_limit & ~words & ~column.among(frozenset({""}))
    remarks = [
        (marked, missing_note),
        (words, _words_note),
        (at_limit, _limit_note),
        (too_large, _too_large_note),
        (borrowed, _other_mark_note),
    ]
    notes = [
        note(name, int(column.counts[chosen].sum()), listed(column.commonest(chosen), most=5))
        for chosen, note in remarks
        if chosen.any()
    ]
    return Numbers(
        values=values[column.index],
        parsed=int(column.counts[parsed].sum()),
        word_rows=int(column.counts[words].sum()),
        distinct_words=int(words.sum()),
        limit_rows=int(column.counts[at_limit].sum()),
        distinct_limits=int(at_limit.sum()),
        notes=(*notes, *_sign_notes(name, column.decorated(parsed))),
    )


def missing_note(name: str, cells: int, examples: Message) -> Message:
    return say_count(
        "{column}: {count:,} cell ({examples}) read as missing.",
        "{column}: {count:,} cells ({examples}) read as missing.",
        cells,
        column=quoted(name),
        examples=examples,
    )


def _words_note(name: str, cells: int, examples: Message) -> Message:
    return say_count(
        "{column}: {count:,} cell ({examples}) could not be read as a number and became missing.",
        "{column}: {count:,} cells ({examples}) could not be read as numbers and became missing.",
        cells,
        column=quoted(name),
        examples=examples,
    )


def _limit_note(name: str, cells: int, examples: Message) -> Message:
    return say_count(
        "{column}: {count:,} cell ({examples}) gives only a limit, and was read as that number.",
        "{column}: {count:,} cells ({examples}) give only a limit, and were read as that number.",
        cells,
        column=quoted(name),
        examples=examples,
    )


def _too_large_note(name: str, cells: int, examples: Message) -> Message:
    return say_count(
        "{column}: {count:,} cell ({examples}) became missing, being infinite or beyond ±3.4 ×"
        " 10³⁸.",
        "{column}: {count:,} cells ({examples}) became missing, being infinite or beyond ±3.4 ×"
        " 10³⁸.",
        cells,
        column=quoted(name),
        examples=examples,
    )


def _other_mark_note(name: str, cells: int, examples: Message) -> Message:
    return say_count(
        "{column}: {count:,} cell ({examples}) read with the other decimal mark than the rest.",
        "{column}: {count:,} cells ({examples}) read with the other decimal mark than the rest.",
        cells,
        column=quoted(name),
        examples=examples,
    )


def _sign_notes(name: str, decorated: pa.Array) -> Iterator[Message]:
    found = pc.extract_regex(decorated, f"(?P<sign>{SIGNS})").drop_null().field("sign")
    signs = sorted(found.unique().to_pylist())
    if "%" in signs:
        yield say(
            "{column}: {signs} removed from the numbers; 12% is read as 12.",
            column=quoted(name),
            signs=listed(signs),
        )
    elif signs:
        yield say(
            "{column}: {signs} removed from the numbers; no amount was converted.",
            column=quoted(name),
            signs=listed(signs),
        )
    negatives = decorated.filter(pc.match_substring_regex(decorated, r"\(|-$|^[△▽]"))
    if len(negatives):
        yield say(
            "{column}: values written like {example} read as negative.",
            column=quoted(name),
            example=quoted(negatives[0].as_py()),
        )
