"""Confusion matrices, and the ROC, precision-recall and calibration curves."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from analysis.common.evaluation import Curves, Score
from core.arrays import Floats, Ints
from figures.theme import (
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
    line,
    named_axis,
    xy,
)

UNIT = [-0.02, 1.02]
MODEL_LOOKS = ((INK, "circle"), (ACCENT, "square"))


def confusion_figure(classes: Sequence[str], confusion: Ints, title: str) -> go.Figure:
    names = [["TN", "FP"], ["FN", "TP"]] if len(classes) == 2 else None
    text = [
        [f"{count:,}" + (f"<br>{names[i][j]}" if names else "") for j, count in enumerate(row)]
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
        "hovertemplate": "Actual %{y}, predicted %{x}: %{text}<extra></extra>",
    }
    rows = named_axis("Actual class", classes, 110, autorange="reversed")
    return figure(
        [cells],
        named_axis("Predicted class", classes, 110),
        rows,
        title,
        height=min(900, max(270, 170 + 26 * len(classes))),
    )


def curve_figures(
    models: Mapping[str, Sequence[Curves]],
    class_numbers: Sequence[int],
    part: str,
    score: Score | None = None,
) -> list[go.Figure]:
    """One model's curves in the classes' colours, or two models' in their own."""
    roc: list[Trace] = []
    precision: list[Trace] = []
    calibration: list[Trace] = []
    for (model, curves), look in zip(models.items(), MODEL_LOOKS, strict=False):
        for curve in curves:
            number = class_numbers[curve.label]
            name, (colour, symbol) = (
                (model, look)
                if len(models) > 1
                else (curve.name, (class_colour(number), class_shape(number)))
            )
            roc.append(line(*xy(curve.roc), f"{name}, area {curve.auc:.3f}", colour))
            precision.append(
                line(
                    *xy(curve.precision_recall),
                    f"{name}, average {curve.average_precision:.3f}",
                    colour,
                )
            )
            calibration.append(
                dots(
                    *xy(curve.calibration),
                    name,
                    colour,
                    symbol=symbol,
                    size=7,
                    mode="lines+markers",
                )
            )
    if score is not None and len(score.confusion) == 2 and score.confusion.sum(axis=1).all():
        false_rate, recall = score.confusion[:, 1] / score.confusion.sum(axis=1)
        roc.append(dots([false_rate], [recall], "threshold"))
        precision.append(dots([recall], [score.per_class("Precision")[1].value], "threshold"))
    diagonal = line([0, 1], [0, 1], colour=MUTED, dash="dot", width=1, hoverinfo="skip")

    def square(traces: list[Trace], x: str, y: str, title: str) -> go.Figure:
        return figure(
            traces,
            axis(x, range=UNIT),
            axis(y, range=UNIT),
            f"{title}, {part.lower()} rows",
            height=340 + 18 * len(calibration),
        )

    return [
        square([diagonal, *roc], "False positive rate", "Recall", "ROC"),
        square(precision, "Recall", "Precision", "Precision and recall"),
        square([diagonal, *calibration], "Predicted probability", "Observed share", "Calibration"),
    ]


def fold_figure(folds: Mapping[str, Floats], column: int, score: str) -> go.Figure:
    names, values = list(folds), np.array([each[:, column] for each in folds.values()])
    paired = [line([0, 1], pair, colour=MUTED, width=1, hoverinfo="skip") for pair in values.T]
    points = [
        dots([i] * values.shape[1], values[i], colour=colour, symbol=symbol)
        for i, (colour, symbol) in enumerate(MODEL_LOOKS)
    ]
    return figure(
        [*paired, *points],
        named_axis("Model; a line joins one fold", names, range=[-0.5, 1.5]),
        score,
        f"{score} in each fold",
        height=320,
    )


def agreement_figure(
    classes: Sequence[str],
    class_numbers: Sequence[int],
    y: Ints,
    row_numbers: Ints,
    p: Floats,
    of: str,
) -> go.Figure:
    """`p` is (2, rows): the linear model's probabilities, then the trees'."""
    hover = "Row %{customdata}: %{x:.1%} against %{y:.1%}<extra></extra>"
    points = [
        dots(
            *xy(p[:, y == k]),
            name,
            class_colour(number),
            symbol=class_shape(number),
            size=7,
            customdata=row_numbers[y == k],
            hovertemplate=hover,
        )
        for k, (name, number) in enumerate(zip(classes, class_numbers, strict=True))
    ]
    diagonal = line([0, 1], [0, 1], colour=MUTED, dash="dot", width=1, hoverinfo="skip")
    return figure(
        [diagonal, *points],
        axis("Linear model", range=UNIT),
        axis("Boosted trees", range=UNIT),
        f"Probability of {of}",
    )
