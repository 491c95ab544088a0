"""Two models' scores and probabilities, side by side."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from core.arrays import Floats, Ints
from figures.common.evaluation import MODEL_LOOKS, UNIT, diagonal
from figures.theme import MUTED, axis, class_colour, class_shape, dots, figure, line, named_axis, xy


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
    return figure(
        [diagonal(), *points],
        axis("Linear model", range=UNIT),
        axis("Boosted trees", range=UNIT),
        f"Probability of {of}",
    )
