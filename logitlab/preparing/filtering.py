"""A table with only the rows that meet some conditions, read as if the file had no others."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from core.arrays import Bools
from logitlab.errors import DataError
from logitlab.limits import jobs
from logitlab.preparing.conditions import Condition, read_condition
from logitlab.preparing.labelling import unlabelled
from logitlab.preparing.repeats import excerpt, known_repeats
from logitlab.preparing.shaping import CodedColumn, ShapedTable, source_of
from logitlab.reading.file import table_of_cells
from logitlab.reading.table import Selection, Table, fields_of
from logitlab.text import counts
from logitlab.text.lists import joined, quoted
from logitlab.text.message import NOTHING, Message, say, sentences


@dataclass(frozen=True, eq=False, kw_only=True)
class Filter:
    """The user's conditions, and the rows of one table that meet them."""

    conditions: dict[str, Condition]  # by the setting's texts
    kept: Bools
    missing_codes: frozenset[str] = frozenset()  # that the conditions' columns hold, in any row
    notes: tuple[Message, ...] = ()
    refusal: Message = NOTHING  # why the conditions cannot be used; every row is then kept

    @property
    def key(self) -> str:
        rows = hashlib.sha256(np.packbits(self.kept).tobytes()).hexdigest()
        return f"{rows} {list(self.conditions)!r}"


@dataclass(frozen=True, eq=False, kw_only=True)
class FilteredTable(ShapedTable):
    filter: Filter


def filter_of(table: Table, texts: Sequence[str]) -> Filter:
    """The filter that the texts state. A refusal is returned, so that the table can still show."""
    try:
        return _checked_filter(table, texts)
    except DataError as error:
        return Filter(conditions={}, kept=np.ones(table.rows, dtype=bool), refusal=error.message)


def _checked_filter(table: Table, texts: Sequence[str]) -> Filter:
    conditions = {text: read_condition(table, text) for text in texts}
    kept, possible = np.ones((2, table.rows), dtype=bool)
    missing = {}
    for text, condition in conditions.items():
        if table.selection and text in table.selection.conditions:
            continue  # its sender applied it, to the columns as the whole file showed them
        column = table.columns[condition.column]
        if not (met := condition.met_in(column)).any():
            raise DataError(say("No row meets the condition {text}.", text=quoted(condition.text)))
        kept &= met
        if condition.values:
            missing[column.name] = condition.missing_in(column)
            met = met | missing[column.name]
        possible &= met
    if not kept.any():
        stated = conditions_text(conditions)
        raise DataError(say("No row meets all of the conditions: {stated}.", stated=stated))
    notes = _missing_notes({name: int((rows & possible).sum()) for name, rows in missing.items()})
    columns = (unlabelled(table.columns[each.column]) for each in conditions.values())
    codes = (code for c in columns if isinstance(c, CodedColumn) for code in c.missing_codes)
    return Filter(
        conditions=conditions, kept=kept, missing_codes=frozenset(codes), notes=tuple(notes)
    )


def _missing_notes(rows: dict[str, int]) -> Iterator[Message]:
    for name in filter(rows.get, rows):
        yield say(
            "{column} is missing in {rows}, which its condition leaves out.",
            column=quoted(name),
            rows=counts.rows(rows[name]),
        )


def kept_rows(source: Table, chosen: Filter) -> Table:
    """The rows that are kept, typed anew. Decimal marks and orders of dates stay the file's."""
    columns, mask = source.columns, pa.array(chosen.kept)
    jobs.claim_memory(3 * sum(each.text.nbytes for each in columns.values()))
    fewer = table_of_cells(
        f"{source.key} where {chosen.key}",
        {name: each.text.filter(mask) for name, each in columns.items()},
        {name: each.mark for name, each in columns.items()},
        {
            name: each.date_order or (each.dates.shown_order if each.kind == "date" else None)
            for name, each in columns.items()
        },
        lenient=all(each.lenient for each in columns.values()),
    )
    earlier = source.selection.conditions if source.selection else ()
    table = replace(
        source,
        key=fewer.key,
        columns={
            name: replace(each, description=columns[name].description)
            for name, each in fewer.columns.items()
        },
        rows=fewer.rows,
        selection=Selection(
            row_numbers=source.row_numbers[chosen.kept],
            file_rows=source.file_rows,
            conditions=tuple(dict.fromkeys([*earlier, *chosen.conditions])),
        ),
    )
    known = known_repeats(source)
    return excerpt(table, known.among(chosen.kept)) if known else table


def with_filter(table: ShapedTable, source: Table, chosen: Filter) -> FilteredTable:
    """The shaped rows that the filter keeps of `source`, with the filter and its notes."""
    key = f"{table.key} {chosen.key} {chosen.refusal}"
    found = FilteredTable(**fields_of(table, ShapedTable, key=key, source=source), filter=chosen)
    return replace(found, notes=(*table.notes, *filter(None, [kept_note(found)]), *chosen.notes))


def conditions_of(table: Table) -> dict[str, Condition]:
    """The conditions that the table's rows meet, by the setting's texts."""
    return table.filter.conditions if isinstance(table, FilteredTable) else {}


def check_filter(table: Table) -> None:
    """Refuses a table whose conditions could not be used."""
    if isinstance(table, FilteredTable) and table.filter.refusal:
        raise DataError(table.filter.refusal)


def conditions_text(conditions: dict[str, Condition]) -> Message:
    return joined((each.text for each in conditions.values()), len(conditions))


def kept_note(table: Table) -> Message:
    """How many of the file's rows the table has, and why; nothing if no rows were chosen."""
    if not (conditions := conditions_of(table)):
        return excerpt_note(table)
    kept = say(
        "{kept:,} of {rows:,} rows are kept: {conditions}.",
        kept=table.rows,
        rows=table.file_rows,
        conditions=conditions_text(conditions),
    )
    return sentences(kept, excerpt_note(table))


def excerpt_note(table: Table) -> Message:
    """A note if a link's data lacks rows for a reason other than the conditions in force."""
    source = source_of(table)
    if not source.selection or conditions_of(table).keys() >= set(source.selection.conditions):
        return NOTHING
    return say(
        "The link includes only {kept:,} of the file's {rows:,} rows.",
        kept=source.rows,
        rows=source.file_rows,
    )
