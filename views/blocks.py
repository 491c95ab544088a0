"""What a view is made of. The pages and the report each draw these in their own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import plotly.graph_objects as go

from analysis.settings.kinds import Changes, Setting
from text.message import NOTHING, Message
from text.table import TextTable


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
    """Side by side, as far as each can be `narrowest` pixels wide."""

    figures: Sequence[go.Figure]
    on_click: Callable[[Click], Changes] | None = None
    player: Player | None = None
    narrowest: int = 330


@dataclass(frozen=True)
class Words:
    text: Message
    # A hint says what to click, so the report leaves it out.
    tone: Literal["plain", "lead", "small", "hint", "heading", "formula", "item", "warning"] = (
        "plain"
    )


@dataclass(frozen=True)
class Beside:
    columns: Sequence[Sequence[Words | TextTable]]


Text = Words | TextTable | Beside


@dataclass(frozen=True)
class Folded:
    title: Message
    blocks: Sequence[Text]


Block = Charts | Folded | Text
