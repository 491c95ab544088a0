"""Colours and marker shapes, and the traces, axes and layout that every figure is made of."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from core.arrays import Floats
from logitlab.kit.charts.dates import with_dates
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.labels import in_two_lines, plain
from logitlab.preparing.dataset import REST, Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.splitting import PART_NAMES, Part
from logitlab.text.message import Phrase

# The browser replaces these two with the page's own text and background colours.
INK, PAPER = "#22262f", "#fefefd"
MUTED, GRID, ACCENT = "#8a8f98", "rgba(128,128,128,0.18)", "#8257e6"
CLEAR = "rgba(0,0,0,0)"
# From Okabe and Ito's and Paul Tol's colour-blind-safe palettes. 12 colours and 13 shapes repeat
# together only after 156 classes.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#999933", "#aa4499", "#44aa99", "#cc6677", "#997700", "#6699cc",
)  # fmt: skip
SHAPES = (0, 2, 1, 5, 6, 3, 17, 13, 7, 8, 14, 25, 26)  # Plotly's symbol numbers
OPEN = 100  # added to a symbol's number
# Arial may lack ₁, and a Korean page would then take a tiny one from its Hangul font.
FONTS = "Arial, Helvetica, Segoe UI, DejaVu Sans, sans-serif"


PART_STYLES = {"training": (MUTED, "solid"), "validation": (INK, "dot")}  # the rest are ACCENT


# Plotly wraps entries into columns as wide as the widest, but gives each group its own width.
LEGEND = {
    "orientation": "h",
    "xref": "container",
    "x": 0,
    "yref": "container",
    "y": 0,
    "yanchor": "bottom",
    "traceorder": "grouped",
    "tracegroupgap": 0,
    "indentation": -3,
    "font": {"size": 11},
}


def class_colour(number: int) -> str:
    return MUTED if number == REST else COLOURS[number % len(COLOURS)]


def class_shape(number: int) -> int:
    return 14 if number == REST else SHAPES[number % len(SHAPES)]


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"


def hover(template: Phrase) -> str:
    """A hover template without the trace's name. Users' text in it must already be `plain`."""
    return f"{template}<extra></extra>"


def axis(title: Phrase, **more: Any) -> dict[str, Any]:
    look = {"gridcolor": GRID, "linecolor": GRID, "zeroline": False, "automargin": True}
    return {
        "title": {"text": in_two_lines(title, 300), "standoff": 8},
        "exponentformat": "power",
        "minexponent": 6,
        "hoverformat": ".4~g",  # a format inside a hover template would write a hyphen for minus
        **look,
        **more,
    }


def feature_axis(feature: Feature, title: Phrase = "", **more: Any) -> dict[str, Any]:
    """The axis of a number, with its unit; or of a date, which `figure` labels as dates."""
    dates = {"dates": "with time" if feature.has_time else "days"} if feature.is_date else {}
    return axis(title or feature.title, **dates, **more)


def named_axis(
    title: Phrase, names: Sequence[Phrase], pixels: float = 190, **more: Any
) -> dict[str, Any]:
    """An axis with names at 0, 1, 2…, so that Plotly takes none for a number or a date."""
    ticks = {
        "tickvals": list(range(len(names))),
        "ticktext": [in_two_lines(name, pixels) for name in names],
    }
    return axis(title, **(ticks | {"showgrid": False} | more))


def line(
    x: Any,
    y: Any,
    name: Phrase = "",
    colour: str = INK,
    *,
    dash: str = "solid",
    width: float = 2,
    **more: Any,
) -> Trace:
    look = {"color": colour, "dash": dash, "width": width}
    return _scatter(x, y, name, {"mode": "lines", "line": look} | more)


def guide(x: Any, y: Any, name: Phrase = "") -> Trace:
    """A thin dotted line to compare with, such as a diagonal. Only a named one can be hovered."""
    hidden: Trace = {} if name else {"hoverinfo": "skip"}
    return line(x, y, name, MUTED, dash="dot", width=1, **hidden)


def band(x: Any, low: Any, high: Any, name: Phrase, colour: str) -> Trace:
    """The area between two curves."""
    outline = np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]])
    return line(*outline, name, width=0, fill="toself", fillcolor=colour, hoverinfo="skip")


def dots(
    x: Any,
    y: Any,
    name: Phrase = "",
    colour: str = INK,
    *,
    symbol: Any = "circle",
    size: float = 9,
    **more: Any,
) -> Trace:
    look = {
        "color": colour,
        "symbol": symbol,
        "size": size,
        "line": {"color": colour, "width": 1.2},
    }
    return _scatter(x, y, name, {"mode": "markers", "marker": look} | more)


def class_dots(
    data: Observations, label: int, x: Any, y: Any, name: Phrase = "", **more: Any
) -> Trace:
    """Dots in a class's colour and shape, and by default under its name."""
    number, name = data.class_numbers[label], name or data.titles[label]
    return dots(x, y, name, class_colour(number), symbol=class_shape(number), **more)


