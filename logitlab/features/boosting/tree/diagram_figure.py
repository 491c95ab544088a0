"""The tree diagram. It carries several layouts, and scaling.js shows the one that fits."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logitlab.features.boosting.tree.diagram_layout import (
    FONT,
    INDENT,
    LINE_HEIGHT,
    Area,
    Box,
    Label,
    Layout,
    PlacedBox,
    depths_of,
    outline,
    top_down,
)
from logitlab.features.boosting.tree.named_tree import NamedTree, Stage
from logitlab.features.boosting.tree.rules_view import node_label
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import (
    ACCENT,
    CLEAR,
    INK,
    MUTED,
    class_colour,
    direction_colours,
    dots,
    faded,
    figure,
    hover,
    line,
    texts_at,
)
from logitlab.preparing.dataset import Observations
from logitlab.text.message import Phrase, say, strung

METER_COLOURS = {"gain": faded(ACCENT, 0.3), "cover": faded(MUTED, 0.35)}
Shape = dict[str, Any]
OVERVIEW_HEIGHT = 76  # in pixels
OVERVIEW_AXES: dict[str, Any] = {"xaxis": "x2", "yaxis": "y2"}
KEY_HEIGHT = 22  # the height of the line that names the classes, in pixels
KEY_WIDTH, PHONE_WIDTH, PROJECTOR_WIDTH, LIST_WIDTH = 260, 360, 700, 900
MOST_CLASSES = 6
MOST_LEVELS = 4  # beyond these, a drawing from the top down is soon too tall
MOST_LEAVES_ABREAST = 64  # in a saved picture; every tree of depth 6 has at most these
HIDDEN = {"visible": False, "fixedrange": True}


@dataclass(frozen=True)
class DiagramStyle:
    """The colours of a tree's nodes at one stage of its growth, and which nodes stand out."""

    data: Observations
    label: int  # the class whose log-odds the tree adds to
    tree: NamedTree
    stage: Stage = "finished"
    chosen: int | None = None
    path: Collection[int] = ()

    @cached_property
    def classes(self) -> list[tuple[Phrase, str]]:
        """The name and colour of each class in a node's bar. Of many, only `label` is named."""
        data = self.data
        names = data.titles if len(data.classes) <= 3 else data.classes  # the key is one line
        named: list[tuple[Phrase, str]]
        named = list(zip(names, map(class_colour, data.class_numbers), strict=True))
        if len(named) <= MOST_CLASSES:
            return named
        return [named[self.label], (say("other classes"), MUTED)]

    @cached_property
    def strongest(self) -> float:
        """The output that gets the deepest tint."""
        tree = self.tree
        leaves = [node for node in tree.tree.surviving() if tree.is_leaf(node)]
        return float(np.abs(tree.nodes["output"][leaves]).max()) or 1.0

    def colour_of(self, output: float) -> str:
        """The colour of the class that a leaf's output favours; grey for 0."""
        falling, rising = direction_colours(self.data, self.label)
        return MUTED if not output else rising if output > 0 else falling

    def highlights(self, node: int) -> bool:
        return node == self.chosen or node in self.path


def _shapes(layout: Layout, style: DiagramStyle) -> list[Shape]:
    placed = {each.box.node: each for each in layout.nodes}
    edges = [
        _edge(parent, placed[child], on_path=child in style.path, indented=layout.indented)
        for parent in layout.nodes
        for child in parent.box.children
    ]
    return edges + [_dotted(each.frame) for each in layout.nodes if each.box.removed]


def _rectangles(areas: Sequence[Area], **more: Any) -> Trace:
    """Rectangles as bars, which draw faster than shapes and answer a click anywhere inside."""
    return {
        "type": "bar",
        "x": [round(each.x, 1) for each in areas],
        "width": [round(each.width, 1) for each in areas],
        "base": [round(each.top, 1) for each in areas],
        "y": [round(each.height, 1) for each in areas],
        **more,
    }


def _frames(nodes: Sequence[PlacedBox], style: DiagramStyle) -> Trace:
    boxes = [each.box for each in nodes]

    def tint(box: Box) -> str:
        depth = 0.07 + 0.2 * abs(box.leaf_output) / style.strongest
        return CLEAR if box.removed else faded(style.colour_of(box.leaf_output), round(depth, 2))

    def border(box: Box) -> str:
        if style.highlights(box.node):
            return ACCENT
        return CLEAR if box.removed else faded(style.colour_of(box.leaf_output), 0.7)

    line = {
        "color": list(map(border, boxes)),
        "width": [2.5 if style.highlights(box.node) else 1 for box in boxes],
    }
    return _rectangles(
        [each.frame for each in nodes],
        marker={"color": list(map(tint, boxes)), "line": line},
        customdata=[box.node for box in boxes],
        hovertext=list(map(_hover_text, boxes)),
        hovertemplate=hover("%{hovertext}"),
        hoverlabel={"bgcolor": "#30343d", "bordercolor": MUTED, "font": {"color": "white"}},
    )


