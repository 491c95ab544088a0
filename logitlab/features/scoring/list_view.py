"""The first rows of a list of predictions as a table and as bars, and a histogram of all."""

from collections.abc import Callable, Iterator

import numpy as np

from core.arrays import Floats, Ints
from logitlab.features.scoring.listing import Listing, unlabelled_of
from logitlab.features.scoring.settings import RANKING
from logitlab.kit.blocks import PickTable
from logitlab.kit.charts.bars import bar_trace, rows_figure
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import axis, direction_colours, figure, hover, rule
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import REST, Dataset, Observations
from logitlab.preparing.splitting import PART_NAMES
from logitlab.reading.column import Column
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import percent
from logitlab.text.table import Cell

MOST_BARS, MOST_COLUMNS = 10, 60
BAR_TITLES = {
    "highest": say("Highest probabilities"),
    "lowest": say("Lowest probabilities"),
    "file": say("The first rows"),
}


Headed = tuple[Phrase, list[Cell]]


HEIGHT = 340


def listing_table(
    study: AnyStudy, listing: Listing, rows: Ints, on_pick: Callable[[int], Changes]
) -> PickTable:
    """The table of `rows`, places in the listing, with their predictions and their own cells."""
    data, label, numbers = study.data, study.shown_class, listing.row_numbers[rows].tolist()

    def as_written(column: Column) -> Headed:
        return column.name, [listing.table.cell(column, number) for number in numbers]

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


def _named(data: Observations, labels: Ints) -> list[Cell]:
    names = data.titles if REST in data.class_numbers else data.classes
    return [names[label] for label in labels]


def _known(data: Observations, places: Ints) -> Iterator[Headed]:
    if isinstance(data, Dataset):
        yield say("Actual"), _named(data, data.y[places])
    if data.counts is not None:
        yield say("Count"), data.counts[places].tolist()
    if data.is_for_training:
        is_test = np.isin(places, data.test)
        yield say("Part"), [PART_NAMES["test" if each else "training"] for each in is_test]


def _described(data: Observations, values: Floats) -> Iterator[Headed]:
    for feature, column in zip(data.features[:MOST_COLUMNS], values.T, strict=False):
        yield feature.name, [feature.describe(value) for value in column]


def leading_rows_figure(study: AnyStudy, listing: Listing, first: Ints) -> Figure:
    """A bar for each of the first rows. A click on one reports its row's number."""
    # A counted row is listed for each class and part, and drawn once.
    _, once = np.unique(listing.row_numbers[first], return_index=True)
    drawn, label = first[np.sort(once)][:MOST_BARS], study.shown_class
    numbers, colours = listing.row_numbers[drawn].tolist(), direction_colours(study.data, label)
    is_predicted = listing.predicted(study.threshold)[drawn] == label
    probabilities = listing.probabilities[drawn, label].tolist()
    names = [_name_of(listing, number) for number in numbers]
    bars = bar_trace(
        names,
        probabilities,
        [colours[int(each)] for each in is_predicted],
        [plain(percent(p)) for p in probabilities],
        customdata=numbers,
        hovertemplate=hover(f"{say('Row {number}', number='%{customdata}')}<br>%{{text}}"),
    )
    x = axis(_scale(study), range=[0, 1.22], tickvals=[0, 0.5, 1], ticktext=["0%", "50%", "100%"])
    kind = listing.identifiers[0].name if listing.identifiers else say("Row")
    return rows_figure([bars], names, x, kind, BAR_TITLES[study.settings[RANKING]])


def spread_figure(study: AnyStudy, listing: Listing) -> Figure:
    """A histogram of the shown class's probability, stacked by whether that class is predicted."""
    cases = listing.histogram(study.shown_class, study.threshold)
    width = 1 / cases.shape[1]

    def bars(heights: Ints, colour: str) -> Trace:
        return {
            "type": "bar",
            "x": (np.arange(len(heights)) + 0.5) * width,
            "y": heights,
            "width": 0.92 * width,
            "marker": {"color": colour},
            "hovertemplate": hover("%{y:,}"),
        }

    return figure(
        list(map(bars, cases, direction_colours(study.data, study.shown_class))),
        axis(_scale(study), range=[0, 1], tickformat=".0%"),
        axis(say("Rows"), tickformat=",d", dtick=1 if cases.sum(axis=0).max() < 8 else None),
        say("Distribution of the probabilities"),
        height=HEIGHT,
        barmode="stack",
        shapes=[rule(x=study.threshold)] if len(study.data.classes) == 2 else [],
    )


def _scale(study: AnyStudy) -> Message:
    return say("Probability of {label}", label=study.data.titles[study.shown_class])


def _name_of(listing: Listing, number: int) -> Phrase:
    cells = (listing.table.cell(each, number) for each in listing.identifiers[:1])
    return next(cells, "") or say("Row {number:,}", number=number)
