"""The tree diagram."""

from collections.abc import Collection, Sequence
from typing import Any

import plotly.graph_objects as go

from figures.boosting.tree_layout import FONT, GAP, Box, Placed, place
from figures.theme import ACCENT, CLEAR, INK, MUTED, PAPER, Trace, dots, faded, figure, plain
from text.message import say


def tree_figure(
    boxes: Sequence[Box],
    falling: str,
    rising: str,
    *,
    chosen: int | None = None,
    lit: Collection[int] = (),
) -> go.Figure:
    """A leaf is tinted with the colour of the class that its output favours."""
    placed = {each.box.node: each for each in place(boxes)}
    nodes = list(placed.values())
    width = max(each.x + each.width / 2 for each in nodes) + GAP
    height = max(each.top + each.height for each in nodes) + GAP
    strongest = max(abs(box.lean) for box in boxes) or 1.0

    def tint(box: Box) -> str:
        if not box.lean:
            return CLEAR if box.ghost else faded(MUTED, 0.1)
        return faded(rising if box.lean > 0 else falling, 0.1 + 0.3 * abs(box.lean) / strongest)

    shapes = [
        _edge(parent, placed[child], child in lit)
        for parent in nodes
        for child in parent.box.children
    ]
    shapes += [
        _frame(each, tint(each.box), each.box.node == chosen or each.box.node in lit)
        for each in nodes
    ]
    hidden = {"visible": False, "fixedrange": True}
    # Wide enough for the buttons that save it to stay clear of the root.
    spare = max(0.0, (max(330, nodes[0].width + 260) - width) / 2)
    focus = placed.get(chosen if chosen is not None else max(lit, default=-1), nodes[0]).x + spare
    return figure(
        [_texts(nodes)],
        hidden | {"range": [-spare, width + spare]},
        hidden | {"range": [height, 0]},
        width=round(width + 2 * spare),
        height=round(height),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        shapes=shapes,
        annotations=_answers(nodes),
        hoverdistance=75,
        meta={"focus": focus, "label": str(say("Tree diagram"))},
    )


def _edge(parent: Placed, child: Placed, lit: bool) -> dict[str, Any]:
    start, end = parent.top + parent.height, child.top
    look = {"color": ACCENT if lit else faded(MUTED, 0.55), "width": 1 + 9 * child.box.cover_share}
    if child.box.ghost:
        look |= {"dash": "dot", "width": 1.2}
    bend = (start + end - 14) / 2
    path = (
        f"M{parent.x:.1f},{start:.1f}C{parent.x:.1f},{bend:.1f} {child.x:.1f},{bend:.1f}"
        f" {child.x:.1f},{end - 14:.1f}"
    )
    return {"type": "path", "path": path, "line": look, "layer": "below"}


def _frame(each: Placed, fill: str, marked: bool) -> dict[str, Any]:
    look = {
        "color": ACCENT if marked else MUTED,
        "width": 2.5 if marked else 1,
        "dash": "dot" if each.box.ghost else "solid",
    }
    corners = {
        "x0": each.x - each.width / 2,
        "x1": each.x + each.width / 2,
        "y0": each.top,
        "y1": each.top + each.height,
    }
    return {"type": "rect", "fillcolor": fill, "line": look, "layer": "below", **corners}


def _texts(nodes: Sequence[Placed]) -> Trace:
    return dots(
        [each.x for each in nodes],
        [each.top + each.height / 2 for each in nodes],
        colour=CLEAR,
        mode="markers+text",
        text=[
            "<br>".join(
                [*(f"<b>{plain(line)}</b>" for line in each.title), *map(plain, each.box.lines)]
            )
            for each in nodes
        ],
        textfont={"size": FONT, "color": [MUTED if each.box.ghost else INK for each in nodes]},
        customdata=[each.box.node for each in nodes],
        hovertext=[
            str(say("Node {node}: {title}", node=each.box.node, title=plain(each.box.title, 900)))
            for each in nodes
        ],
        hovertemplate="%{hovertext}<extra></extra>",
    )


def _answers(nodes: Sequence[Placed]) -> list[dict[str, Any]]:
    return [
        {
            "x": each.x,
            "y": each.top - 11,
            "text": plain(each.box.edge, 100),
            "showarrow": False,
            "bgcolor": PAPER,
            "font": {"size": FONT, "color": MUTED if each.box.ghost else INK},
        }
        for each in nodes[1:]
    ]
