"""Ghosts: a pinned model's traces, drawn faintly in the current model's figure."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from logitlab.kit.charts.figure import Figure, Ghost, Trace
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import CLEAR, INK
from logitlab.text.message import Phrase, say

OPACITY = 0.3
LINE_WIDTH = 5  # wider than any model's own line, so that it shows where the two coincide


def with_ghost(
    picture: Figure,
    traces: Sequence[Trace],
    *,
    rows: Sequence[Phrase] = (),
    scale: Hashable = None,
    depends_on_rows: bool = False,
) -> Figure:
    """Returns the figure, marked with the traces that stay if its model is pinned.

    `scale` is whatever a position's meaning depends on, apart from the axes' titles.
    """
    layout = picture.layout
    titles = (each["title"]["text"] for each in (layout["xaxis"], layout["yaxis"]))
    picture.ghost = Ghost(
        traces=traces,
        axes=(*titles, scale),
        rows=list(map(str, rows)),
        layout=layout,
        depends_on_rows=depends_on_rows,
    )
    return picture


def add_ghosts(figures: Iterable[Figure], ghosts: Iterable[Ghost]) -> None:
    """Draws each ghost in the first figure that has its axes and no ghost yet."""
    waiting: dict[Hashable, list[Ghost]] = defaultdict(list)
    for ghost in ghosts:
        waiting[ghost.axes].append(ghost)
    for picture in figures:
        if (own := picture.ghost) and waiting[own.axes]:
            _add_ghost(picture, own, waiting[own.axes].pop(0))


def _add_ghost(picture: Figure, own: Ghost, ghost: Ghost) -> None:
    traces = [_on_rows(each, ghost, own) if own.rows else each for each in ghost.traces]
    traces = [each for each in traces if _adds_something(each, own.traces)]
    layout = picture.layout
    if own.rows:  # also without a trace, since the figure beside it may share this scale
        layout["xaxis"] = _widened(layout["xaxis"], ghost.layout["xaxis"])
    if not traces:
        return
    if not layout["showlegend"]:  # it is turned on for the ghost alone
        picture.data = [trace | {"showlegend": False} for trace in picture.data]
    layout["showlegend"] = True
    if own.rows:
        layout |= {"barmode": "overlay", "height": layout["height"] + 20}
    picture.data += [_faint(each, is_named=not place) for place, each in enumerate(traces)]


def _on_rows(trace: Trace, ghost: Ghost, own: Ghost) -> Trace:
    """The trace with each mark in the row of its name. Marks that have no such row are left out."""
    places = {name: place for place, name in enumerate(own.rows)}
    y = np.array([places.get(ghost.rows[row], -1) for row in trace["y"]], dtype=int)
    moved = trace | {"x": np.asarray(trace["x"])[y >= 0], "y": y[y >= 0]}
    if "base" in trace:  # a waterfall's two steps start at one place, so that their ends compare
        moved["base"] = np.asarray(own.traces[0]["base"])[moved["y"]]
    return moved


def _adds_something(trace: Trace, current: Iterable[Trace]) -> bool:
    """Whether the trace has a point, and is not one of the current model's over again."""

    def points(each: Trace) -> Any:
        return np.array([each["x"], each["y"]], dtype=float)

    is_repeated = any(np.array_equal(points(trace), points(c), equal_nan=True) for c in current)
    return not is_repeated and bool(np.isfinite(points(trace)).all(axis=0).any())


def _widened(axis: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """The axis over both ranges, with the ticks of the wider."""
    ends = [*axis["range"], *other["range"]]
    wider = max(axis, other, key=lambda each: np.ptp(each["range"]))
    return axis | wider | {"range": [min(ends), max(ends)]}


def _faint(trace: Trace, *, is_named: bool) -> Trace:
    """The trace as a ghost: bars as outlines, and lines and dots wide and pale."""
    kept = {
        name: trace[name] for name in ("type", "x", "y", "base", "orientation") if name in trace
    }
    if trace["type"] == "bar":
        look = {"marker": {"color": CLEAR, "line": {"color": INK, "width": 1.5}}, "opacity": 0.55}
    elif trace["mode"] == "markers":
        marker = trace["marker"]
        look = {
            "mode": "markers",
            "marker": marker | {"line": marker["line"] | {"width": LINE_WIDTH}},
        }
    else:
        line = trace.get("line") or {"color": trace["marker"]["color"]}
        look = {"mode": "lines", "line": line | {"width": LINE_WIDTH}}
    legend = {"name": plain(say("pinned")), "legendgroup": "pinned", "showlegend": is_named}
    return {**kept, "opacity": OPACITY, "hoverinfo": "skip", **look, **legend}
