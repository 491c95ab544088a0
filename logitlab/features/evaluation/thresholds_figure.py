"""Gains, lift, and value against the threshold.

Every axis has a fixed range, which lets the browser redraw only the marks that a slider moves.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats
from core.ranking import Ranking
from logitlab.features.evaluation.evaluation_figure import UNIT
from logitlab.kit.charts.theme import (
    ACCENT,
    GRID,
    INK,
    MUTED,
    Trace,
    axis,
    dots,
    figure,
    line,
    rule,
)
from logitlab.text.message import Message, Phrase, say

SHARES = np.arange(201) / 200
AT_RANDOM = say("at random")
HEIGHT = 360


@dataclass(frozen=True, kw_only=True)
class GainsLine:
    name: Message
    colour: str
    ranked: Ranking
    marked: float | None  # the share that the threshold takes


def gains_figures(
    lines: Sequence[GainsLine], capacity: float | None, rows: Message
) -> list[go.Figure]:
    """`capacity` is a share of the rows."""
    prevalence = lines[0].ranked.prevalence
    gains = [
        line([0, 1], [0, 1], AT_RANDOM, MUTED, dash="dot", width=1),
        line([0, prevalence, 1], [0, 1, 1], say("perfect"), MUTED, dash="dash", width=1),
        *(line(SHARES, each.ranked.gains(SHARES), each.name, each.colour) for each in lines),
    ]
    lifts = [each.ranked.gains(SHARES[1:]) / SHARES[1:] for each in lines]
    lift = [line([0, 1], [1, 1], AT_RANDOM, MUTED, dash="dot", width=1)]
    lift += [line(SHARES[1:], y, e.name, e.colour) for e, y in zip(lines, lifts, strict=True)]
    if marks := [(e.marked, float(e.ranked.gains(e.marked))) for e in lines if e.marked]:
        taken, found = np.array(marks).T
        gains.append(dots(taken, found, say("threshold")))
        lift.append(dots(taken, found / taken, say("threshold")))

    def chart(traces: list[Trace], y: dict[str, Any], name: Message) -> go.Figure:
        return figure(
            traces,
            _shares(say("Rows taken, from the highest probability down")),
            y,
            say("{chart}, {rows}", chart=name, rows=rows),
            shapes=[] if capacity is None else [_over_capacity(capacity, 1)],
            height=HEIGHT,
        )

    times = axis(say("Times as many as at random"), range=[0, 1.08 * float(np.max(lifts))])
    return [
        chart(gains, _shares(say("Positives found")), say("Gains")),
        chart(lift, times, say("Lift")),
    ]


def _shares(title: Message) -> dict[str, Any]:
    return axis(title, range=UNIT, tickformat=".0%", hoverformat=".1%")


def _over_capacity(start: float, end: float) -> dict[str, Any]:
    return rule(x=start) | {
        "type": "rect",
        "x1": end,
        "fillcolor": GRID,
        "line": {"width": 0},
        "layer": "below",
        "name": str(say("over capacity")),
        "showlegend": True,
    }


@dataclass(frozen=True, kw_only=True)
class ValueLines:
    title: Phrase
    values: Mapping[Message, Floats]  # by the rows that they are for; the first ones chose
    best: float | None
    too_low: float | None  # up to this threshold, too many cases are taken


def value_figures(
    thresholds: Floats, models: Sequence[ValueLines], current: float, unit: Message
) -> list[go.Figure]:
    """One for each model, on one scale."""
    everything = np.concatenate([curve for each in models for curve in each.values.values()])
    room = 0.08 * float(np.ptp(everything)) or 1.0
    span = [float(everything.min()) - room, float(everything.max()) + room]
    return [
        figure(
            [*_value_traces(thresholds, each), _now(current, span)],
            axis(say("Threshold"), range=[0, 1]),
            axis(unit, range=span, hoverformat=",.6~r", tickformat=",~r"),
            each.title,
            shapes=[] if each.too_low is None else [_over_capacity(0, each.too_low)],
            height=HEIGHT,
        )
        for each in models
    ]


def _value_traces(thresholds: Floats, lines: ValueLines) -> list[Trace]:
    traces = [
        line(thresholds, curve, name, colour)
        for (name, curve), colour in zip(lines.values.items(), (ACCENT, INK), strict=False)
    ]
    if lines.best is not None:
        height = np.interp(lines.best, thresholds, next(iter(lines.values.values())))
        traces.append(dots([lines.best], [height], say("best"), ACCENT, symbol="diamond", size=12))
    return traces


def _now(threshold: float, span: list[float]) -> Trace:
    return line([threshold] * 2, span, say("now"), INK, dash="dot", width=1.5, hoverinfo="skip")
