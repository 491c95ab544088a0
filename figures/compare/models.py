"""Two models' scores and probabilities, side by side."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from analysis.compare.rows import Gaps
from analysis.compare.scores import KINDS, FoldScore, ModelKind
from data.dataset import Dataset
from figures.common.evaluation import MODEL_LOOKS, UNIT, diagonal
from figures.theme import (
    MUTED,
    axis,
    class_colour,
    class_shape,
    dots,
    figure,
    hover,
    line,
    named_axis,
    xy,
)
from text.message import Message, say

MODEL_TITLES: dict[ModelKind, Message] = {
    "linear": say("Linear model"),
    "trees": say("Boosted trees"),
}


def fold_figure(folds: Mapping[ModelKind, FoldScore], score: Message, title: Message) -> go.Figure:
    names = [MODEL_TITLES[kind] for kind in folds]
    values = np.array([each.by_fold for each in folds.values()])
    paired = [line([0, 1], pair, colour=MUTED, width=1, hoverinfo="skip") for pair in values.T]
    points = [
        dots([i] * values.shape[1], values[i], colour=colour, symbol=symbol)
        for i, (colour, symbol) in enumerate(MODEL_LOOKS)
    ]
    across = named_axis(say("Model; a line joins one fold"), names, range=[-0.5, 1.5])
    return figure([*paired, *points], across, score, title, height=320)


def agreement_figure(data: Dataset, gaps: Gaps, title: Message) -> go.Figure:
    words = say(
        "Row {number}: {linear} against {trees}",
        number="%{customdata}",
        linear="%{x:.1%}",
        trees="%{y:.1%}",
    )
    p, y, row_numbers = (
        np.array([gaps.linear, gaps.trees]),
        data.y[gaps.rows],
        data.row_numbers[gaps.rows],
    )
    points = [
        dots(
            *xy(p[:, y == k]),
            name,
            class_colour(number),
            symbol=class_shape(number),
            size=7,
            customdata=row_numbers[y == k],
            hovertemplate=hover(words),
        )
        for k, (name, number) in enumerate(zip(data.titles, data.class_numbers, strict=True))
    ]
    across, up = (axis(MODEL_TITLES[kind], range=UNIT) for kind in KINDS)
    return figure([diagonal(), *points], across, up, title)


def on_one_scale(figures: list[go.Figure]) -> list[go.Figure]:
    lows, highs = zip(*(each.layout.xaxis.range for each in figures), strict=True)
    for each in figures:
        each.layout.xaxis.range = [min(lows), max(highs)]
    return figures
