"""Labels that the user gives a column's values, so that SEX = 2 reads “female”."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from core.arrays import Ints
from logitlab.errors import DataError
from logitlab.preparing.shaping import ShapedTable
from logitlab.reading.amounts import Numbers
from logitlab.reading.column import Column, LeftOut
from logitlab.reading.days import Dates
from logitlab.reading.labels import LabelKey, Labels, key_of_cell
from logitlab.reading.table import Table, fields_of
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import Message, say

Pairs = tuple[tuple[str, str], ...]  # each code, with its label
CODE_AND_LABEL = re.compile(r"(?s)(.*?[^<>])=(.+)")  # a code may be <=50K, and a label anything


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelledColumn(Column):
    """A column whose categories have the user's labels. Its text and numbers are the codes."""

    coded: Column
    pairs: Pairs

    @cached_property
    def numbers(self) -> Numbers:
        return self.coded.numbers

    @cached_property
    def dates(self) -> Dates:
        return self.coded.dates

    @property
    def codes(self) -> Ints:
        places = self.labels.codes
        return np.asarray(pd.factorize(np.where(places < 0, np.nan, places))[0])

    @cached_property
    def labels(self) -> Labels:
        """The categories in their codes' order. Each keeps a code's key, to match any file."""
        own, members = self.coded.labels, defaultdict[str, list[int]](list)
        for place, name in enumerate(own.names):
            members[self.label_of(name) or name].append(place)
        merged = np.full(len(own.names) + 1, -1, dtype=np.int32)
        for code, places in enumerate(members.values()):
            merged[places] = code
        keys = (
            min(map(key_of_text, self.codes_of(name)), default=own.keys[places[0]])
            for name, places in members.items()
        )
        return Labels(
            codes=merged[own.codes],
            names=tuple(members),
            keys=tuple(keys),
            notes=(*own.notes, *self._notes(members)),
        )

    @cached_property
    def _labels_by_key(self) -> dict[LabelKey, str]:
        """The label of each code, and of each label: a file may already have them written out."""
        written = {key_of_text(label): label for _, label in reversed(self.pairs)}
        coded = {key_of_text(code): written[key_of_text(label)] for code, label in self.pairs}
        return written | coded

    def label_of(self, text: str) -> str | None:
        """The label of a code, or the label that the text itself is."""
        return self._labels_by_key.get(key_of_text(text))

    def codes_of(self, text: str) -> list[str]:
        """The codes that have this label; none if the text is no label."""
        key = key_of_text(text)
        return [code for code, label in self.pairs if key_of_text(label) == key]

    def _notes(self, members: dict[str, list[int]]) -> Iterator[Message]:
        column, codes = quoted(self.name), self.coded.labels.names
        pairs = (f"{code} = {label}" for code, label in self.pairs)
        yield say("{column} has labels: {pairs}.", column=column, pairs=joined(pairs, 12))
        for label, places in members.items():
            if len(places) > 1:
                yield say(
                    "{column}: {codes} have the same label, so they are one category, {label}.",
                    column=column,
                    codes=listed(codes[place] for place in places),
                    label=quoted(label),
                )


def key_of_text(text: str) -> LabelKey:
    """A key that is the same for a number however it is written, and for a word in any case."""
    with suppress(ValueError):
        return key_of_cell(text, float(text))
    return key_of_cell(text, math.nan)


def with_labels(column: Column, pairs: Pairs) -> LabelledColumn:
    labelled = LabelledColumn(**fields_of(column, Column), coded=column, pairs=pairs)
    labels = labelled.labels
    missing = int((labels.codes < 0).sum())
    left_out = column.left_out or (LeftOut.CONSTANT if len(labels.names) + missing < 2 else None)
    return replace(
        labelled, kind="category", distinct=len(labels.names), missing=missing, left_out=left_out
    )


def unlabelled(column: Column) -> Column:
    return column.coded if isinstance(column, LabelledColumn) else column


def split_label(table: Table, text: str) -> tuple[str, str, str]:
    """The column, code and label in COLUMN=CODE=LABEL. The longest column that fits is taken."""
    readings = [
        (text[:place].strip(), found[1].strip(), " ".join(found[2].split()))
        for place in range(len(text))
        if text[place] == "=" and (found := CODE_AND_LABEL.fullmatch(text, place + 1))
    ]
    if not (readings := list(filter(all, readings))):
        raise DataError(say("Write a label as COLUMN=CODE=LABEL, not {text}.", text=quoted(text)))
    name, code, label = next((r for r in readings[::-1] if r[0] in table.columns), readings[0])
    return table.column(name).name, code, label


def labelled(table: ShapedTable, texts: Sequence[str]) -> ShapedTable:
    """The table with the labels that the texts give. Of two for one code, the later holds."""
    pairs = defaultdict[str, dict[LabelKey, tuple[str, str]]](dict)
    for name, code, label in (split_label(table, text) for text in texts):
        pairs[name][key_of_text(code)] = code, label
    columns = {
        name: with_labels(table.columns[name], tuple(own[key] for key in sorted(own)))
        for name, own in pairs.items()
    }
    for column in columns.values():
        _check_labels(column)
    # The rows with a code may have been left out.
    notes = () if table.selection else (n for each in columns.values() for n in _idle_notes(each))
    return replace(
        table,
        key=f"{table.key} labels {texts!r}",
        columns=table.columns | columns,
        notes=(*table.notes, *notes),
    )


def _check_labels(column: LabelledColumn) -> None:
    """Refuses a label that is also the code of another, since a setting could mean either."""
    for _, label in column.pairs:
        if key_of_text(other := column.label_of(label) or label) != key_of_text(label):
            raise DataError(
                say(
                    "In {column}, {label} is the code of {other}, so it cannot also be a label.",
                    column=quoted(column.name),
                    label=quoted(label),
                    other=quoted(other),
                )
            )


def _idle_notes(column: LabelledColumn) -> Iterator[Message]:
    keys = set(map(key_of_text, column.coded.labels.names))
    if absent := [code for code, _ in column.pairs if key_of_text(code) not in keys]:
        yield say(
            "{column}: no cell holds {codes}, for which a label was given.",
            column=quoted(column.name),
            codes=listed(absent),
        )
