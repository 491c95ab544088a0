"""One layout of a tree, as Plotly's traces and shapes."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from figures.boosting.tree_layout import FONT, LINE, Area, Box, Label, Layout, Placed
from figures.boosting.tree_outline import INDENT
from figures.labels import plain
from figures.theme import ACCENT, CLEAR, INK, MUTED, Trace, faded, hover
from text.message import Phrase, say, strung

METERS = {"gain": faded(ACCENT, 0.3), "cover": faded(MUTED, 0.35)}
Shape = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Look:
    classes: Sequence[tuple[Phrase, str]]  # the name and colour of each part of a mix
    falling: str  # the colour of a leaf whose output is negative
    rising: str
    strongest: float  # the output that gets the deepest tint
    chosen: int | None = None
    lit: Collection[int] = ()

    def colour_of(self, lean: float) -> str:
        if not lean:
            return MUTED
        return self.rising if lean > 0 else self.falling

    def marks(self, node: int) -> bool:
        return node == self.chosen or node in self.lit


def traces_of(layout: Layout, look: Look) -> list[Trace]:
    return [_frames(layout.nodes, look), _bars(layout.nodes, look), _texts(layout)]


def shapes_of(layout: Layout, look: Look) -> list[Shape]:
    placed = {each.box.node: each for each in layout.nodes}
    edges = [
        _edge(parent, placed[child], lit=child in look.lit, indented=layout.indented)
        for parent in layout.nodes
        for child in parent.box.children
    ]
    return edges + [_dotted(each.frame) for each in layout.nodes if each.box.ghost]


def _rectangles(areas: Sequence[Area], **more: Any) -> Trace:
    """As bars, which are quicker to draw than shapes and answer a click anywhere inside."""
    return {
        "type": "bar",
        "x": [round(each.x, 1) for each in areas],
        "width": [round(each.width, 1) for each in areas],
        "base": [round(each.top, 1) for each in areas],
        "y": [round(each.height, 1) for each in areas],
        **more,
    }


def _frames(nodes: Sequence[Placed], look: Look) -> Trace:
    boxes = [each.box for each in nodes]

    def tint(box: Box) -> str:
        depth = 0.07 + 0.2 * abs(box.lean) / look.strongest
        return CLEAR if box.ghost else faded(look.colour_of(box.lean), round(depth, 2))

    def border(box: Box) -> str:
        if look.marks(box.node):
            return ACCENT
        return CLEAR if box.ghost else faded(look.colour_of(box.lean), 0.7)

    line = {
        "color": list(map(border, boxes)),
        "width": [2.5 if look.marks(box.node) else 1 for box in boxes],
    }
    return _rectangles(
        [each.frame for each in nodes],
        marker={"color": list(map(tint, boxes)), "line": line},
        customdata=[box.node for box in boxes],
        hovertext=list(map(_everything, boxes)),
        hovertemplate=hover("%{hovertext}"),
        hoverlabel={"bgcolor": "#30343d", "bordercolor": MUTED, "font": {"color": "white"}},
    )


def _everything(box: Box) -> str:
    title = say("Node {node}: {title}", node=box.node, title=plain(box.title, 500))
    return str(strung("<br>", [title, *(fact.text for fact in box.facts)]))


def _bars(nodes: Sequence[Placed], look: Look) -> Trace:
    bars = [bar for each in nodes for bar in (*_mix(each, look), *_meters(each))]
    marker = {"color": [colour for _, colour in bars], "line": {"width": 0}}
    return _rectangles([area for area, _ in bars], marker=marker, hoverinfo="skip")


def _mix(each: Placed, look: Look) -> Iterator[tuple[Area, str]]:
    whole, left = each.mix, each.mix.left
    for share, (_, colour) in zip(each.box.mix, look.classes, strict=False):
        if share:
            part = Area(left, whole.top, share * whole.width, whole.height)
            yield part, faded(colour, 0.35) if each.box.ghost else colour
            left = part.right


def _meters(each: Placed) -> Iterator[tuple[Area, str]]:
    for label in each.labels:
        if (fact := label.fact) and fact.meter and fact.share > 0:
            area = label.area
            filled = Area(area.left, area.top + 1, fact.share * area.width, area.height - 2)
            yield filled, METERS[fact.meter]


def _texts(layout: Layout) -> Trace:
    labels = [(label, each.box) for each in layout.nodes for label in each.labels]

    def anchor(label: Label) -> float:
        return round(label.area.left if layout.indented else label.area.x, 1)

    def text(label: Label) -> str:
        safe = plain(label.text, math.inf)
        return f"<b>{safe}</b>" if label.bold else safe

    return {
        "type": "scatter",
        "mode": "text",
        "x": [anchor(label) for label, _ in labels],
        "y": [round(label.area.y, 1) for label, _ in labels],
        "text": [text(label) for label, _ in labels],
        "textposition": "middle right" if layout.indented else "middle center",
        "textfont": {"size": FONT, "color": [MUTED if box.ghost else INK for _, box in labels]},
        "hoverinfo": "skip",
    }


def _edge(parent: Placed, child: Placed, *, lit: bool, indented: bool) -> Shape:
    above, below = parent.frame, child.frame
    if indented:
        path = f"M{above.left + INDENT / 2:.1f},{above.bottom:.1f}V{below.y:.1f}H{below.left:.1f}"
    else:
        end = below.top - LINE
        bend = (above.bottom + end) / 2
        path = (
            f"M{above.x:.1f},{above.bottom:.1f}C{above.x:.1f},{bend:.1f} {below.x:.1f},{bend:.1f}"
            f" {below.x:.1f},{end:.1f}"
        )
    width = round(1 + (5 if indented else 9) * child.box.cover_share, 1)
    line = {"color": ACCENT if lit else faded(MUTED, 0.55), "width": width}
    if child.box.ghost:
        line |= {"dash": "dot", "width": 1.2}
    return {"type": "path", "path": path, "line": line, "layer": "below"}


def _dotted(frame: Area) -> Shape:
    corners = {"x0": frame.left, "x1": frame.right, "y0": frame.top, "y1": frame.bottom}
    line = {"color": MUTED, "width": 1, "dash": "dot"}
    return {"type": "rect", "line": line, "layer": "below", **corners}
