"""Where a tree's boxes go, in pixels, so that none overlaps another."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.boosting.tree import Box
from figures.theme import shortened, text_width

FONT, LINE = 11, 14.3
BOLD = 1.08 * FONT  # bold letters are this much wider
WIDEST_TITLE, NARROWEST_BOX = 150, 76
PADDING, GAP, DROP = 5, 7, 50


@dataclass(frozen=True)
class Placed:
    box: Box
    title: tuple[str, ...]
    x: float  # the centre
    top: float
    width: float
    height: float


def wrapped(title: str) -> tuple[str, ...]:
    """Breaks at a space if there is one; Korean and long names may have none."""
    lines = [""]
    for character in shortened(title, 3.2 * WIDEST_TITLE, BOLD):
        if text_width(lines[-1] + character, BOLD) > WIDEST_TITLE:
            before, _, after = lines[-1].rpartition(" ")
            lines[-1:] = [before, after] if before and character != " " else [lines[-1], ""]
        lines[-1] += character
    return tuple(line.strip() for line in lines)


def place(boxes: Sequence[Box]) -> list[Placed]:
    """`boxes` are breadth first. Subtrees are pushed together until their outlines meet."""
    titles = {box.node: wrapped(box.title) for box in boxes}
    widths, heights = {}, {}
    for box in boxes:
        texts = [text_width(line, BOLD) for line in titles[box.node]] + [
            text_width(line, FONT) for line in box.lines
        ]
        widths[box.node] = max(NARROWEST_BOX, *texts) + 2 * PADDING
        heights[box.node] = LINE * len(texts) + 2 * PADDING

    offsets: dict[int, float] = {}
    outlines: dict[int, list[tuple[float, float]]] = {}  # left and right edges, level by level
    for box in reversed(boxes):
        outlines[box.node] = [(-widths[box.node] / 2, widths[box.node] / 2)]
        if box.children:
            yes, no = (outlines[child] for child in box.children)
            half = (max(a[1] - b[0] for a, b in zip(yes, no, strict=False)) + GAP) / 2
            offsets |= dict(zip(box.children, (-half, half), strict=True))
            for level in range(max(len(yes), len(no))):
                edges = [
                    edge + shift
                    for side, shift in ((yes, -half), (no, half))
                    if level < len(side)
                    for edge in side[level]
                ]
                outlines[box.node].append((min(edges), max(edges)))

    root = boxes[0].node
    xs, levels = {root: GAP - min(left for left, _ in outlines[root])}, {root: 0}
    for box in boxes:
        for child in box.children:
            xs[child], levels[child] = xs[box.node] + offsets[child], levels[box.node] + 1
    tops = [float(GAP)]
    for level in range(max(levels.values())):
        tops.append(
            tops[-1] + max(heights[node] for node in levels if levels[node] == level) + DROP
        )
    return [
        Placed(
            box,
            titles[box.node],
            xs[box.node],
            tops[levels[box.node]],
            widths[box.node],
            heights[box.node],
        )
        for box in boxes
    ]
