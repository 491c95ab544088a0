"""Where a tree's boxes and their contents go, in pixels, so that none overlaps another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from logitlab.kit.charts.labels import shortened, text_width
from logitlab.text.message import NOTHING, Message, say

FONT, LINE_HEIGHT, MIX_HEIGHT = 13, 16, 11
BOLD = 1.08 * FONT  # bold letters are this much wider
PADDING, GAP = 4, 6
# The room that the layouts aim at: a projector's, with an explanation beside the tree.
WIDTH, HEIGHT = 640, 480
NARROWEST_TITLE, WIDEST_TITLE = 62, 230
LEAST_DROP, MOST_DROP = 36, 64


ROW_HEIGHT, ROW_GAP, INDENT = 23, 2, 11
FACT_WIDTH = 68


@dataclass(frozen=True, kw_only=True)
class Fact:
    text: Message
    short: Message = NOTHING  # what remains of it where room is scarce
    meter: Literal["gain", "cover"] | None = None
    share: float = 0.0  # of the meter that is filled
    figure: str = ""  # its number alone, for a column that names it once


@dataclass(frozen=True, kw_only=True)
class Box:
    """The contents of one node's box."""

    node: int
    title: Message
    facts: tuple[Fact, ...]
    headline: Fact  # the fact to keep if only one fits
    children: tuple[int, ...]  # those drawn, "yes" first
    edge: Message  # the answer that leads here
    cover_share: float
    mix: tuple[float, ...]  # each class's share of its rows, if that is known
    leaf_output: float  # a leaf's output; 0 for the others
    removed: bool


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.top + self.height / 2


@dataclass(frozen=True)
class Label:
    text: str
    area: Area
    bold: bool = False
    fact: Fact | None = None


@dataclass(frozen=True)
class PlacedBox:
    box: Box
    frame: Area
    mix: Area
    labels: tuple[Label, ...]


@dataclass(frozen=True)
class Layout:
    nodes: Sequence[PlacedBox]
    indented: bool = False

    @property
    def width(self) -> float:
        return max(each.frame.right for each in self.nodes) + GAP / 2

    @property
    def height(self) -> float:
        return max(each.frame.bottom for each in self.nodes) + GAP / 2


@dataclass(frozen=True)
class _Content:
    title: tuple[str, ...]
    facts: Sequence[Fact]
    width: float
    height: float


def cut_to(title: Message, width: float) -> str:
    """The title, shortened to fit. It keeps its last two words: “< -1.5” must not become “…1.5”."""
    text = " ".join(str(title).split())
    if text_width(text, BOLD) <= width:
        return text
    name, *words = text.rsplit(" ", 2)
    ending = "".join(f" {word}" for word in words)
    room = width - text_width(ending, BOLD)
    if room >= 3 * BOLD:
        return shortened(name, room, BOLD) + ending
    while text and text_width(text + "…", BOLD) > width:
        text = text[: min(len(text) - 1, 200)]
    return text + "…"


def _wrapped(title: Message, width: float) -> tuple[str, ...]:
    """The title in lines, broken at a space if there is one; Korean may have none."""
    lines, used = [""], 0.0
    for character in cut_to(title, 2.6 * width):
        step = text_width(character, BOLD)
        if used + step > width:
            before, _, after = lines[-1].rpartition(" ")
            lines[-1:] = [before, after] if before and character != " " else [lines[-1], ""]
            used = text_width(lines[-1], BOLD)
        lines[-1] += character
        used += step
    return tuple(line.strip() for line in lines)


def depths_of(boxes: Sequence[Box]) -> dict[int, int]:
    """Each node's depth below the first box. Here and below, `boxes` are breadth first."""
    depths = {boxes[0].node: 0}
    for box in boxes:
        depths |= dict.fromkeys(box.children, depths[box.node] + 1)
    return depths


def top_down(boxes: Sequence[Box], width: float = WIDTH, *, brief: bool = False) -> Layout:
    """The usual layout, root at the top, with titles wrapped to aim at this `width`.

    A `brief` box keeps only the short forms of its facts.
    """
    depths = depths_of(boxes)
    boxes_at_depth = Counter(depths.values())
    contents = {
        box.node: _content(box, width / boxes_at_depth[depths[box.node]], brief=brief)
        for box in boxes
    }
    xs = _centres(boxes, {node: each.width for node, each in contents.items()})
    heights = [
        max(each.height for node, each in contents.items() if depths[node] == depth)
        for depth in range(len(boxes_at_depth))
    ]
    spare = HEIGHT / WIDTH * max(xs.values()) - sum(heights)
    drop = min(MOST_DROP, max(LEAST_DROP, spare / len(heights)))
    tops = [GAP / 2 + sum(heights[:depth]) + depth * drop for depth in range(len(heights))]
    return Layout(
        [_stacked(box, contents[box.node], xs[box.node], tops[depths[box.node]]) for box in boxes]
    )


