"""Confusion matrices, and the ROC, precision-recall and calibration curves."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core import metrics
from core.arrays import Array
from logitlab.features.evaluation.scores import Curves, Score
from logitlab.kit.charts.theme import (
    ACCENT,
    INK,
    MUTED,
    Trace,
    axis,
    class_colour,
    class_shape,
    dots,
    faded,
    figure,
    hover,
    line,
    named_axis,
    xy,
)
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.splitting import PART_ROWS, Part
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import tallied

UNIT = [-0.02, 1.02]
MODEL_STYLES = ((INK, "circle"), (ACCENT, "square"))


def confusion_figure(classes: Sequence[Phrase], confusion: Array, title: Message) -> go.Figure:
    names = [["TN", "FP"], ["FN", "TP"]] if len(classes) == 2 else None
    text = [
        [tallied(count) + (f"<br>{names[i][j]}" if names else "") for j, count in enumerate(row)]
        for i, row in enumerate(confusion)
    ]
    cells = {
        "type": "heatmap",
        "z": confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1),
        "zmin": 0,
        "zmax": 1,
        "text": text,
        "texttemplate": "%{text}" if len(classes) <= 15 else "",
        "textfont": {"color": INK, "size": 14 if len(classes) < 7 else 10},
        "colorscale": [[0, faded(ACCENT, 0.05)], [1, faded(ACCENT, 0.6)]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": hover(
            say(
                "Actual {actual}, predicted {predicted}: {rows}",
                actual="%{y}",
                predicted="%{x}",
                rows="%{text}",
            )
        ),
    }
    rows = named_axis(say("Actual class"), classes, 110, autorange="reversed")
    return figure(
        [cells],
        named_axis(say("Predicted class"), classes, 110),
        rows,
        title,
        height=min(900, max(270, 170 + 26 * len(classes))),
    )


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
) -> list[go.Figure]:
    """One model's curves in the classes' colours, or two models' in their own."""
    drawn = list(_styled(models, data))
    roc, precision = list(map(_roc, drawn)), list(map(_precision, drawn))
    if score is not None and len(score.confusion) == 2 and score.confusion.sum(axis=1).all():
        false_rate, recall = score.confusion[:, 1] / score.confusion.sum(axis=1)
        share_right = metrics.precision(score.confusion, 1).value
        roc.append(dots([false_rate], [recall], say("threshold")))
        precision.append(dots([recall], [share_right], say("threshold")))

    def square(traces: list[Trace], x: Message, y: Message, name: Message) -> go.Figure:
        title = say("{chart}, {rows}", chart=name, rows=PART_ROWS[part])
        height = 340 + 18 * len(drawn)
        return figure(traces, axis(x, range=UNIT), axis(y, range=UNIT), title, height=height)

    calibration = [diagonal(), *map(_calibration, drawn)]
    return [
        square([diagonal(), *roc], say("False positive rate"), say("Recall"), say("ROC")),
        square(precision, say("Recall"), say("Precision"), say("Precision and recall")),
        square(
            calibration, say("Predicted probability"), say("Observed share"), say("Calibration")
        ),
    ]


def diagonal() -> Trace:
    return line([0, 1], [0, 1], colour=MUTED, dash="dot", width=1, hoverinfo="skip")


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
    name = say("{name}, area {area:.3f}", name=drawn.name, area=drawn.curves.auc)
    return line(*xy(drawn.curves.roc), name, drawn.colour)


def _precision(drawn: _StyledCurves) -> Trace:
    name = say("{name}, average {mean:.3f}", name=drawn.name, mean=drawn.curves.average_precision)
    return line(*xy(drawn.curves.precision_recall), name, drawn.colour)


def _calibration(drawn: _StyledCurves) -> Trace:
    look: dict[str, Any] = {"symbol": drawn.symbol, "size": 7, "mode": "lines+markers"}
    found = drawn.curves.calibration
    low, high = np.abs(found.intervals - found.observed)
    colour = faded(drawn.colour, 0.5)
    look["error_y"] = {
        "array": high,
        "arrayminus": low,
        "color": colour,
        "thickness": 1,
        "width": 2,
    }
    return dots(found.predicted, found.observed, drawn.name, drawn.colour, **look)
