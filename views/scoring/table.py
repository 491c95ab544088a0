"""The head of a list of predictions, beside each row's own cells."""

from collections.abc import Callable, Iterator

import numpy as np

from analysis.scoring.listing import Listing
from analysis.scoring.unlabelled import unlabelled_of
from analysis.settings.kinds import Changes
from analysis.study import Study
from core.arrays import Floats, Ints
from data.column import Column
from data.dataset import REST, Dataset
from data.parts import PART_NAMES
from text.message import Phrase, say
from text.numbers import percent
from text.table import Cell
from views.blocks import PickTable
from views.common.rows import MOST_COLUMNS

Headed = tuple[Phrase, list[Cell]]


def listing_table(
    study: Study, listing: Listing, rows: Ints, on_pick: Callable[[int], Changes]
) -> PickTable:
    """`rows` are places in the listing."""
    data, label, numbers = study.data, study.shown_class, listing.row_numbers[rows].tolist()

    def as_written(column: Column) -> Headed:
        return column.name, [column.cell(number) for number in numbers]

    predicted = listing.predicted(study.threshold)[rows]
    columns: list[Headed] = [
        (say("Row"), list(numbers)),
        *map(as_written, listing.identifiers[:1]),
        (say("Probability"), [percent(p) for p in listing.probabilities[rows, label].tolist()]),
        (say("Predicted"), _named(data, predicted)),
    ]
    if listing.places is not None:
        columns += _known(data, listing.places[rows])
    columns += map(as_written, listing.identifiers[1:])
    if listing.source == "new":
        own = listing.table.columns.values()
        columns += map(as_written, (each for each in own if each not in listing.identifiers))
    elif listing.places is None:
        columns += _described(data, unlabelled_of(study).values[rows])
    else:
        columns += _described(data, data.values[listing.places[rows]])
    header, cells = zip(*columns[:MOST_COLUMNS], strict=True)
    return PickTable(header, list(zip(*cells, strict=True)), on_pick=on_pick)


def _named(data: Dataset, labels: Ints) -> list[Cell]:
    names = data.titles if REST in data.class_numbers else data.classes
    return [names[label] for label in labels]


def _known(data: Dataset, places: Ints) -> Iterator[Headed]:
    if data.has_target:
        yield say("Actual"), _named(data, data.y[places])
    if data.counts is not None:
        yield say("Count"), data.counts[places].tolist()
    if not data.given:
        is_test = np.isin(places, data.test)
        yield say("Part"), [PART_NAMES["test" if each else "training"] for each in is_test]


def _described(data: Dataset, values: Floats) -> Iterator[Headed]:
    for feature, column in zip(data.features[:MOST_COLUMNS], values.T, strict=False):
        yield feature.name, [feature.describe(value) for value in column]
