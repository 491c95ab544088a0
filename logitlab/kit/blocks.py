"""What a view is made of. The pages and the report each draw these in their own way."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal

from logitlab.kit.charts.figure import Figure
from logitlab.kit.controls import Offer
from logitlab.kit.setting_types import Changes, Setting
from logitlab.text.formula import Formula
from logitlab.text.message import NOTHING, Message, Phrase, say
from logitlab.text.table import TextTable

# In pixels: what the controls leave of a window 1280 wide, and the room between two charts.
PICTURE_WIDTH, GAP = 925, 16
THREE_ABREAST = 280  # a `narrowest` that lets three charts share the picture


MOST_ROWS, MOST_COLUMNS, MOST_FORMULAS = 7, 6, 6


@dataclass(frozen=True)
class Click:
    x: float
    y: float
    item: int | None  # the row or node, if one was hit


@dataclass(frozen=True)
class Player:
    """Plays the figures' frames in the browser. Each frame stands for one value of a setting."""

    setting: Setting[Any]
    values: Sequence[int]
    current: int
    # One sentence for each frame. The browser shows it under the frame's picture.
    captions: Sequence[Message] = ()

    @property
    def caption(self) -> Message:
        return self.captions[self.values.index(self.current)] if self.captions else NOTHING


@dataclass(frozen=True)
class Charts:
    """Figures side by side, as far as each can be `narrowest` pixels wide."""

    figures: Sequence[Figure]
    on_click: Callable[[Click], Changes] | None = None
    player: Player | None = None
    narrowest: int = 330
    _: KW_ONLY
    # The figures for a report, if they need more to answer clicks without a server.
    offline: Callable[[], Sequence[Figure]] | None = None


@dataclass(frozen=True)
class Words:
    text: Message
    # A hint says what to click, so the report leaves it out.
    tone: Literal[
        "plain", "lead", "pinned", "small", "hint", "heading", "formula", "item", "warning"
    ] = "plain"


@dataclass(frozen=True, kw_only=True)
class PickTable(TextTable):
    """A table whose rows each begin with a whole number to click. A view has at most one."""

    on_pick: Callable[[int], Changes]


@dataclass(frozen=True)
class StackedBar:
    """The classes' shares in some rows, as a bar whose width is the number of their cases."""

    title: Message
    cases: int
    shares: Sequence[float]
    _: KW_ONLY
    is_missing: bool = False


@dataclass(frozen=True, kw_only=True)
class ColumnRow:
    name: str
    values: Message
    is_predictor: bool
    can_predict: bool
    is_default: bool  # whether it is a predictor by default
    role: str
    roles: Mapping[str, Message]  # the menu's labels, by value
    kind: str
    kinds: Mapping[str, Message]
    missing: int
    missing_share: str
    bars: Sequence[StackedBar]
    histogram: tuple[int, ...]  # in place of the bars, when there are no classes
    reason: Message  # why it is left out
    notes: Sequence[Message]
    offers: Sequence[Offer]


@dataclass(frozen=True, kw_only=True)
class ColumnTable:
    """A row of inputs for each column of the data. The app's columns.js reports their edits."""

    file: str  # differs for another file
    rows: Sequence[ColumnRow]
    legend: Sequence[tuple[Phrase, str]]  # each class, and its colour
    offers: Sequence[Offer]  # those about no single column


@dataclass(frozen=True)
class Beside:
    """Columns, which come under one another where there is no room."""

    columns: Sequence[Sequence["Block"]]
    shares: Sequence[float] = ()  # of the width, if not equal


@dataclass(frozen=True)
class Folded:
    title: Message
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class OnlyOffline:
    """Blocks that only a report shows, because a page keeps them behind a control."""

    blocks_of: Callable[[], Sequence["Block"]]


Text = Words | TextTable | Beside
Block = Charts | ColumnTable | Folded | OnlyOffline | Text