def _content(box: Box, room: float, *, brief: bool) -> _Content:
    heading, facts = box.title, list(box.facts)
    if brief:
        if not box.children and not box.headline.meter:
            heading = box.headline.short
            facts.remove(box.headline)
        facts = [replace(fact, text=fact.short) for fact in facts if fact.short]
    widest = max(NARROWEST_TITLE, *(text_width(str(each.text), FONT) for each in facts))
    title = _wrapped(heading, max(widest, min(WIDEST_TITLE, room - 2 * PADDING - GAP)))
    width = max(
        widest, text_width(str(box.edge), FONT), *(text_width(line, BOLD) for line in title)
    )
    height = LINE_HEIGHT * (len(title) + len(facts)) + (MIX_HEIGHT if box.mix else 0)
    return _Content(title, facts, width + 2 * PADDING, height + 2 * PADDING)


def _stacked(box: Box, content: _Content, x: float, top: float) -> PlacedBox:
    frame = Area(x - content.width / 2, top, content.width, content.height)
    left, width, y = frame.left + PADDING, frame.width - 2 * PADDING, top + PADDING
    labels = [
        Label(line, Area(left, y + place * LINE_HEIGHT, width, LINE_HEIGHT), bold=True)
        for place, line in enumerate(content.title)
    ]
    y += LINE_HEIGHT * len(labels)
    mix = Area(left, y + 1, width, MIX_HEIGHT - 4)
    y += MIX_HEIGHT if box.mix else 0
    labels += [
        Label(str(fact.text), Area(left, y + place * LINE_HEIGHT, width, LINE_HEIGHT), fact=fact)
        for place, fact in enumerate(content.facts)
    ]
    if box.edge:
        labels.append(Label(str(box.edge), Area(left, top - LINE_HEIGHT, width, LINE_HEIGHT)))
    return PlacedBox(box, frame, mix, tuple(labels))


def _centres(boxes: Sequence[Box], widths: dict[int, float]) -> dict[int, float]:
    """Each box's x, with subtrees pushed together until their outlines meet."""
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
    xs = {root: GAP / 2 - min(left for left, _ in outlines[root])}
    for box in boxes:
        xs |= {child: xs[box.node] + offsets[child] for child in box.children}
    return xs


def outline(boxes: Sequence[Box], width: float, most_facts: int = 1) -> Layout:
    """The layout as an indented list: each line has the cover and `most_facts` other facts."""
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
        frame = Area(
            left, LINE_HEIGHT + place * (ROW_HEIGHT + ROW_GAP), width - GAP / 2 - left, ROW_HEIGHT
        )
        rows.append(_row(box, frame, column, most_facts))
    above = Label(heading, Area(rows[0].frame.right - PADDING - column, 0, column, LINE_HEIGHT))
    rows[0] = replace(rows[0], labels=(*rows[0].labels, above))
    return Layout(rows, indented=True)


def _cover(box: Box) -> Fact:
    return next(fact for fact in box.facts if fact.meter == "cover")


def _row(box: Box, frame: Area, cover_width: float, most_facts: int) -> PlacedBox:
    """One line of the list: answer and title on the left, facts on the right, class mix below."""
    left, right, top = frame.left + PADDING, frame.right - PADDING, frame.top + 1.5
    mix, cover = Area(left, frame.bottom - 5, right - left, 3.5), _cover(box)
    labels = [
        Label(cover.figure, Area(right - cover_width, top, cover_width, LINE_HEIGHT), fact=cover)
    ]
    right -= cover_width + GAP
    facts = [box.headline, *(fact for fact in box.facts if fact != box.headline)]
    for fact in [fact for fact in facts if fact.short and fact != cover][:most_facts]:
        width = max(FACT_WIDTH, text_width(str(fact.short), FONT))
        labels.append(
            Label(str(fact.short), Area(right - width, top, width, LINE_HEIGHT), fact=fact)
        )
        right -= width + GAP
    if box.edge:
        answer = shortened(box.edge, (right - left) / 2, FONT)
        labels.append(Label(answer, Area(left, top, text_width(answer, FONT), LINE_HEIGHT)))
        left += text_width(answer, FONT) + GAP
    title = cut_to(box.title, right - left)
    labels.append(Label(title, Area(left, top, text_width(title, BOLD), LINE_HEIGHT), bold=True))
    return PlacedBox(box, frame, mix, tuple(labels))
