"""A node's charts: its residuals, the gain of each candidate split, and its region."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from core.arrays import Floats
from logitlab.features.boosting.tree.growth import Residuals
from logitlab.features.boosting.tree.named_tree import AxisIntervals, Region
from logitlab.features.boosting.tree.rules_view import level_tick
from logitlab.features.boosting.tree.split_report import GainCurve
from logitlab.features.evaluation.scores import thinned
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.labels import in_two_lines
from logitlab.kit.charts.theme import (
    ACCENT,
    INK,
    MUTED,
    PAPER,
    axis,
    class_colour,
    class_dots,
    dots,
    faded,
    feature_axis,
    figure,
    hover,
    line,
    named_axis,
)
from logitlab.kit.plane import Plane
from logitlab.preparing.dataset import Observations
from logitlab.text.message import say, say_as
from logitlab.text.table import Cell

FEW_ROWS = 12
THRESHOLD = say_as("of a split", "Threshold")
COVER_RESULTS = {True: say("allowed"), False: say("too little cover")}
HEIGHT, NAMES_HEIGHT = 260, 60
WHOLE_HEIGHT = AxisIntervals(np.array([-1.0, 2.0]), np.array([True]))  # of a probability axis
Span = tuple[float, float]


def residuals_figure(
    data: Observations,
    label: int,
    rows: Residuals,
    *,
    bars: bool = True,
    earlier_p: Floats | None = None,
) -> Figure:
    few = len(rows.x) <= FEW_ROWS
    traces = [*_target_traces(data, rows, bars=bars, few=few)]
    before, now = (say("p before"), earlier_p, MUTED), (say("prediction p"), rows.p, INK)
    for name, p, colour in (before, now):
        if p is not None:
            stroke = {"color": colour, "width": 2.5}
            tick = {"symbol": "line-ew", "size": 22 if few else 6, "line": stroke}
            traces.append(dots(rows.x, p, name, marker=tick, hovertemplate=hover("p = %{y:.4f}")))
    ticks, feature = thinned(len(rows.x), FEW_ROWS if few else 7), rows.feature
    x = axis(
        feature.name if few else say("Rows in order of {feature}", feature=feature.name),
        tickvals=rows.x[ticks].tolist(),
        ticktext=[in_two_lines(feature.describe(value), 110) for value in rows.values[ticks]],
        showgrid=False,
    )
    y = axis(say("Probability of {label}", label=data.titles[label]), range=[-0.08, 1.08])
    if not bars:
        title = say("Labels y and predictions p")
    elif rows.weight is None:
        title = say("Residuals: from p to y")
    else:
        title = say("Residuals, before weighting")
    which = tuple(each.tobytes() for each in (rows.x, rows.values, rows.y))
    picture = figure(traces, x, y, title, height=330)
    return with_ghost(picture, traces[-1:], scale=which, depends_on_rows=True)


def _target_traces(
    data: Observations, rows: Residuals, *, bars: bool, few: bool
) -> Iterator[Trace]:
    ends = np.column_stack([rows.p, rows.target, np.full(len(rows.x), np.nan)])
    for k in np.unique(rows.y):
        own, number = rows.y == k, data.class_numbers[k]
        if bars:
            yield line(
                np.repeat(rows.x[own], 3),
                ends[own].ravel(),
                colour=faded(class_colour(number), 0.5),
                width=7 if few else 3,
                hoverinfo="skip",
            )
        yield class_dots(data, k, rows.x[own], rows.target[own], size=12 if few else 6) | {
            "customdata": rows.row_numbers[own],
            "hovertemplate": hover(say("Row {number}", number="%{customdata}")),
        }


def gain_figures(curves: Sequence[GainCurve]) -> list[Figure]:
    """A chart of gains for each feature that has several candidates, all on one scale."""
    curves = [curve for curve in curves if len(curve.x) > 1 or curve.blank_gain is not None]
    blanks = [curve.blank_gain for curve in curves if curve.blank_gain is not None]
    gains = np.concatenate([[0.0], blanks, *(curve.gain for curve in curves)])
    room = 0.1 * float(np.ptp(gains)) or 1.0
    y = axis(say("Gain"), range=[gains.min() - room, gains.max() + room])

    def chart(curve: GainCurve) -> Figure:
        splits: Iterable[Cell]
        if isinstance(curve.x, list):
            splits = names = list(map(level_tick, curve.x))
            across = named_axis(say("Split"), names, 130, range=[-0.6, len(names) - 0.4])
            traces = _gains(curve, np.arange(float(len(names))), "markers")
        else:
            splits, across = curve.x, feature_axis(curve.feature, THRESHOLD)
            traces = _gains(curve, curve.x, "lines+markers")
        return with_table(
            figure(list(traces), across, y, curve.feature.title, height=330),
            [curve.feature.name, say("Gain"), say("Result")],
            lambda: zip(splits, curve.gain, map(COVER_RESULTS.get, curve.allowed), strict=True),
        )

    return list(map(chart, curves))


def _gains(curve: GainCurve, x: Floats, mode: str) -> Iterator[Trace]:
    allowed, gain, size = curve.allowed, curve.gain, 9 if len(x) <= 20 else 3
    yield dots(x[allowed], gain[allowed], COVER_RESULTS[True], ACCENT, size=size, mode=mode)
    if not allowed.all():
        yield dots(
            x[~allowed], gain[~allowed], COVER_RESULTS[False], MUTED, symbol="x-thin", size=7
        )
    if curve.blank_gain is not None:
        ends, level = [x.min(), x.max()], [curve.blank_gain] * 2
        yield line(ends, level, say("is missing"), INK, dash="dot", mode="lines+markers")
    if curve.winner is not None:
        name = say("best") if curve.is_best else say("the model's split")
        yield dots(x[[curve.winner]], gain[[curve.winner]], name, symbol="star", size=13)


def region_traces(plane: Plane, region: Region) -> list[Trace]:
    """Traces that dim all but the region. If rules use other features, its rows are ringed."""
    across, up = (*region.intervals, WHOLE_HEIGHT)[:2]
    inside = [(x, y) for x in _spans(across, holds=True) for y in _spans(up, holds=True)]
    outside = [(x, (up.edges[0], up.edges[-1])) for x in _spans(across, holds=False)]
    outside += [(x, y) for x in _spans(across, holds=True) for y in _spans(up, holds=False)]
    tint = faded(ACCENT, 0.12 if region.on_axes else 0)
    traces = [
        _rectangles(outside, width=0, fill="toself", fillcolor=PAPER, opacity=0.8),
        _rectangles(inside, width=2.5, fill="toself", fillcolor=tint),
    ]
    if region.elsewhere:
        x, y = plane.points[:, region.reached]
        traces.append(dots(x, y, colour=ACCENT, symbol="circle-open", size=13, hoverinfo="skip"))
    return traces


def _spans(intervals: AxisIntervals, *, holds: bool) -> list[Span]:
    wanted = np.concatenate([[False], intervals.holds == holds, [False]])
    turns = intervals.edges[np.flatnonzero(np.diff(wanted))].tolist()
    return list(zip(turns[::2], turns[1::2], strict=True))


def _rectangles(spans: list[tuple[Span, Span]], width: float, **look: str | float) -> Trace:
    x = [each for (left, right), _ in spans for each in (left, right, right, left, left, None)]
    y = [each for _, (low, high) in spans for each in (low, low, high, high, low, None)]
    return line(x, y, colour=ACCENT, width=width, hoverinfo="skip") | look


def as_thumbnail(surface: Figure, plane: Plane) -> Figure:
    """The surface for a narrow column: small points, and no legend, since the tree has one."""
    layout, across, up = surface.layout, surface.layout["xaxis"], surface.layout["yaxis"]
    layout |= {"height": HEIGHT, "showlegend": False, "margin": {"l": 36, "r": 4, "t": 22, "b": 34}}
    if len(plane.axes[0].labels) > 3:  # at a slant, Plotly would leave out every second name
        layout["xaxis"] = across | {"tickangle": -90, "tickfont": {"size": 10}}
        layout["height"] += NAMES_HEIGHT
    if len(plane.axes) == 2:
        title = up["title"] | {"text": in_two_lines(plane.axes[1].column.title, 150)}
        layout["yaxis"] = up | {"title": title}
    surface.data = list(map(_smaller, surface.data))
    return surface


def _smaller(trace: Trace) -> Trace:
    """The trace without its colour bar, or with smaller points."""
    if isinstance(size := trace.get("marker", {}).get("size"), int | float):
        return trace | {"marker": trace["marker"] | {"size": 0.6 * size}}
    return trace | {"showscale": False} if trace.get("showscale") else trace
