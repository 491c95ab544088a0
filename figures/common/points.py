"""The rows on a decision surface."""

import numpy as np

from analysis.common.surface import Plane
from core.arrays import Bools, Floats, Ints
from core.cases import Counts, counts_at
from figures.labels import plain
from figures.theme import INK, MUTED, OPEN, Trace, class_colour, class_shape, dots, hover
from text.message import Phrase, say

POINT_SIZES = ((30, 11), (250, 7), (np.inf, 6))  # for up to so many points, in pixels
SMALLEST, LARGEST_COUNTED = 4, 28


def _places(plane: Plane) -> tuple[Floats, Floats]:
    if len(plane.axes) == 2:
        return plane.points[0], plane.points[1]
    last = len(plane.classes) - 1
    return plane.points[0], plane.y.astype(float) if last == 1 else -0.03 - 0.08 * plane.y / last


def point_traces(plane: Plane, wrong: Bools | None = None) -> list[Trace]:
    x, y = _places(plane)
    size = next(size for most, size in POINT_SIZES if len(x) <= most)
    sizes = None if plane.counts is None else counted_sizes(plane.counts, size)
    order = np.argsort(plane.is_test, kind="stable")  # the legend shows a trace's first point
    traces = []
    for k, (name, number) in enumerate(zip(plane.classes, plane.class_numbers, strict=True)):
        own = order[plane.y[order] == k]
        if not len(own):
            traces.append(_legend_entry(name, class_colour(number), class_shape(number)))
            continue
        symbols = class_shape(number) + OPEN * plane.is_test[own]
        traces.append(
            dots(
                x[own],
                y[own],
                name,
                class_colour(number),
                symbol=symbols.tolist(),
                size=size if sizes is None else sizes[own],
                legendrank=k,
                customdata=plane.row_numbers[own],
                **_hovering(name, counts_at(plane.counts, own)),
            )
        )
    if plane.is_test.any():
        traces.append(_legend_entry(say("test row"), MUTED, "circle-open"))
    if wrong is not None:
        traces.append(
            _rings(x[wrong], y[wrong], size if sizes is None else np.append(size, sizes[wrong]))
        )
    return traces


def counted_sizes(counts: Ints, usual: float) -> Floats:
    """Areas go by count, down to the smallest that can be seen."""
    if not len(counts):
        return np.empty(0)
    sizes = 1.3 * usual * np.sqrt(counts / counts.mean())
    return np.asarray(np.maximum(sizes * min(1, LARGEST_COUNTED / sizes.max()), SMALLEST).round(1))


def _hovering(name: Phrase, counts: Counts) -> Trace:
    values = {"number": "%{customdata}", "label": plain(name)}
    if counts is None:
        return {"hovertemplate": hover(say("Row {number}: {label}", **values))}
    row = say("Row {number}: {label} × {count}", count="%{hovertext}", **values)
    return {"hovertemplate": hover(row), "hovertext": [f"{count:,}" for count in counts.tolist()]}


def _rings(x: Floats, y: Floats, size: float | Floats) -> Trace:
    """Around points, whose own shapes stay clear. There even if empty, so the legend stays put."""
    look = {
        "symbol": "circle-open",
        "size": size + 8,
        "color": INK,
        "opacity": 0.6,
        "line": {"width": 1},
    }
    x, y = np.append(np.nan, x), np.append(np.nan, y)
    return dots(x, y, say("misclassified"), marker=look, hoverinfo="skip")


def _legend_entry(name: Phrase, colour: str, symbol: str | int) -> Trace:
    return dots([None], [None], name, colour, symbol=symbol, hoverinfo="skip")
