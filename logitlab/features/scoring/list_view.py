"""The head of a list of predictions, beside each row's own cells."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats, Ints
from logitlab.features.scoring.listing import Listing, unlabelled_of
from logitlab.kit.blocks import PickTable
from logitlab.kit.charts.bars import rows_figure
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import Trace, axis, figure, hover, rule
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import REST, Dataset, Observations
from logitlab.preparing.splitting import PART_NAMES
from logitlab.reading.column import Column
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import percent
from logitlab.text.table import Cell

MOST_COLUMNS = 60


Headed = tuple[Phrase, list[Cell]]


HEIGHT = 340


def listing_table(
    study: AnyStudy, listing: Listing, rows: Ints, on_pick: Callable[[int], Changes]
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


def leading_rows_figure(
    names: Sequence[Phrase],
    numbers: Sequence[int],
    probabilities: Sequence[float],
    *,
    colours: Sequence[str],
    scale: Message,
    kind: Phrase,
    title: Message,
) -> go.Figure:
    """A click on a bar reports its row's number."""
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(names))),
        "x": list(probabilities),
        "marker": {"color": list(colours)},
        "text": [plain(percent(p)) for p in probabilities],
        "textposition": "outside",
        "textfont": {"size": 11},
        "cliponaxis": False,
        "customdata": list(numbers),
        "hovertemplate": hover(f"{say('Row {number}', number='%{customdata}')}<br>%{{text}}"),
    }
    x = axis(scale, range=[0, 1.22], tickvals=[0, 0.5, 1], ticktext=["0%", "50%", "100%"])
    return rows_figure([bars], names, x, kind, title)


def spread_figure(
    cases: Ints, colours: Sequence[str], scale: Message, threshold: float | None
) -> go.Figure:
    """`cases` has a row of equal bins for each colour, and they are stacked."""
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
        list(map(bars, cases, colours)),
        axis(scale, range=[0, 1], tickformat=".0%"),
        axis(say("Rows"), tickformat=",d", dtick=1 if cases.sum(axis=0).max() < 8 else None),
        say("All of the rows"),
        height=HEIGHT,
        barmode="stack",
        shapes=[] if threshold is None else [rule(x=threshold)],
    )
