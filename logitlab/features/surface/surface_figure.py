"""The chart of a decision surface: axes, points, tiles, shading and boundary, or curves in 1-D."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.weighted_statistics import Counts, counts_at
from logitlab.features.surface.outlines import boundary_lines
from logitlab.features.surface.tiles import Tile
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.labels import plain, text_width
from logitlab.kit.charts.theme import (
    ACCENT,
    CLEAR,
    INK,
    LEGEND,
    MUTED,
    OPEN,
    axis,
    class_colour,
    class_shape,
    dots,
    faded,
    feature_axis,
    figure,
    hover,
    in_legend_groups,
    line,
    named_axis,
    rule,
    texts_at,
    xy,
)
from logitlab.kit.plane import Axis, Plane
from logitlab.text import counts
from logitlab.text.message import Message, Phrase, say, verbatim

TILE_TEXT_Y = 1.2  # with one feature, above the curves


POINT_SIZES = ((30, 11), (250, 7), (np.inf, 6))  # for up to so many points, in pixels
SMALLEST_POINT, LARGEST_POINT = 4, 28


TILE_TEXT_OFFSET = 0.3  # how far a tile's text is above its centre, as a share of its height
TILE_TEXT_HEIGHT = 0.4  # the share of that height which the text may fill
LINE_HEIGHT = 1.25
MOST_HOVERED = 6


DEEPEST_SHADE = 0.5


CURVE_POINTS = 300


def surface_figure(
    plane: Plane,
    probabilities: Floats,
    threshold: float = 0.5,
    title: Phrase = "",
    *,
    wrong: Bools | None = None,
    extras: Sequence[Trace] = (),
    frames: Sequence[Floats] = (),
    height: int = 440,
    key: bool = True,
) -> Figure:
    """The chart of these probabilities on the plane. `key` adds the legend and the colour bar."""
    model = _model_traces(plane, probabilities, threshold)
    if key and len(plane.axes) == 2 and len(plane.classes) == 2:
        model[0] |= _colour_bar(plane)
    traces = [*model, *extras, *point_traces(plane, wrong)]
    changing: list[list[Trace]] = [
        [
            {name: trace[name] for name in ("type", "x", "y", "z") if name in trace}
            for trace in _model_traces(plane, p, threshold)
        ]
        for p in frames
    ]
    shapes = []
    if len(plane.axes) == 1 and len(plane.classes) == 2:
        crossings = [] if len(frames) else _crossings(plane, probabilities[:, 1], threshold)
        shapes = [rule(y=threshold), *(rule(x=x, colour=INK, dash="solid") for x in crossings)]
    legend: dict[str, Any] = {"legend": LEGEND} if key else {"showlegend": False}
    picture = figure(
        in_legend_groups(traces),
        *plane_axes(plane),
        title,
        frames=changing,
        height=height,
        shapes=shapes,
        hoverdistance=8,
        **legend,
    )
    # An animation's frames are stages on the way to a model, so none of them is the pinned one.
    lines = [] if len(frames) else [trace for trace in model if trace["type"] == "scatter"]
    return with_ghost(picture, lines, scale=tuple(along.labels for along in plane.axes))


def plane_axes(plane: Plane) -> tuple[dict[str, Any], dict[str, Any]]:
    if len(plane.axes) == 2:
        return _axis(plane.axes[0]), _axis(plane.axes[1])
    top = TILE_TEXT_Y + 0.16 if plane.is_tiled else 1.08
    return _axis(plane.axes[0]), axis(
        probability_title(plane), range=[-0.14, top], tickvals=[0, 0.25, 0.5, 0.75, 1]
    )


def probability_title(plane: Plane) -> Message:
    if len(plane.classes) == 2:
        return say("Probability of {label}", label=plane.classes[1])
    return say("Probability")


def _axis(along: Axis) -> dict[str, Any]:
    if along.labels:
        return named_axis(along.name, along.labels, 110, range=along.limits)
    ticks: dict[str, Any] = {"tickvals": along.ticks} if along.ticks else {}
    return feature_axis(along.column, range=along.limits, showgrid=False, **ticks)


def _point_positions(plane: Plane) -> tuple[Floats, Floats]:
    if len(plane.axes) == 2:
        return xy(plane.points)
    last = len(plane.classes) - 1
    return plane.points[0], plane.y.astype(float) if last == 1 else -0.03 - 0.08 * plane.y / last


def point_traces(plane: Plane, wrong: Bools | None = None) -> list[Trace]:
    x, y = _point_positions(plane)
    size = next(size for most, size in POINT_SIZES if len(x) <= most)
    sizes = None if plane.counts is None else sizes_by_count(plane.counts, size)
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
                **_point_hover(name, counts_at(plane.counts, own)),
            )
        )
    if plane.is_test.any():
        traces.append(_legend_entry(say("test row"), MUTED, "circle-open"))
    if wrong is not None:
        ringed = size if sizes is None else np.append(size, sizes[wrong])
        traces.append(_misclassified_rings(x[wrong], y[wrong], ringed))
    return traces


def sizes_by_count(counts: Ints, usual: float) -> Floats:
    """Point sizes whose areas go by count, down to the smallest that can be seen."""
    if not len(counts):
        return np.empty(0)
    sizes = 1.3 * usual * np.sqrt(counts / counts.mean())
    return np.asarray(
        np.maximum(sizes * min(1, LARGEST_POINT / sizes.max()), SMALLEST_POINT).round(1)
    )


def _point_hover(name: Phrase, counts: Counts) -> Trace:
    values = {"number": "%{customdata}", "label": plain(name)}
    if counts is None:
        return {"hovertemplate": hover(say("Row {number}: {label}", **values))}
    row = say("Row {number}: {label} × {count}", count="%{hovertext}", **values)
    return {"hovertemplate": hover(row), "hovertext": [f"{count:,}" for count in counts.tolist()]}


def _misclassified_rings(x: Floats, y: Floats, size: float | Floats) -> Trace:
    """Rings around points. The trace is there even if empty, so that the legend stays put."""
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


def tile_traces(plane: Plane, tiles: Sequence[Tile]) -> list[Trace]:
    """The tiles' text in ever more compact forms; scaling.js shows the first that fits."""
    if not tiles:
        return []
    x, y = _tile_places(plane, tiles)
    wide, tall, short = zip(*(_tile_texts(plane, tile) for tile in tiles), strict=True)
    sized = ((wide, 13), (wide, 11), (tall, 11), (short, 11), (short, 9))
    printed = [
        texts_at(
            x,
            y,
            ["<br>".join(map(plain, lines)) for lines in labels],
            {"size": size, "color": INK},
            meta={"needs": _room_needed(plane, labels, size)},
        )
        for labels, size in sized
    ]
    details = [_tile_hover(plane, tile) for tile in tiles]
    return [
        *printed,
        dots(x, y, colour=CLEAR, size=24, text=details, hovertemplate=hover("%{text}")),
    ]


