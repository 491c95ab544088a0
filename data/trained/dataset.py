"""A table with a target, as the Dataset of an opened model."""

from dataclasses import replace

import numpy as np

from data.choices import Choices
from data.dataset import Dataset
from data.errors import DataError
from data.feature import Feature
from data.notes import choice_notes
from data.preparing import prepare
from data.schema import Schema
from data.table import Table
from data.trained.levels import SpeltFeature
from data.trained.model import Trained
from text.lists import listed, quoted
from text.message import Message, say


def dataset_with(trained: Trained, schema: Schema, table: Table, choices: Choices) -> Dataset:
    """The model decides the features and their kinds. No row is held out: all are in `train`."""
    features = schema.features

    def is_number(feature: Feature) -> bool:
        """`prepare` would refuse an empty column, which the model takes as blanks."""
        return not feature.levels and table.column(feature.name).numbers.parsed > 0

    data = prepare(
        table,
        replace(
            choices,
            features=tuple(each.name for each in features),
            categorical=tuple(each.name for each in features if each.levels),
            numeric=tuple(each.name for each in features if is_number(each)),
            references=(),
            test_fraction=0.0,
        ),
    )
    if len(data.classes) != trained.classes:
        raise DataError(
            say(
                "The model has {classes:,} classes, but {target} has {found:,}: {names}.",
                classes=trained.classes,
                target=quoted(data.target),
                found=len(data.classes),
                names=listed(data.classes),
            )
        )
    untrue = _untrue_notes(table, data, features, choices)
    return replace(
        data,
        notes=tuple(note for note in data.notes if note not in untrue),
        key=f"{data.key} for {trained.key}",
        features=features,
        values=np.ascontiguousarray(schema.read(table).values[data.row_numbers - 1]),
    )


def _untrue_notes(
    table: Table, data: Dataset, features: tuple[Feature, ...], choices: Choices
) -> list[Message]:
    """Our reasons for using a column or merging its spellings, where the model has decided."""
    used = [table.columns[each.name] for each in features]
    notes = list(choice_notes(table, data.target, used, choices))
    for feature, column in zip(features, used, strict=True):
        if isinstance(feature, SpeltFeature) and feature.exact:
            notes += column.labels.notes
    return notes
