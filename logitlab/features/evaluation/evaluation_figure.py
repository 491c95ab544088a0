"""Confusion matrices; ROC, precision-recall and calibration curves; gains, lift and value.

The curves' axes have fixed ranges, so the browser redraws only the marks that a slider moves.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import metrics
from core.arrays import Array, Floats
from core.ranking import Ranking
from logitlab.features.evaluation.scores import Curves, Score
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.theme import (
    ACCENT,
    GRID,
    INK,
    MUTED,
    axis,
    class_colour,
    class_shape,
    dots,
    faded,
    figure,
    guide,
    line,
    named_axis,
    rule,
    shaded_cells,
    xy,
)
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.splitting import PART_ROWS, Part
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import tallied
from logitlab.text.table import Cell, estimate_cell

UNIT = [-0.02, 1.02]
MODEL_STYLES = ((INK, "circle"), (ACCENT, "square"))


SHARES = np.arange(201) / 200
AT_RANDOM = say("at random")
HEIGHT = 360


Points = Callable[[Curves], Iterable[Sequence[Cell]]]


def confusion_figure(classes: Sequence[Phrase], confusion: Array, title: Message) -> Figure:
    names = [["TN", "FP"], ["FN", "TP"]] if len(classes) == 2 else None
    text = [
        [tallied(count) + (f"<br>{names[i][j]}" if names else "") for j, count in enumerate(row)]
        for i, row in enumerate(confusion)
    ]
    hovered = {"actual": "%{y}", "predicted": "%{x}", "rows": "%{text}"}
    cells = shaded_cells(
        confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1),
        text,
        say("Actual {actual}, predicted {predicted}: {rows}", **hovered),
        size=14 if len(classes) < 7 else 10,
        texttemplate="%{text}" if len(classes) <= 15 else "",
    )
    rows = named_axis(say("Actual class"), classes, 110, autorange="reversed")
    columns = named_axis(say("Predicted class"), classes, 110)
    height = min(900, max(270, 170 + 26 * len(classes)))
    picture = figure([cells], columns, rows, title, height=height)
    header = [say("Actual class"), *classes]
    return with_table(picture, header, lambda: zip(classes, *confusion.T, strict=True))


@dataclass(frozen=True)
class _StyledCurves:
    curves: Curves
    name: Phrase
    colour: str
    symbol: str | int


def curve_figures(
    models: Mapping[Message, Sequence[Curves]],
    data: Dataset,
    part: Part,
    score: Score | None = None,
) -> list[Figure]:
    """One model's curves in the classes' colours, or two models' in their own."""
    drawn, whose = list(_styled(models, data)), say("Model") if len(models) > 1 else say("Class")
    roc, precision = list(map(_roc, drawn)), list(map(_precision, drawn))
    if score is not None and len(score.confusion) == 2 and score.confusion.sum(axis=1).all():
        false_rate, recall = score.confusion[:, 1] / score.confusion.sum(axis=1)
        share_right = metrics.precision(score.confusion, 1).value
        roc.append(dots([false_rate], [recall], say("threshold")))
        precision.append(dots([recall], [share_right], say("threshold")))

    def square(
        traces: list[Trace], x: Message, y: Message, name: Message, points: Points
    ) -> Figure:
        title = say("{chart}, {rows}", chart=name, rows=PART_ROWS[part])
        height = 340 + 18 * len(drawn)
        picture = figure(traces, axis(x, range=UNIT), axis(y, range=UNIT), title, height=height)
        named = [each for each in traces if each["name"]]  # all but the diagonal
        labels = tuple(each.curves.label for each in drawn)
        with_ghost(picture, named, scale=labels, depends_on_rows=True)
        return with_table(
            picture,
            [whose, x, y],
            lambda: ([each.name, *point] for each in drawn for point in points(each.curves)),
        )

    calibration = [diagonal(), *map(_calibration, drawn)]
    figures = [
        square(
            [diagonal(), *roc],
            say("False positive rate"),
            say("Recall"),
            say("ROC"),
            lambda curves: curves.roc.T,
        ),
        square(
            precision,
            say("Recall"),
            say("Precision"),
            say("Precision and recall"),
            lambda curves: curves.precision_recall.T,
        ),
        square(
            calibration,
            say("Predicted probability"),
            say("Observed rate"),
            say("Calibration"),
            _calibration_points,
        ),
    ]
    header = [
        whose,
        say("AUC"),
        say("Average precision"),
        say("Calibration slope"),
        say("Calibration intercept"),
    ]
    with_table(figures[0], header, lambda: map(_summary_cells, drawn))
    return figures


def _calibration_points(curves: Curves) -> Iterable[Sequence[Cell]]:
    found = curves.calibration
    return zip(found.predicted, map(estimate_cell, found.observed, found.intervals.T), strict=True)


def _summary_cells(drawn: "_StyledCurves") -> list[Cell]:
    curves = drawn.curves
    fits = curves.calibration.slope, curves.calibration.intercept
    return [
        drawn.name,
        estimate_cell(curves.auc, curves.auc_interval),
        curves.average_precision,
        *(estimate_cell(each.value, each.interval) if each else None for each in fits),
    ]


