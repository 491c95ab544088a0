"""Where a tree's boxes go, in pixels, so that none overlaps another."""

from collections.abc import Sequence
from dataclasses import dataclass

from figures.theme import shortened, text_width
from text.message import Message

FONT, LINE = 11, 14.3
BOLD = 1.08 * FONT  # bold letters are this much wider
WIDEST_TITLE, NARROWEST_BOX = 150, 76
PADDING, GAP, DROP = 5, 7, 50


@dataclass(frozen=True, kw_only=True)
class Box:
    """A node as it is drawn."""

    node: int
    title: Message
    lines: tuple[Message, ...]
    children: tuple[int, ...]  # those drawn, "yes" first
    edge: Message  # the answer that leads here
    cover_share: float
    lean: float  # a leaf's output; 0 for the others
    ghost: bool


@dataclass(frozen=True, kw_only=True)
class Placed:
    box: Box
    title: tuple[str, ...]
    x: float  # the centre
    top: float
    width: float
    height: float


def wrapped(title: Message) -> tuple[str, ...]:
    """Breaks at a space if there is one; Korean and long names may have none."""
    lines = [""]
    for character in shortened(title, 3.2 * WIDEST_TITLE, BOLD):
        if text_width(lines[-1] + character, BOLD) > WIDEST_TITLE:
            before, _, after = lines[-1].rpartition(" ")
            lines[-1:] = [before, after] if before and character != " " else [lines[-1], ""]
        lines[-1] += character
    return tuple(line.strip() for line in lines)


def place(boxes: Sequence[Box]) -> list[Placed]:
    """`boxes` are breadth first."""
    titles = {box.node: wrapped(box.title) for box in boxes}
    widths, heights = {}, {}
    for box in boxes:
        texts = [text_width(line, BOLD) for line in titles[box.node]]
        texts += [text_width(str(line), FONT) for line in box.lines]
        widths[box.node] = max(NARROWEST_BOX, *texts) + 2 * PADDING
        heights[box.node] = LINE * len(texts) + 2 * PADDING
    xs, tops = _centres(boxes, widths), _tops(boxes, heights)
    return [
        Placed(
            box=box,
            title=titles[box.node],
            x=xs[box.node],
            top=tops[box.node],
            width=widths[box.node],
            height=heights[box.node],
        )
        for box in boxes
    ]


def _centres(boxes: Sequence[Box], widths: dict[int, float]) -> dict[int, float]:
    """Subtrees are pushed together until their outlines meet."""
    offsets: dict[int, float] = {}
    outlines: dict[int, list[tuple[float, float]]] = {}  # left and right edges, level by level
    for box in reversed(boxes):
        outlines[box.node] = [(-widths[box.node] / 2, widths[box.node] / 2)]
        if box.children:
            yes, no = (outlines[child] for child in box.children)
            overlap = max(right - left for (_, right), (left, _) in zip(yes, no, strict=False))
            half = (overlap + GAP) / 2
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
    xs = {root: GAP - min(left for left, _ in outlines[root])}
    for box in boxes:
        xs |= {child: xs[box.node] + offsets[child] for child in box.children}
    return xs


def _tops(boxes: Sequence[Box], heights: dict[int, float]) -> dict[int, float]:
    children = {box.node: box.children for box in boxes}
    tops: dict[int, float] = {}
    level, top = [boxes[0].node], float(GAP)
    while level:
        tops |= dict.fromkeys(level, top)
        top = top + max(heights[node] for node in level) + DROP
        level = [child for node in level for child in children[node]]
    return tops
