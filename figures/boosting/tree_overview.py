"""A deep tree in miniature, in a strip under the part of it that is drawn."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from figures.boosting.tree_drawing import Look, Shape
from figures.labels import plain
from figures.theme import ACCENT, CLEAR, MUTED, Trace, dots, faded, hover, line
from text.message import Message

STRIP = 76  # its height, in pixels
ON_STRIP: dict[str, Any] = {"xaxis": "x2", "yaxis": "y2"}


@dataclass(frozen=True, kw_only=True)
class Speck:
    """A node of the overview."""

    node: int
    name: Message
    children: tuple[int, ...]
    depth: int
    lean: float
    ghost: bool


class Overview:
    def __init__(self, specks: Sequence[Speck]) -> None:
        """`specks` are depth first. Ends are evenly spaced, with each parent above its own."""
        self.specks = {each.node: each for each in specks}
        ends = [each.node for each in specks if not each.children]
        self.xs = {node: round((place + 0.5) / len(ends), 4) for place, node in enumerate(ends)}
        for each in reversed(specks):
            if each.children:
                self.xs[each.node] = round(sum(self.xs[child] for child in each.children) / 2, 4)

    @property
    def depth(self) -> int:
        return max(each.depth for each in self.specks.values())

    def traces(self, look: Look) -> list[Trace]:
        specks = list(self.specks.values())
        colours = [ACCENT if look.marks(s.node) else look.colour_of(s.lean) for s in specks]
        marker = {
            "color": [CLEAR if s.ghost else c for s, c in zip(specks, colours, strict=True)],
            "size": [9 if each.node == look.chosen else 5 for each in specks],
            "line": {"color": colours, "width": 0.6},
            "opacity": 1,
        }
        nodes = dots(
            [self.xs[each.node] for each in specks],
            [each.depth for each in specks],
            marker=marker,
            customdata=list(self.specks),
            hovertext=[plain(each.name) for each in specks],
            hovertemplate=hover("%{hovertext}"),
            **ON_STRIP,
        )
        return [self._branches(), nodes]

    def _branches(self) -> Trace:
        x: list[float | None] = []
        y: list[int | None] = []
        for each in self.specks.values():
            for child in each.children:
                x += [self.xs[each.node], self.xs[child], None]
                y += [each.depth, each.depth + 1, None]
        return line(x, y, colour=faded(MUTED, 0.6), width=1, hoverinfo="skip", **ON_STRIP)

    def window(self, drawn: Collection[int]) -> Shape:
        """Around the nodes that are drawn large."""
        xs, depths = [self.xs[n] for n in drawn], [self.specks[n].depth for n in drawn]
        return {
            "type": "rect",
            "xref": "x2",
            "yref": "y2",
            "x0": min(xs) - 0.01,
            "x1": max(xs) + 0.01,
            "y0": min(depths) - 0.5,
            "y1": max(depths) + 0.5,
            "fillcolor": faded(ACCENT, 0.12),
            "line": {"color": ACCENT, "width": 1},
            "layer": "below",
        }
