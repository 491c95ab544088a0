"""A tree as an indented list, one node to a line: for a phone, and for a long way down."""

from collections.abc import Iterator, Sequence

from figures.boosting.tree_layout import (
    BOLD,
    FONT,
    GAP,
    LINE,
    PADDING,
    Area,
    Box,
    Label,
    Layout,
    Placed,
    cut_to,
    depths_of,
)
from figures.labels import shortened, text_width

ROW, ROW_GAP, INDENT = 23, 2, 11
FACT_WIDTH = 88


def outline(boxes: Sequence[Box], width: float, most_facts: int = 1) -> Layout:
    by_node, depths = {box.node: box for box in boxes}, depths_of(boxes)

    def in_order(box: Box) -> Iterator[Box]:
        yield box
        for child in box.children:
            yield from in_order(by_node[child])

    rows = []
    for place, box in enumerate(in_order(boxes[0])):
        left = GAP / 2 + INDENT * depths[box.node]
        frame = Area(left, GAP / 2 + place * (ROW + ROW_GAP), width - GAP / 2 - left, ROW)
        rows.append(_row(box, frame, most_facts))
    return Layout(rows, indented=True)


def _row(box: Box, frame: Area, most_facts: int) -> Placed:
    """The answer and the title from the left, facts from the right, and the mix under them."""
    left, right, top = frame.left + PADDING, frame.right - PADDING, frame.top + 1.5
    mix = Area(left, frame.bottom - 5, right - left, 3.5)
    others = [fact for fact in box.facts if fact.short and fact != box.headline]
    labels = []
    for fact in [box.headline, *others][:most_facts]:
        width = max(FACT_WIDTH, text_width(str(fact.short), FONT))
        labels.append(Label(str(fact.short), Area(right - width, top, width, LINE), fact=fact))
        right -= width + GAP
    if box.edge:
        answer = shortened(box.edge, (right - left) / 2, FONT)
        labels.append(Label(answer, Area(left, top, text_width(answer, FONT), LINE)))
        left += text_width(answer, FONT) + GAP
    title = cut_to(box.title, right - left)
    labels.append(Label(title, Area(left, top, text_width(title, BOLD), LINE), bold=True))
    return Placed(box, frame, mix, tuple(labels))