def texts_at(x: Any, y: Any, texts: Sequence[str], font: dict[str, Any], **more: Any) -> Trace:
    """Texts at these points. Users' text in them must already be `plain`."""
    written = {"mode": "text", "text": texts, "textfont": font, "hoverinfo": "skip"}
    return _scatter(x, y, "", written | more)


def shaded_cells(
    shades: Any, texts: Sequence[Sequence[str]], hovered: Phrase, size: int = 12, **more: Any
) -> Trace:
    """A grid of cells with texts in them, shaded from 0 to 1."""
    return {
        "type": "heatmap",
        "z": shades,
        "zmin": 0,
        "zmax": 1,
        "text": texts,
        "texttemplate": "%{text}",
        "textfont": {"color": INK, "size": size},
        "colorscale": [[0, faded(ACCENT, 0.05)], [1, faded(ACCENT, 0.6)]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": hover(hovered),
        **more,
    }


def xy(points: Any) -> tuple[Any, Any]:
    """The two rows of a (2, points) array."""
    return points[0], points[1]


def _scatter(x: Any, y: Any, name: Phrase, more: Trace) -> Trace:
    shown = plain(name, 300)
    place = hover(f"{shown}{'<br>' if name else ''}%{{x}}, %{{y}}")
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "name": shown,
        "showlegend": bool(name),
        "hovertemplate": "" if more.get("hoverinfo") == "skip" else place,
        **more,
    }


def rule(
    *, x: float | None = None, y: float | None = None, colour: str = MUTED, dash: str = "dot"
) -> dict[str, Any]:
    """A line across the whole plot."""
    fixed, free, value = ("x", "y", x) if y is None else ("y", "x", y)
    place = {f"{fixed}0": value, f"{fixed}1": value}
    span = {f"{free}0": 0, f"{free}1": 1, f"{free}ref": "paper"}
    return {"type": "line", "line": {"color": colour, "dash": dash, "width": 1.5}, **place, **span}


def figure(
    traces: Sequence[Trace],
    x: Phrase | dict[str, Any],
    y: Phrase | dict[str, Any],
    title: Phrase = "",
    *,
    frames: Sequence[Sequence[Trace]] = (),
    **layout: Any,
) -> Figure:
    """A figure in the app's theme. A frame holds what changes in the first traces, in order."""
    x, traces = with_dates(x if isinstance(x, dict) else axis(x), traces, "x")
    y, traces = with_dates(y if isinstance(y, dict) else axis(y), traces, "y")
    heading = in_two_lines(title, 290)
    top = 34 + 18 * heading.count("<br>") if title else 14
    usual = {
        "template": {},
        "height": 400,
        "margin": {"l": 50, "r": 12, "t": top, "b": 44},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"color": INK, "size": 12, "family": FONTS},
        "title": {
            "text": heading,
            "x": 0.01,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 12},
            "font": {"size": 14},
        },
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
        "showlegend": any(trace.get("showlegend") for trace in traces),
        "hovermode": "closest",
        "xaxis": x,
        "yaxis": y,
    }
    return Figure(list(traces), usual | layout, [{"data": list(frame)} for frame in frames])


def direction_colours(data: Observations, label: int) -> tuple[str, str]:
    """The colours of "away from this class" and "towards it"."""
    other = class_colour(data.class_numbers[1 - label]) if len(data.classes) == 2 else MUTED
    return other, class_colour(data.class_numbers[label])


def part_lines(x: Floats, costs: Mapping[Part, Floats]) -> list[Trace]:
    lines = []
    for part, cost in costs.items():
        colour, dash = PART_STYLES.get(part, (ACCENT, "solid"))
        lines.append(line(x[: len(cost)], cost, PART_NAMES[part], colour, dash=dash, width=2.5))
    return lines


def in_legend_groups(traces: Sequence[Trace]) -> list[Trace]:
    return [
        trace | {"legendgroup": str(place)} if trace.get("showlegend") else trace
        for place, trace in enumerate(traces)
    ]
