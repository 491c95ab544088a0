"""One column's effect on the probability, and the ranking that picks the column."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from core.arrays import Floats
from logitlab.features.effects.drivers import ColumnRanking
from logitlab.features.effects.partial_dependence import Curve, Effect
from logitlab.kit.charts.bars import rows_figure
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import (
    ACCENT,
    COLOURS,
    INK,
    MUTED,
    axis,
    band,
    dots,
    faded,
    feature_axis,
    figure,
    hover,
    line,
    named_axis,
)
from logitlab.preparing.feature import Feature
from logitlab.text.message import Phrase, say
from logitlab.text.table import Cell, estimate_cell

MOST_RANKED, HEIGHT = 12, 400
DODGE = 0.16  # between the marks at one level
FLOOR = 0.1  # of the chart's height; under a mark that low, a count would meet the axis


def ranking_figure(
    ranking: ColumnRanking, names: Sequence[str], chosen: int, *, is_waiting: bool = False
) -> Figure:
    """The ranking as bars. The chosen column is outlined, and shown however low it ranks."""
    shown = ranking.columns[:MOST_RANKED]
    if lower := [each for each in ranking.columns[MOST_RANKED:] if each.feature == chosen]:
        shown[-1:] = lower
    colours = [ACCENT if each.is_driver or not ranking.is_measured else MUTED for each in shown]
    labels = [names[each.feature] for each in shown]

    def bars(name: Phrase, lengths: list[float], width: float, **marker: Any) -> Trace:
        return {
            "type": "bar",
            "orientation": "h",
            "name": plain(name, 300),
            "showlegend": ranking.is_measured,
            "y": list(range(len(shown))),
            "x": np.round(lengths, 4),
            "width": width,
            "marker": marker,
            "opacity": 0.4 if is_waiting else 1,
            "customdata": [each.feature for each in shown],
            "hovertext": [plain(label, 600) for label in labels],
            "hovertemplate": hover("%{hovertext}: %{x}"),
        }

    outlines = {"color": INK, "width": [1.5 * (each.feature == chosen) for each in shown]}
    pale = [faded(colour, 0.35) for colour in colours]
    traces = [bars(say("alone"), [each.alone for each in shown], 0.8, color=pale, line=outlines)]
    across = axis(say("Mean change in log-odds"), rangemode="nonnegative")
    if ranking.is_measured:
        added = [each.added or 0 for each in shown]
        traces.append(bars(say("added to the other drivers"), added, 0.4, color=ACCENT))
        title = say("Reduction in log loss")
        across = axis(title, tickformat=".1~%", hoverformat=".1%", rangemode="nonnegative")
    title = say("Updates when you release the slider…") if is_waiting else say("What matters most")
    return rows_figure(traces, labels, across, say("Predictor"), title, barmode="overlay")


def effect_figure(
    effect: Effect, column: Feature, outcome: Phrase, groups: Sequence[Phrase]
) -> Figure:
    traces, modelled = [], []
    x: Floats
    for place, curve in enumerate(effect.curves):
        colour, name = (COLOURS[place], groups[place]) if groups else (ACCENT, say("model"))
        if effect.bins.names:
            shift = DODGE * (place - (len(effect.curves) - 1) / 2)
            x = np.arange(len(curve.p), dtype=np.float64) + shift
            traces.append(_levels(x, curve, name, colour))
        else:
            x = effect.bins.points
            traces += _along(effect.points, curve, name, colour)
        modelled.append(traces[-1])
        if curve.rates is not None:
            observed = _observed(x, curve, colour if groups else MUTED, alone=not groups)
            if effect.bins.names and not groups:
                observed |= {"x": x + DODGE, "textposition": _away_from(curve.p, curve.rates)}
            traces.append(observed)
    if effect.blank is not None and not groups:
        ends = [-0.3, len(x) - 0.7] if effect.bins.names else effect.points[[0, -1]]
        traces.append(line(ends, [effect.blank] * 2, say("model, if missing"), ACCENT, dash="dash"))
    across = (
        named_axis(column.name, effect.bins.names, 110)
        if effect.bins.names
        else feature_axis(column)
    )
    up = axis(
        say("Probability of {label}", label=outcome),
        tickformat=".0%",
        hoverformat=".1%",
        rangemode="tozero",
    )
    picture = figure(traces, across, up, height=HEIGHT)
    with_ghost(picture, modelled, scale=(tuple(effect.bins.names), tuple(groups)))
    header: list[Phrase] = [*([say("Group")] if groups else []), column.name, say("Probability")]
    rows = partial(_effect_rows, effect, column, groups)
    return with_table(picture, header, rows)


def _effect_rows(effect: Effect, column: Feature, groups: Sequence[Phrase]) -> Iterator[list[Cell]]:
    names = effect.bins.names or list(map(column.shown, effect.points))
    for place, curve in enumerate(effect.curves):
        intervals = zip(*curve.band, strict=True) if curve.band else [None] * len(names)
        for name, p, interval in zip(names, curve.p, intervals, strict=True):
            yield [*groups[place : place + 1], name, estimate_cell(p, interval)]
    if effect.blank is not None and not groups:
        yield [column.describe(np.nan), effect.blank]


def _levels(x: Floats, curve: Curve, name: Phrase, colour: str) -> Trace:
    trace = dots(x, curve.p, name, colour, symbol="diamond", size=11, hovertemplate=hover("%{y}"))
    if curve.band:
        low, high = curve.band
        whiskers = {"array": high - curve.p, "arrayminus": curve.p - low}
        trace["error_y"] = {"type": "data", "symmetric": False, "color": colour, **whiskers}
    return trace


def _away_from(model: Floats, rates: Floats) -> list[str]:
    """Where each level's count stands, so that the model's mark hides none of its digits."""
    has_room = rates > FLOOR * np.nanmax([model, rates])
    below = np.where(has_room, "bottom center", "middle right")
    return [str(side) for side in np.where(rates >= model, "top center", below)]


def _along(x: Floats, curve: Curve, name: Phrase, colour: str) -> list[Trace]:
    shaded = [band(x, *curve.band, "", faded(colour, 0.18))] if curve.band else []
    return [*shaded, line(x, curve.p, name, colour, width=3)]


def _observed(x: Floats, curve: Curve, colour: str, *, alone: bool) -> Trace:
    """The observed rates as dots, with counts only if `alone`: several groups' would collide."""
    return dots(
        x,
        curve.rates,
        say("observed (number of rows)") if alone else "",
        colour,
        symbol="circle-open",
        mode="markers+text" if alone else "markers",
        text=[f"{count:,}" for count in curve.cases.tolist()],
        textposition="middle right" if len(x) <= 4 else "top center",
        textfont={"size": 10, "color": MUTED},
        cliponaxis=False,
        hovertemplate=hover(say("Observed: {rate}; rows: {count}", rate="%{y}", count="%{text}")),
    )