def _hover_text(box: Box) -> str:
    title = say("Node {node}: {title}", node=box.node, title=plain(box.title, 500))
    return str(strung("<br>", [title, *(fact.text for fact in box.facts)]))


def _bars(nodes: Sequence[PlacedBox], style: DiagramStyle) -> Trace:
    bars = [bar for each in nodes for bar in (*_mix(each, style), *_meters(each))]
    marker = {"color": [colour for _, colour in bars], "line": {"width": 0}}
    return _rectangles([area for area, _ in bars], marker=marker, hoverinfo="skip")


def _mix(each: PlacedBox, style: DiagramStyle) -> Iterator[tuple[Area, str]]:
    whole, left = each.mix, each.mix.left
    for share, (_, colour) in zip(each.box.mix, style.classes, strict=False):
        if share:
            part = Area(left, whole.top, share * whole.width, whole.height)
            yield part, faded(colour, 0.35) if each.box.removed else colour
            left = part.right


def _meters(each: PlacedBox) -> Iterator[tuple[Area, str]]:
    for label in each.labels:
        if (fact := label.fact) and fact.meter and fact.share > 0:
            area = label.area
            filled = Area(area.left, area.top + 1, fact.share * area.width, area.height - 2)
            yield filled, METER_COLOURS[fact.meter]


def _texts(layout: Layout) -> Trace:
    labels = [(label, each.box) for each in layout.nodes for label in each.labels]

    def anchor(label: Label) -> float:
        return round(label.area.left if layout.indented else label.area.x, 1)

    def text(label: Label) -> str:
        safe = plain(label.text, math.inf)
        return f"<b>{safe}</b>" if label.bold else safe

    return texts_at(
        [anchor(label) for label, _ in labels],
        [round(label.area.y, 1) for label, _ in labels],
        [text(label) for label, _ in labels],
        {"size": FONT, "color": [MUTED if box.removed else INK for _, box in labels]},
        textposition="middle right" if layout.indented else "middle center",
    )


def _edge(parent: PlacedBox, child: PlacedBox, *, on_path: bool, indented: bool) -> Shape:
    above, below = parent.frame, child.frame
    if indented:
        path = f"M{above.left + INDENT / 2:.1f},{above.bottom:.1f}V{below.y:.1f}H{below.left:.1f}"
    else:
        end = below.top - LINE_HEIGHT
        bend = (above.bottom + end) / 2
        path = (
            f"M{above.x:.1f},{above.bottom:.1f}C{above.x:.1f},{bend:.1f} {below.x:.1f},{bend:.1f}"
            f" {below.x:.1f},{end:.1f}"
        )
    width = round(1 + (5 if indented else 9) * child.box.cover_share, 1)
    line = {"color": ACCENT if on_path else faded(MUTED, 0.55), "width": width}
    if child.box.removed:
        line |= {"dash": "dot", "width": 1.2}
    return {"type": "path", "path": path, "line": line, "layer": "below"}


def _dotted(frame: Area) -> Shape:
    corners = {"x0": frame.left, "x1": frame.right, "y0": frame.top, "y1": frame.bottom}
    line = {"color": MUTED, "width": 1, "dash": "dot"}
    return {"type": "rect", "line": line, "layer": "below", **corners}


class Overview:
    """The whole tree in dots. Leaves are evenly spaced, with parents above their children."""

    def __init__(self, tree: NamedTree) -> None:
        self.nodes = tree.in_order()
        self.depths: list[int] = tree.nodes["depth"].tolist()
        ends = [node for node in self.nodes if node not in tree.rules]
        self.xs = {node: round((place + 0.5) / len(ends), 4) for place, node in enumerate(ends)}
        for node in reversed(self.nodes):
            if children := tree.answers(node):
                self.xs[node] = round(sum(self.xs[child] for child in children) / 2, 4)

    def traces(self, style: DiagramStyle) -> list[Trace]:
        tree, stage = style.tree, style.stage
        colours = {
            node: ACCENT if style.highlights(node) else style.colour_of(tree.output_at(node, stage))
            for node in self.nodes
        }
        marker = {
            "color": [CLEAR if tree.is_removed(n, stage) else colours[n] for n in self.nodes],
            "size": [9 if node == style.chosen else 5 for node in self.nodes],
            "line": {"color": list(colours.values()), "width": 0.6},
            "opacity": 1,
        }
        points = dots(
            [self.xs[node] for node in self.nodes],
            [self.depths[node] for node in self.nodes],
            marker=marker,
            customdata=self.nodes,
            hovertext=[plain(node_label(tree, node)) for node in self.nodes],
            hovertemplate=hover("%{hovertext}"),
            **OVERVIEW_AXES,
        )
        edges = [(node, child) for node in self.nodes for child in tree.answers(node)]
        x = [each for a, b in edges for each in (self.xs[a], self.xs[b], None)]
        y = [each for a, b in edges for each in (self.depths[a], self.depths[b], None)]
        branches = line(x, y, colour=faded(MUTED, 0.6), width=1, hoverinfo="skip", **OVERVIEW_AXES)
        return [branches, points]

    def window(self, drawn: Collection[int]) -> Shape:
        """The rectangle around the nodes that the main diagram shows."""
        xs, depths = [self.xs[n] for n in drawn], [self.depths[n] for n in drawn]
        across = {"xref": "x2", "x0": min(xs) - 0.01, "x1": max(xs) + 0.01}
        down = {"yref": "y2", "y0": min(depths) - 0.5, "y1": max(depths) + 0.5}
        look = {"fillcolor": faded(ACCENT, 0.12), "line": {"color": ACCENT, "width": 1}}
        return {"type": "rect", "layer": "below", **across, **down, **look}


