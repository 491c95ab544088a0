"""A table with a target, as the Dataset of an opened model."""

from dataclasses import replace

import numpy as np

from data.choices import Choices
from data.dataset import Dataset
from data.errors import DataError
from data.feature import Feature
from data.preparing import prepare
from data.schema import Schema
from data.table import Table
from data.trained.model import Trained
from text.lists import listed, quoted
from text.message import say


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
    return replace(
        data,
        key=f"{data.key} for {trained.key}",
        features=features,
        values=np.ascontiguousarray(schema.read(table).values[data.row_numbers - 1]),
    )