def _tile_places(plane: Plane, tiles: Sequence[Tile]) -> tuple[list[float], list[float]]:
    across = [tile.place[0] for tile in tiles]
    if len(plane.axes) == 1:
        return across, [TILE_TEXT_Y] * len(tiles)
    return across, [tile.place[1] + TILE_TEXT_OFFSET * plane.axes[1].tile_size for tile in tiles]


def _rate(share: float) -> str:
    """The share as a whole percentage, with 0% and 100% kept for none and all."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _tile_texts(plane: Plane, tile: Tile) -> list[list[Phrase]]:
    """The lines of a tile's text in three forms: wide, tall and short."""
    observed, model = _rate(tile.observed[tile.label]), _rate(tile.modelled[tile.label])
    rows = counts.rows(tile.rows)
    both = say("observed {observed}, model {model}", observed=observed, model=model)
    two_lines = [say("observed {rate}", rate=observed), say("model {rate}", rate=model)]
    brief = verbatim("{observed} / {model}", observed=observed, model=model)
    if len(plane.classes) == 2:
        return [[both, rows], [*two_lines, rows], [brief, rows]]
    name = plane.classes[tile.label]
    return [[name, both, rows], [name, *two_lines, rows], [name, brief, rows]]


def _room_needed(plane: Plane, labels: Sequence[Sequence[Phrase]], size: int) -> list[int]:
    """The plot's width and height that the labels need, in pixels, rounded up to seldom change."""
    longest = max((str(line) for lines in labels for line in lines), key=len)
    width, height = text_width(longest, size), LINE_HEIGHT * size * len(labels[0])
    across, *up = (float(np.ptp(axis.limits)) / axis.tile_size for axis in plane.axes)
    bands = up[0] / TILE_TEXT_HEIGHT if up else 5
    return [int(10 * np.ceil(width / 10) * across), int(height * bands)]


def _tile_hover(plane: Plane, tile: Tile) -> str:
    commonest = np.argsort(-tile.observed, kind="stable")[:MOST_HOVERED]
    lines = [
        say(
            "{label}: observed {observed:.1%}, model {model:.1%}",
            label=plane.classes[k],
            observed=tile.observed[k],
            model=tile.modelled[k],
        )
        for k in ([1] if len(plane.classes) == 2 else commonest)
    ]
    return "<br>".join(plain(line, 420) for line in [counts.rows(tile.rows), *lines])


def _heatmap(plane: Plane, cells: Floats, **more: Any) -> Trace:
    grid: Trace = {}
    for name, along in zip("xy", plane.axes, strict=False):
        if along.edges is None:
            first, second = along.positions[:2]
            grid |= {f"{name}0": first, f"d{name}": second - first}
        else:
            grid[name] = along.edges
    smooth = "fast" if all(along.edges is None for along in plane.axes) else False
    look = {"zmin": 0, "zsmooth": smooth, "showscale": False}
    return {"type": "heatmap", "z": cells.astype(np.uint8), **look, **grid, **more}


