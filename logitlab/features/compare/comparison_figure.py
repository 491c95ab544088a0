"""Two models' scores and probabilities, side by side."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from logitlab.features.compare.comparison import KINDS, Difference, Gaps, Measure, ModelKind
from logitlab.features.evaluation.evaluation_figure import MODEL_LOOKS, UNIT, diagonal
from logitlab.kit.charts.theme import (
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
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import Message, say

MODEL_TITLES: dict[ModelKind, Message] = {
    "linear": say("Linear model"),
    "trees": say("Boosted trees"),
}


MEASURES: dict[Measure, Message] = {
    "log loss": say("Log loss"),
    "Brier score": say("Brier score"),
    "ROC area": say("ROC area"),
    "accuracy": say("Accuracy"),
}


def difference_figure(differences: Mapping[Measure, Difference], title: Message) -> go.Figure:
    """Each measure's paired difference with its interval, in the winner's colour."""
    looks = dict(zip(KINDS, MODEL_LOOKS, strict=True))
    traces, reach = [], 0.01
    for place, each in enumerate(differences.values()):
        colour, symbol = looks[each.winner] if each.winner else (MUTED, "diamond")
        ends = each.gain.interval or (each.gain.value, each.gain.value)
        reach = max(reach, *map(abs, ends))
        traces += [
            line(ends, [place, place], colour=colour, width=2.5, hoverinfo="skip"),
            dots([each.gain.value], [place], colour=colour, symbol=symbol, hoverinfo="x"),
        ]
    span = [len(differences) - 0.5, -0.5]
    even = line([0, 0], span, colour=MUTED, dash="dot", width=1, hoverinfo="skip")
    across = axis(say("← linear model better · trees better →"), range=[-1.1 * reach, 1.1 * reach])
    names = named_axis(say("Score"), [MEASURES[each] for each in differences], 110, range=span)
    return figure([even, *traces], across, names, title, height=320)


def agreement_figure(data: Dataset, gaps: Gaps, title: Message) -> go.Figure:
    words = say(
        "Row {number}: {linear} against {trees}",
        number="%{customdata}",
        linear="%{x:.1%}",
        trees="%{y:.1%}",
    )
    p, y, row_numbers = (
        np.array([gaps.linear, gaps.trees]),
        gaps.rows.y,
        data.row_numbers[gaps.rows.places],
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
