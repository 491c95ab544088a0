"""One column's effect on the probability, and the ranking that picks the column."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from analysis.effects.curves import Curve, Effect, Ranking
from core.arrays import Floats
from figures.common.bars import bar_figure
from figures.theme import (
    ACCENT,
    COLOURS,
    MUTED,
    Trace,
    axis,
    band,
    dots,
    faded,
    figure,
    hover,
    line,
    named_axis,
)
from text.message import Phrase, say

MOST_RANKED, HEIGHT = 12, 400
DODGE = 0.16  # between the marks at one level
FLOOR = 0.1  # of the chart's height; under a mark that low, a count would meet the axis


def ranking_figure(found: Ranking, names: Sequence[str], chosen: int) -> go.Figure:
    """The chosen column takes the last place if it ranks below those shown."""
    places = list(range(min(MOST_RANKED, len(found.features))))
    if found.features.index(chosen) >= MOST_RANKED:
        places[-1] = found.features.index(chosen)
    features = [found.features[place] for place in places]
    return bar_figure(
        [names[j] for j in features],
        [round(found.points[place], 1) for place in places],
        say("Typical shift, in percentage points"),
        say("Column"),
        say("What matters most"),
        [ACCENT if j == chosen else MUTED for j in features],
        items=features,
    )


def effect_figure(
    effect: Effect, column: str, outcome: Phrase, groups: Sequence[Phrase]
) -> go.Figure:
    traces = []
    x: Floats
    for place, curve in enumerate(effect.curves):
        colour, name = (COLOURS[place], groups[place]) if groups else (ACCENT, say("model"))
        if effect.bins.names:
            shift = DODGE * (place - (len(effect.curves) - 1) / 2)
            x = np.arange(len(curve.p), dtype=np.float64) + shift
            traces.append(_levels(x, curve, name, colour))
        else:
            x = effect.bins.points
            traces += _along(effect, curve, name, colour)
        if curve.rates is not None:
            observed = _observed(x, curve, colour if groups else MUTED, alone=not groups)
            if effect.bins.names and not groups:
                observed |= {"x": x + DODGE, "textposition": _away_from(curve.p, curve.rates)}
            traces.append(observed)
    across = named_axis(column, effect.bins.names, 110) if effect.bins.names else axis(column)
    up = axis(
        say("Probability of {label}", label=outcome),
        tickformat=".0%",
        hoverformat=".1%",
        rangemode="tozero",
    )
    return figure(traces, across, up, height=HEIGHT)


def _levels(x: Floats, curve: Curve, name: Phrase, colour: str) -> Trace:
    trace = dots(x, curve.p, name, colour, symbol="diamond", size=11, hovertemplate=hover("%{y}"))
    if curve.band:
        low, high = curve.band
        reach = {"array": high - curve.p, "arrayminus": curve.p - low}
        trace["error_y"] = {"type": "data", "symmetric": False, "color": colour, **reach}
    return trace


def _away_from(model: Floats, rates: Floats) -> list[str]:
    """Where each level's count stands, so that the model's mark hides none of its digits."""
    has_room = rates > FLOOR * np.nanmax([model, rates])
    below = np.where(has_room, "bottom center", "middle right")
    return [str(side) for side in np.where(rates >= model, "top center", below)]


def _along(effect: Effect, curve: Curve, name: Phrase, colour: str) -> list[Trace]:
    x, traces = effect.points, []
    if curve.band:
        traces.append(band(x, *curve.band, "", faded(colour, 0.18)))
    return [*traces, line(x, curve.p, name, colour, width=3)]


def _observed(x: Floats, curve: Curve, colour: str, *, alone: bool) -> Trace:
    """Several groups' counts would run into each other, so those are left to the hover."""
    return dots(
        x,
        curve.rates,
        say("observed, with its rows") if alone else "",
        colour,
        symbol="circle-open",
        mode="markers+text" if alone else "markers",
        text=[f"{count:,}" for count in curve.cases.tolist()],
        textposition="middle right" if len(x) <= 4 else "top center",
        textfont={"size": 10, "color": MUTED},
        cliponaxis=False,
        hovertemplate=hover(say("Observed: {rate}; rows: {count}", rate="%{y}", count="%{text}")),
    )
