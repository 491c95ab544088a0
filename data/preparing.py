"""Applying the user's choices to a Table, with a note for all that is left out or changed."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Array, Bools, Floats, Ints
from data import limits
from data.choices import Choices, default_features, kinds, split_reference
from data.column import Column, Kind
from data.dataset import Dataset
from data.errors import DataError
from data.feature import Feature
from data.reading.labels import label_key
from data.splitting import FEWEST_ROWS_TO_SPLIT, stratified_split
from data.table import Table
from data.target import guess_target, read_classes
from text.counts import counted
from text.lists import listed, quoted


def prepare(table: Table, choices: Choices) -> Dataset:
    target = table.column(choices.target if choices.target is not None else guess_target(table))
    labels = read_classes(target, choices.cut)
    columns = _feature_columns(table, target.name, choices)
    references = dict(split_reference(table, text) for text in choices.references)
    kind_of = kinds(table, choices)
    for name in references:
        if name != target.name and kind_of[name] == "number":
            raise DataError(
                f"{quoted(name)} is a number, so it has no reference level; make it a category."
            )

    notes = [*table.notes, *_left_out_notes(table, target.name, columns)]
    notes += [f"The target is a guess: {quoted(target.name)}."] * (choices.target is None)
    notes += [f"{quoted(target.name)}: {note}" for note in labels.notes]
    features = []
    values = np.empty((table.rows, len(columns)), order="F")
    for position, column in enumerate(columns):
        feature, values[:, position], found = _read_feature(
            column, kind_of[column.name], references
        )
        features.append(feature)
        notes += [f"{quoted(column.name)}: {note}" for note in found]

    kept, dropped = _kept_rows(labels.codes, values, target.name, choices.drop_blanks)
    present, y = np.unique(labels.codes[kept], return_inverse=True)
    classes = tuple(labels.names[code] for code in present)
    _check_classes(classes, target.name, after_dropping=len(labels.names) > 1)
    train, test = stratified_split(y, choices.test_fraction, choices.seed)
    notes += [*dropped, *_split_notes(classes, y, len(test), choices)]
    notes += [
        f"No row of the class {quoted(name)} is left."
        for name in labels.names
        if name not in classes
    ]
    reference = _position(classes, references.get(target.name), target.name, default=0)
    last_other = len(classes) - 1 - (reference == len(classes) - 1)
    return Dataset(
        key=f"{table.key} {choices!r}",
        target=target.name,
        classes=classes,
        class_numbers=tuple(range(len(classes))),
        positive=_position(classes, choices.positive, target.name, default=last_other),
        reference=reference,
        features=tuple(features),
        values=np.ascontiguousarray(values) if kept.all() else values[kept],
        y=y,
        row_numbers=np.flatnonzero(kept) + 1,
        train=train,
        test=test,
        notes=tuple(notes),
    )


def _feature_columns(table: Table, target: str, choices: Choices) -> list[Column]:
    if choices.features is None:
        names = default_features(table, target)
        if not names:
            raise DataError(
                "No column is left to use as a feature: the others look like identifiers, free"
                " text, dates or constants, so choose one yourself."
            )
    else:
        names = list(dict.fromkeys(table.column(name).name for name in choices.features))
        if target in names:
            raise DataError(f"{quoted(target)} is the target, so it cannot also be a feature.")
        if not names:
            raise DataError("Choose at least one feature.")
    limits.MILLION_VALUES.check(
        table.rows * len(names) / 1e6, "These features hold", "choose fewer"
    )
    return [table.columns[name] for name in names]


def _read_feature(
    column: Column, kind: Kind, references: dict[str, str]
) -> tuple[Feature, Floats, Sequence[str]]:
    if kind == "number":
        if column.kind != "number" and not column.numbers.parsed:
            raise DataError(
                f"{quoted(column.name)} holds no numbers, so it cannot be used as a number."
            )
        return Feature(column.name), column.numbers.values, column.numbers.notes
    labels = column.labels
    chosen = references.get(column.name)
    reference = None if chosen is None else _position(labels.names, chosen, column.name, default=0)
    feature = Feature(column.name, labels.names, labels.keys, reference)
    return feature, feature.read(column), labels.notes


def _position(names: Sequence[str], wanted: str | None, column: str, *, default: int) -> int:
    if wanted is None:
        return default
    keys = [label_key(name) for name in names]
    if label_key(wanted) not in keys:
        raise DataError(f"{quoted(column)} has no value {quoted(wanted)}, only {listed(names)}.")
    return keys.index(label_key(wanted))


def _left_out_notes(table: Table, target: str, used: list[Column]) -> Iterator[str]:
    for column in table.columns.values():
        if column.left_out and column in used:
            yield f"{quoted(column.name)} is used as a feature, although {column.left_out}."
        elif column.left_out and column.name != target:
            yield f"{quoted(column.name)} is left out because {column.left_out}."


def _kept_rows(
    codes: Array, values: Floats, target: str, drop_blanks: bool
) -> tuple[Bools, list[str]]:
    kept = codes >= 0
    notes = []
    if not kept.all():
        notes.append(
            f"Dropped {counted(int((~kept).sum()), 'row')} with no value for {quoted(target)}."
        )
    if drop_blanks and (incomplete := kept & np.isnan(values).any(axis=1)).any():
        notes.append(f"Dropped {counted(int(incomplete.sum()), 'row')} with a blank in a feature.")
        kept &= ~incomplete
    return kept, notes


def _check_classes(classes: tuple[str, ...], target: str, *, after_dropping: bool) -> None:
    if len(classes) < 2:
        when = "Once rows with blanks are dropped, the" if after_dropping else "The"
        found = f"a single class, {quoted(classes[0])}" if classes else "no values"
        raise DataError(
            f"{when} target {quoted(target)} has {found}; a model needs two or more classes."
        )


def _split_notes(
    classes: tuple[str, ...], y: Ints, test_rows: int, choices: Choices
) -> Iterator[str]:
    if single := [name for name, count in zip(classes, np.bincount(y), strict=True) if count == 1]:
        yield f"Only one row is of class {listed(single)}; such a row stays in training."
    if choices.test_fraction and not test_rows:
        why = (
            f"there are fewer than {FEWEST_ROWS_TO_SPLIT} rows"
            if len(y) < FEWEST_ROWS_TO_SPLIT
            else "the classes are too small"
        )
        yield f"The data is not split because {why}, so every score is a training score."
