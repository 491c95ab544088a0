"""The cost after each round, and the gain in it."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats
from logitlab.kit.charts.theme import axis, dots, figure, part_lines
from logitlab.preparing.splitting import Part
from logitlab.text.message import Phrase, say


def rounds_figure(costs: Mapping[Part, Floats], rounds: Sequence[int] = ()) -> go.Figure:
    """With `rounds`, a frame marks each of them."""
    x = np.arange(float(max(map(len, costs.values()))))
    frames = [
        [dots([done] * len(costs), [cost[done] for cost in costs.values()], size=10)]
        for done in rounds
    ]
    traces = [*(frames[-1] if frames else ()), *part_lines(x, costs)]
    # Round limits seldom change, and a chart whose axes stay is redrawn much faster.
    top = math.ceil(10.5 * max(cost.max() for cost in costs.values())) / 10
    return figure(
        traces,
        axis(say("Rounds"), range=[-0.02 * len(x), 1.02 * (len(x) - 1)]),
        axis(say("Log loss"), range=[0, top]),
        say("Cost after each round"),
        frames=frames,
        height=440,
    )


def gains_figure(
    gains: Floats, names: Sequence[Phrase], colours: Sequence[str], *, clickable: bool
) -> go.Figure:
    """`gains` are (rounds, outputs). A click gives the tree's place among them, row by row."""
    x, places = np.arange(1.0, len(gains) + 1), np.arange(gains.size).reshape(gains.shape)
    traces = [
        dots(x, gains[:, k], name, colour, size=7 if len(x) <= 100 else 4, cliponaxis=False)
        | ({"customdata": places[:, k]} if clickable else {})
        for k, (name, colour) in enumerate(zip(names, colours, strict=True))
    ]
    return figure(
        traces,
        axis(say("Round"), **({"dtick": 1} if len(x) < 8 else {})),
        axis(say("Total gain"), rangemode="tozero"),
        say("Gain of each tree, in training"),
        height=440,
    )