def method_fold(*notes: Message) -> list[Block]:
    """The fold “How this is computed”, with a paragraph for each note; nothing if all are empty."""
    paragraphs = [Words(note) for note in notes if note]
    return [Folded(say("How this is computed"), paragraphs)] if paragraphs else []


def split_after_first_row(figures: Sequence[Figure], narrowest: int) -> list[Charts]:
    """The figures as two blocks: the one row that fits the window, and then the others."""
    fitting = max(1, (PICTURE_WIDTH + GAP) // (narrowest + GAP))
    first = math.ceil(len(figures) / math.ceil(len(figures) / fitting))
    return [
        Charts(part, narrowest=narrowest) for part in (figures[:first], figures[first:]) if part
    ]


def unfolded(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with those in folds and columns, in the order in which they are drawn."""
    for block in blocks:
        if isinstance(block, Folded):
            yield from unfolded(block.blocks)
        elif isinstance(block, Beside):
            yield from unfolded(each for column in block.columns for each in column)
        else:
            yield block


def charts_in(blocks: Sequence[Block]) -> list[Charts]:
    return [block for block in unfolded(blocks) if isinstance(block, Charts)]


def for_offline(blocks: Sequence[Block]) -> list[Block]:
    def changed(block: Block) -> Block:
        if isinstance(block, Charts) and block.offline:
            return replace(block, figures=block.offline())
        if isinstance(block, PickTable):
            return TextTable(block.header, block.rows, block.digits)
        if isinstance(block, Folded):
            return replace(block, blocks=for_offline(block.blocks))
        if isinstance(block, Beside):
            return replace(block, columns=list(map(for_offline, block.columns)))
        return block

    found: list[Block] = []
    for block in blocks:
        if isinstance(block, OnlyOffline):
            found += for_offline(block.blocks_of())
        else:
            found.append(changed(block))
    return found


def picture_in(blocks: Sequence[Block]) -> list[Block]:
    """The picture for presenting: without the remarks beside it, if it has a lead sentence."""
    if not _of_tone(blocks, "lead"):
        return list(blocks)
    rows = (block.columns[0] if isinstance(block, Beside) else [block] for block in blocks)
    return [block for row in rows for block in row]


def arithmetic_in(blocks: Sequence[Block]) -> list[Block]:
    """What is presented under the picture: its warnings, formulas and one short table.

    Folded blocks are searched only for formulas, and only if there is no arithmetic outside them.
    """
    in_sight = _flattened(blocks)
    tables = [block for block in in_sight if isinstance(block, TextTable) and _is_short(block)]
    worked = [table for table in tables if _has_formulas(table)]
    formulas = _of_tone(in_sight, "formula")
    if not formulas and not tables:
        folds = (_of_tone(fold.blocks, "formula") for fold in blocks if isinstance(fold, Folded))
        formulas = next(filter(None, folds), [])
    shown = [*_of_tone(blocks, "warning"), *formulas[:MOST_FORMULAS]]
    if len(worked) > 1:  # one for each model, so say whose this is
        shown += _of_tone(in_sight[: in_sight.index(worked[0])], "heading")[-1:]
    return [*shown, *(worked or tables)[:1]]


def _flattened(blocks: Sequence[Block]) -> list[Block]:
    rows = (block.columns if isinstance(block, Beside) else [[block]] for block in blocks)
    return [block for columns in rows for column in columns for block in column]


def _of_tone(blocks: Sequence[Block], tone: str) -> list[Block]:
    return [block for block in blocks if isinstance(block, Words) and block.tone == tone]


def _is_short(table: TextTable) -> bool:
    fits = len(table.rows) <= MOST_ROWS and len(table.header) <= MOST_COLUMNS
    return fits and not isinstance(table, PickTable)


def _has_formulas(table: TextTable) -> bool:
    return any(isinstance(cell, Formula) for row in table.rows for cell in row)