def diagonal() -> Trace:
    return guide([0, 1], [0, 1])


def _styled(models: Mapping[Message, Sequence[Curves]], data: Dataset) -> Iterator[_StyledCurves]:
    for (title, curves), look in zip(models.items(), MODEL_STYLES, strict=False):
        for each in curves:
            number = data.class_numbers[each.label]
            if len(models) > 1:
                yield _StyledCurves(each, title, *look)
            else:
                yield _StyledCurves(
                    each, data.titles[each.label], class_colour(number), class_shape(number)
                )


def _roc(drawn: _StyledCurves) -> Trace:
    name = say("{name}, AUC {area:.3f}", name=drawn.name, area=drawn.curves.auc)
    return line(*xy(drawn.curves.roc), name, drawn.colour)


def _precision(drawn: _StyledCurves) -> Trace:
    name = say(
        "{name}, average precision {mean:.3f}", name=drawn.name, mean=drawn.curves.average_precision
    )
    return line(*xy(drawn.curves.precision_recall), name, drawn.colour)


def _calibration(drawn: _StyledCurves) -> Trace:
    found = drawn.curves.calibration
    low, high = np.abs(found.intervals - found.observed)
    stroke = {"color": faded(drawn.colour, 0.5), "thickness": 1, "width": 2}
    look: Trace = {"symbol": drawn.symbol, "size": 7, "mode": "lines+markers"}
    look["error_y"] = {"array": high, "arrayminus": low, **stroke}
    return dots(found.predicted, found.observed, drawn.name, drawn.colour, **look)


@dataclass(frozen=True, kw_only=True)
class GainsLine:
    name: Message
    colour: str
    ranked: Ranking
    marked: float | None  # the share that the threshold takes


def gains_figures(
    lines: Sequence[GainsLine], capacity: float | None, rows: Message
) -> list[Figure]:
    """The gains chart and the lift chart. `capacity` is a share of the rows."""
    prevalence = lines[0].ranked.prevalence
    gains = [
        guide([0, 1], [0, 1], AT_RANDOM),
        line([0, prevalence, 1], [0, 1, 1], say("perfect"), MUTED, dash="dash", width=1),
        *(line(SHARES, each.ranked.gains(SHARES), each.name, each.colour) for each in lines),
    ]
    lifts = [each.ranked.gains(SHARES[1:]) / SHARES[1:] for each in lines]
    lift = [guide([0, 1], [1, 1], AT_RANDOM)]
    lift += [line(SHARES[1:], y, e.name, e.colour) for e, y in zip(lines, lifts, strict=True)]
    if marks := [(e.marked, float(e.ranked.gains(e.marked))) for e in lines if e.marked]:
        taken, found = np.array(marks).T
        gains.append(dots(taken, found, say("threshold")))
        lift.append(dots(taken, found / taken, say("threshold")))

    def chart(traces: list[Trace], y: dict[str, Any], name: Message) -> Figure:
        picture = figure(
            traces,
            _shares(say("Rows flagged, highest probability first")),
            y,
            say("{chart}, {rows}", chart=name, rows=rows),
            shapes=[] if capacity is None else [_over_capacity(capacity, 1)],
            height=HEIGHT,
        )
        return with_ghost(picture, traces, depends_on_rows=True)

    times = axis(say("Lift over random selection"), range=[0, 1.08 * float(np.max(lifts))])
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
) -> list[Figure]:
    """A chart of value against the threshold for each model, all on one scale."""
    everything = np.concatenate([curve for each in models for curve in each.values.values()])
    room = 0.08 * float(np.ptp(everything)) or 1.0
    span = [float(everything.min()) - room, float(everything.max()) + room]

    def chart(model: ValueLines) -> Figure:
        picture = figure(
            [*_value_traces(thresholds, model), _current_threshold(current, span)],
            axis(say("Threshold"), range=[0, 1]),
            axis(unit, range=span, hoverformat=",.6~r", tickformat=",~r"),
            model.title,
            shapes=[] if model.too_low is None else [_over_capacity(0, model.too_low)],
            height=HEIGHT,
        )
        header = [say("Threshold"), *model.values]
        return with_table(
            picture, header, lambda: zip(thresholds, *model.values.values(), strict=True)
        )

    return list(map(chart, models))


def _value_traces(thresholds: Floats, lines: ValueLines) -> list[Trace]:
    traces = [
        line(thresholds, curve, name, colour)
        for (name, curve), colour in zip(lines.values.items(), (ACCENT, INK), strict=False)
    ]
    if lines.best is not None:
        height = np.interp(lines.best, thresholds, next(iter(lines.values.values())))
        traces.append(dots([lines.best], [height], say("best"), ACCENT, symbol="diamond", size=12))
    return traces


def _current_threshold(threshold: float, span: list[float]) -> Trace:
    return line([threshold] * 2, span, say("current"), INK, dash="dot", width=1.5, hoverinfo="skip")