def shading(plane: Plane, probabilities: Floats) -> Trace:
    colours = [class_colour(number) for number in plane.class_numbers]
    if len(colours) == 2:
        low, high = colours
        scale = [
            [0, faded(low, DEEPEST_SHADE)],
            [0.5, faded(low, 0)],
            [0.5, faded(high, 0)],
            [1, faded(high, DEEPEST_SHADE)],
        ]
        chance = hover(f"{plain(probability_title(plane))}: %{{z}}%")
        percentages = np.round(100 * probabilities[..., 1])
        return _heatmap(plane, percentages, zmax=100, colorscale=scale, hovertemplate=chance)
    # One byte holds both the winning class and its confidence.
    levels = min(40, 255 // len(colours))
    even = 1 / len(colours)
    confidence = np.round((probabilities.max(axis=-1) - even) / (1 - even) * (levels - 1))
    top = levels * len(colours) - 1
    scale = [
        [(levels * k + level) / top, faded(colour, opacity)]
        for k, colour in enumerate(colours)
        for level, opacity in ((0, 0.05), (levels - 1, DEEPEST_SHADE))
    ]
    shades = levels * probabilities.argmax(axis=-1) + confidence
    return _heatmap(plane, shades, zmax=top, colorscale=scale, hoverinfo="none")


def _colour_bar(plane: Plane) -> Trace:
    """The colour bar for two classes. Its title replaces the middle tick, to save a line."""
    bar = {
        "thickness": 7,
        "outlinewidth": 0,
        "x": 1,
        "xpad": 4,
        "ypad": 14,
        "tickvals": [0, 50, 100],
        "ticktext": ["0%", plain(probability_title(plane), 250), "100%"],
        "tickangle": -90,
        "tickfont": {"size": 11},
        "ticklabeloverflow": "allow",
    }
    return {"showscale": True, "colorbar": bar}


def _crossings(plane: Plane, heights: Floats, threshold: float) -> list[float]:
    """Where one feature's curve crosses the threshold. Steps and levels need no such mark."""
    (along,) = plane.axes
    if along.edges is not None or along.levels:
        return []
    x, above = along.positions, heights - threshold
    before = np.flatnonzero(np.diff(above >= 0))
    crossings = x[before] - above[before] * np.diff(x)[before] / np.diff(above)[before]
    return list(map(float, _rounded_positions(crossings, along)))


def _rounded_positions(values: Floats, along: Axis) -> Floats:
    """Positions without a fit's last digits, which vary, so that one link draws one picture."""
    return values.round(7 - int(np.log10(np.ptp(along.positions) or 1)))


def _model_traces(plane: Plane, probabilities: Floats, threshold: float) -> list[Trace]:
    if len(plane.axes) == 2:
        return [shading(plane, probabilities), boundary(plane, probabilities, threshold)]
    shown = [1] if len(plane.classes) == 2 else range(len(plane.classes))
    return [
        curve(plane, probabilities[:, k], colour=class_colour(plane.class_numbers[k]), width=2.5)
        for k in shown
    ]


def curve(plane: Plane, heights: Floats, name: Phrase = "", **look: Any) -> Trace:
    """A curve of these heights along a plane of one feature."""
    (along,) = plane.axes
    if along.edges is None:
        return line(along.positions, heights, name, **look)
    # Only points can be hovered or clicked, so each step has several, all within its own cell.
    each = max(2, CURVE_POINTS // len(heights))
    starts, ends = np.nextafter(along.edges[:-1], np.inf), np.nextafter(along.edges[1:], -np.inf)
    x = np.linspace(starts, ends, each, axis=1).ravel()
    return line(x, np.repeat(heights, each), name, **look)


def boundary(
    plane: Plane, probabilities: Floats, threshold: float, name: Phrase = "", **look: Any
) -> Trace:
    pieces = _joined(boundary_lines(plane, probabilities, threshold))
    x, y = (
        _rounded_positions(values, along) for values, along in zip(pieces, plane.axes, strict=True)
    )
    return line(x, y, name, hoverinfo="skip", width=1.8, **look)


def region(rings: Sequence[Floats], name: Phrase, colour: str = ACCENT) -> Trace:
    """The area inside the rings. It is not simplified, or shared edges would not cancel."""
    look: Trace = {"fill": "toself", "fillcolor": faded(colour, 0.55), "hoverinfo": "skip"}
    return line(*_joined(rings), name, line={"width": 0, "simplify": False}, **look)


def _joined(pieces: Sequence[Any]) -> tuple[Floats, Floats]:
    """The lines as one, with gaps between. A first gap keeps an empty line in the legend."""
    gap = np.full((1, 2), np.nan)
    return xy(np.concatenate([gap, *(part for piece in pieces for part in (piece, gap))]).T)


def chosen_point(plane: Plane, values: Floats) -> Trace:
    x, y = [*plane.place(values), 0.5][:2]
    ring = {"symbol": "circle-cross-open", "size": 19, "color": INK, "line": {"width": 2}}
    return dots([x], [y], say("chosen point"), marker=ring, hoverinfo="skip")
