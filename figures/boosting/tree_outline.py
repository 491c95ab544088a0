"""A tree as an indented list, one node to a line: for a phone, and for a long way down."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from figures.boosting.tree_layout import (
    BOLD,
    FONT,
    GAP,
    LINE,
    PADDING,
    Area,
    Box,
    Fact,
    Label,
    Layout,
    Placed,
    cut_to,
    depths_of,
)
from figures.labels import shortened, text_width
from text.message import say

ROW, ROW_GAP, INDENT = 23, 2, 11
FACT_WIDTH = 68


def outline(boxes: Sequence[Box], width: float, most_facts: int = 1) -> Layout:
    """Covers have a column of their own, beside `most_facts` other facts."""
    by_node, depths = {box.node: box for box in boxes}, depths_of(boxes)

    def in_order(box: Box) -> Iterator[Box]:
        yield box
        for child in box.children:
            yield from in_order(by_node[child])

    heading = str(say("cover"))
    column = max(text_width(text, FONT) for text in (heading, *(_cover(b).figure for b in boxes)))
    rows = []
    for place, box in enumerate(in_order(boxes[0])):
        left = GAP / 2 + INDENT * depths[box.node]
        frame = Area(left, LINE + place * (ROW + ROW_GAP), width - GAP / 2 - left, ROW)
        rows.append(_row(box, frame, column, most_facts))
    above = Label(heading, Area(rows[0].frame.right - PADDING - column, 0, column, LINE))
    rows[0] = replace(rows[0], labels=(*rows[0].labels, above))
    return Layout(rows, indented=True)


def _cover(box: Box) -> Fact:
    return next(fact for fact in box.facts if fact.meter == "cover")


def _row(box: Box, frame: Area, cover_width: float, most_facts: int) -> Placed:
    """The answer and the title from the left, facts from the right, and the mix under them."""
    left, right, top = frame.left + PADDING, frame.right - PADDING, frame.top + 1.5
    mix, cover = Area(left, frame.bottom - 5, right - left, 3.5), _cover(box)
    labels = [Label(cover.figure, Area(right - cover_width, top, cover_width, LINE), fact=cover)]
    right -= cover_width + GAP
    facts = [box.headline, *(fact for fact in box.facts if fact != box.headline)]
    for fact in [fact for fact in facts if fact.short and fact != cover][:most_facts]:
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
