"""The waterfall chart of one row's log-odds."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from logitlab.features.one_row.waterfall import Waterfall
from logitlab.kit.charts.bars import bar_trace, padded, rows_figure
from logitlab.kit.charts.theme import ACCENT, MUTED
from logitlab.text.message import Phrase, say
from logitlab.text.numbers import number


def waterfall_figure(
    waterfall: Waterfall, falling: str, rising: str, x: Phrase, title: Phrase
) -> go.Figure:
    """Steps take the colour of the class that they favour."""
    names = [waterfall.start_name, *(name for name, _ in waterfall.steps), say("Total")]
    steps = [amount for _, amount in waterfall.steps]
    ends = np.cumsum([waterfall.start, *steps]).tolist()
    colours = [MUTED, *(rising if step > 0 else falling for step in steps), ACCENT]
    texts = [
        number(waterfall.start, 3),
        *(f"+{number(step, 3)}" if step > 0 else number(step, 3) for step in steps),
        number(waterfall.total, 4),
    ]
    lengths = [waterfall.start, *steps, waterfall.total]
    bars = bar_trace(names, lengths, colours, texts, base=[0, *ends[:-1], 0])
    span = _with_labels([*ends, waterfall.total], lengths)
    return rows_figure([bars], names, padded(ends, x) | {"range": span}, say("Step"), title)


def _with_labels(ends: Sequence[float], lengths: Sequence[float]) -> list[float]:
    """A phone has room to spare only on the sides to which labels point."""
    room = 0.45 * (max(0, *ends) - min(0, *ends)) or 1
    tips = [end + (-room if way < 0 else room) for end, way in zip(ends, lengths, strict=True)]
    return [min(0, *ends, *tips) - room / 10, max(0, *ends, *tips) + room / 10]
