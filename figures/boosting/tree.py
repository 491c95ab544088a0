"""The tree diagram. It carries several layouts, and web/scaling.js shows the one that fits."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from data.dataset import Dataset
from figures.boosting.tree_drawing import Look, shapes_of, traces_of
from figures.boosting.tree_layout import Box, Layout, depths_of, top_down
from figures.boosting.tree_outline import outline
from figures.boosting.tree_overview import STRIP, Overview
from figures.labels import plain
from figures.theme import MUTED, class_colour, figure
from text.message import Phrase, say

KEY = 22  # the height of the line that names the classes, in pixels
KEY_WIDTH, PHONE, PROJECTOR = 260, 360, 700
MOST_CLASSES = 6
MOST_LEVELS = 4  # beyond these, a drawing from the top down is soon too tall
HIDDEN = {"visible": False, "fixedrange": True}


def tree_figure(
    boxes: Sequence[Box],
    look: Look,
    overview: Overview | None = None,
    parts: Mapping[int, Sequence[Box]] | None = None,
    opens: Mapping[int, int] | None = None,
) -> go.Figure:
    """With no server to ask, a click on a node shows `parts[opens[node]]`."""
    first, *others = _drawings(boxes, look, overview)
    shared = overview.traces(look) if overview else []
    strip = STRIP if overview else 0
    tree: dict[str, Any] = {
        "first": {name: first[name] for name in ("width", "height", "least")},
        "others": others,
        "strip": strip,
    }
    if parts:
        drawn = {str(top): _drawings(each, look, overview) for top, each in parts.items()}
        tree |= {"parts": drawn, "opens": {str(n): str(top) for n, top in (opens or {}).items()}}
    share = strip / (first["height"] + strip)
    picture = figure(
        [*first["data"], *shared],
        HIDDEN | {"range": [0, first["width"]]},
        HIDDEN | {"range": [first["height"], 0], "domain": [share, 1]},
        width=first["width"],
        height=KEY + first["height"] + strip,
        margin={"l": 0, "r": 0, "t": KEY, "b": 0},
        shapes=first["shapes"],
        annotations=[_key(look)] if boxes[0].mix else [],
        barmode="overlay",
        hoverdistance=14,
        **_strip_axes(overview, share),
    )
    # Added afterwards, since Plotly would copy every drawing several times.
    picture._layout["meta"] = {"label": str(say("Tree diagram")), "tree": tree}
    return picture


def layouts_of(boxes: Sequence[Box]) -> list[tuple[Layout, float]]:
    """The most telling first, each with the smallest scale at which it is worth showing."""
    layouts = [(top_down(boxes), 0.97), (top_down(boxes, brief=True), 0.82)]
    if max(depths_of(boxes).values()) >= MOST_LEVELS:
        layouts.append((outline(boxes, PROJECTOR, most_facts=2), 0.82))
    return [*layouts, (outline(boxes, PHONE), 0)]


def _drawings(boxes: Sequence[Box], look: Look, overview: Overview | None) -> list[dict[str, Any]]:
    window = [overview.window([box.node for box in boxes])] if overview else []
    return [
        {
            "data": traces_of(layout, look),
            "shapes": shapes_of(layout, look) + window,
            "width": round(layout.width),
            "height": round(layout.height),
            "least": least,
        }
        for layout, least in layouts_of(boxes)
    ]


def _strip_axes(overview: Overview | None, share: float) -> dict[str, Any]:
    if not overview:
        return {}
    down = {"range": [overview.depth + 0.7, -1.4], "domain": [0, share], "anchor": "x2"}
    return {"xaxis2": HIDDEN | {"range": [-0.015, 1.015], "anchor": "y2"}, "yaxis2": HIDDEN | down}


def mixed_classes(data: Dataset, label: int) -> list[tuple[Phrase, str]]:
    """Too many to tell apart in a small bar become the tree's own class, and the rest."""
    names = data.titles if len(data.classes) <= 3 else data.classes  # the key is one line
    named: list[tuple[Phrase, str]] = list(
        zip(names, map(class_colour, data.class_numbers), strict=True)
    )
    return named if len(named) <= MOST_CLASSES else [named[label], (say("other classes"), MUTED)]


def _key(look: Look) -> dict[str, Any]:
    entries = (
        f'<span style="color:{colour}">■</span> {plain(name, KEY_WIDTH / len(look.classes))}'
        for name, colour in look.classes
    )
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1}
    anchors = {"xanchor": "left", "yanchor": "bottom"}
    return {"text": "  ".join(entries), "showarrow": False, **place, **anchors}