def tree_figure(
    boxes: Sequence[Box],
    style: DiagramStyle,
    overview: Overview | None = None,
    parts: Mapping[int, Sequence[Box]] | None = None,
    opens: Mapping[int, int] | None = None,
) -> Figure:
    """The diagram. In a report, which has no server, a click shows `parts[opens[node]]`."""
    first, *others = _drawings(boxes, style, overview)
    tree: dict[str, Any] = {
        "first": {name: first[name] for name in ("width", "height", "least")},
        "others": others,
        "strip": OVERVIEW_HEIGHT if overview else 0,
    }
    if parts:
        drawn = {str(top): _drawings(each, style, overview) for top, each in parts.items()}
        tree |= {"parts": drawn, "opens": {str(n): str(top) for n, top in (opens or {}).items()}}
    picture = _figure(first, boxes, style, overview)
    picture.layout["meta"] = {"label": str(say("Tree diagram")), "tree": tree}
    return picture


def whole_figure(boxes: Sequence[Box], style: DiagramStyle) -> Figure:
    """The diagram to save, as large as its boxes need. Many leaves make it an indented list."""
    if sum(not box.children for box in boxes) <= MOST_LEAVES_ABREAST:
        layout = top_down(boxes, math.inf)
    else:
        layout = outline(boxes, LIST_WIDTH + INDENT * max(depths_of(boxes).values()), most_facts=2)
    drawing = _drawing(layout, style)
    drawing["width"] = max(drawing["width"], PHONE_WIDTH)  # which leaves room for the key
    return _figure(drawing, boxes, style, paper_bgcolor="white")


def _figure(
    drawing: Mapping[str, Any],
    boxes: Sequence[Box],
    style: DiagramStyle,
    overview: Overview | None = None,
    **layout: Any,
) -> Figure:
    strip = OVERVIEW_HEIGHT if overview else 0
    share = strip / (drawing["height"] + strip)
    return figure(
        [*drawing["data"], *(overview.traces(style) if overview else [])],
        HIDDEN | {"range": [0, drawing["width"]]},
        HIDDEN | {"range": [drawing["height"], 0], "domain": [share, 1]},
        width=drawing["width"],
        height=KEY_HEIGHT + drawing["height"] + strip,
        margin={"l": 0, "r": 0, "t": KEY_HEIGHT, "b": 0},
        shapes=drawing["shapes"],
        annotations=[_key(style)] if boxes[0].mix else [],
        barmode="overlay",
        hoverdistance=14,
        **_overview_axes(overview, share),
        **layout,
    )


def layouts_of(boxes: Sequence[Box]) -> list[tuple[Layout, float]]:
    """The layouts, most detailed first, each with the smallest scale at which it is legible."""
    layouts = [(top_down(boxes), 0.97), (top_down(boxes, brief=True), 0.82)]
    if max(depths_of(boxes).values()) >= MOST_LEVELS:
        layouts.append((outline(boxes, PROJECTOR_WIDTH, most_facts=2), 0.82))
    return [*layouts, (outline(boxes, PHONE_WIDTH), 0)]


def _drawings(
    boxes: Sequence[Box], style: DiagramStyle, overview: Overview | None
) -> list[dict[str, Any]]:
    window = [overview.window([box.node for box in boxes])] if overview else []
    return [_drawing(each, style, *window) | {"least": least} for each, least in layouts_of(boxes)]


def _drawing(layout: Layout, style: DiagramStyle, *more_shapes: Shape) -> dict[str, Any]:
    return {
        "data": [_frames(layout.nodes, style), _bars(layout.nodes, style), _texts(layout)],
        "shapes": [*_shapes(layout, style), *more_shapes],
        "width": round(layout.width),
        "height": round(layout.height),
    }


def _overview_axes(overview: Overview | None, share: float) -> dict[str, Any]:
    if not overview:
        return {}
    down = {"range": [max(overview.depths) + 0.7, -1.4], "domain": [0, share], "anchor": "x2"}
    return {"xaxis2": HIDDEN | {"range": [-0.015, 1.015], "anchor": "y2"}, "yaxis2": HIDDEN | down}


def _key(style: DiagramStyle) -> dict[str, Any]:
    entries = (
        f'<span style="color:{colour}">■</span> {plain(name, KEY_WIDTH / len(style.classes))}'
        for name, colour in style.classes
    )
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1}
    anchors = {"xanchor": "left", "yanchor": "bottom"}
    return {"text": "  ".join(entries), "showarrow": False, **place, **anchors}
