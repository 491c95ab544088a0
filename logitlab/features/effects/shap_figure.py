"""A beeswarm of SHAP values: a line for each feature, and on it a point for each row."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from core.arrays import Array, Floats, Ints
from logitlab.features.effects.shap import Swarm, extreme_levels
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import (
    INK,
    MUTED,
    axis,
    dots,
    faded,
    figure,
    hover,
    named_axis,
    texts_at,
)
from logitlab.preparing.dataset import Observations
from logitlab.preparing.feature import Feature
from logitlab.text.message import Phrase, say

# One trace for each, since points that share a colour are redrawn much faster.
POINT_STYLES = (
    (say("low"), "#2b8cde", "circle"),
    (say("middle"), "#a58bd0", "circle"),
    (say("high"), "#e0336b", "circle"),
    (say("category"), MUTED, "circle"),
    (say("missing"), MUTED, "x-thin"),
)
LEVEL, BLANK = 3, 4  # places in POINT_STYLES, after those of the thirds
PILES = 60  # across the axis
HALF_HEIGHT = 0.25  # of a line's tallest pile
LABEL_HEIGHT, LABEL_FONT = 0.36, {"size": 10, "color": INK}


def swarm_figure(
    data: Observations,
    swarm: Swarm,
    features: Sequence[int],
    scale: Phrase,
    title: Phrase,
    limits: tuple[float, float],
) -> Figure:
    """The beeswarm of these features. A click reports the row's number."""
    drawn = swarm.drawn
    values, shap = data.values[swarm.rows[drawn]], swarm.values[drawn]
    x = shap[:, features].T.ravel()
    y = np.concatenate([line + _piled(shap[:, j], limits) for line, j in enumerate(features)])
    kinds = np.concatenate([_styles_of(data.features[j], values[:, j]) for j in features])
    texts = np.concatenate([_described(data.features[j], values[:, j]) for j in features])
    numbers = np.tile(data.row_numbers[swarm.rows[drawn]], len(features))
    words = say("Row {number}", number="%{customdata}")
    points = [
        dots(
            x[own].astype(np.float32),
            y[own].astype(np.float32),
            name,
            marker={
                "color": faded(colour, 0.75),
                "symbol": symbol,
                "size": 5,
                "line": {"color": colour, "width": int(kind == BLANK)},
            },
            customdata=numbers[own].tolist(),
            text=texts[own].tolist(),
            hovertemplate=hover(f"{words}<br>%{{text}}: %{{x}}"),
        )
        for kind, (name, colour, symbol) in enumerate(POINT_STYLES)
        if (own := kinds == kind).any()
    ]
    names = [data.features[j].name for j in features]
    lines = named_axis(
        say("Predictor"), names, 110, range=[len(names) - 0.5, -0.7], fixedrange=True
    )
    picture = figure(
        [*points, *_level_labels(data, swarm, features, limits)],
        axis(scale, range=list(limits), zeroline=True, zerolinecolor=MUTED),
        lines,
        title,
        height=swarm_height(len(names)),
    )
    return with_table(
        picture,
        [say("Row"), *data.feature_names],
        lambda: zip(data.row_numbers[swarm.rows], *swarm.values.T, strict=True),
    )


def swarm_height(lines: int) -> int:
    return max(300, 130 + 42 * lines)


def swarm_limits(*swarms: Swarm) -> tuple[float, float]:
    """The axis's limits, rounded so that they seldom change while a slider moves."""
    drawn = np.array([each.values[each.drawn] for each in swarms])
    low, high = min(float(drawn.min()), 0.0), max(float(drawn.max()), 0.0)
    step = 10 ** np.floor(np.log10(high - low or 1.0)) / 2
    return float(step * np.floor(low / step - 0.2)), float(step * np.ceil(high / step + 0.2))


def _piled(x: Floats, limits: tuple[float, float]) -> Floats:
    """Vertical offsets: points at about one place go above and below the line in turn."""
    piles = np.round(x * PILES / (limits[1] - limits[0]))
    order = np.argsort(piles, kind="stable")
    place = np.empty(len(x))
    place[order] = np.arange(len(x)) - np.searchsorted(piles[order], piles[order])
    layers = np.ceil(place / 2)
    return np.asarray(layers * (-1) ** place * HALF_HEIGHT / max(layers.max(), 3))


def _styles_of(feature: Feature, values: Floats) -> Ints:
    """Each value's place in POINT_STYLES. Ranks are stretched, so of two values one is high."""
    kinds, present = np.full(len(values), BLANK), ~np.isnan(values)
    if feature.levels:
        kinds[present] = LEVEL
    elif present.any():
        ranks = pd.Series(values[present]).rank().to_numpy()
        share = (ranks - ranks.min()) / np.ptp(ranks) if np.ptp(ranks) else np.full(len(ranks), 0.5)
        kinds[present] = np.digitize(share, [1 / 3, 2 / 3])
    return kinds


def _described(feature: Feature, values: Floats) -> Array:
    found, places = np.unique(values, return_inverse=True)
    texts = map(feature.describe, found.tolist())
    return np.array([plain(text) if feature.levels else str(text) for text in texts])[places]


def _level_labels(
    data: Observations, swarm: Swarm, features: Sequence[int], limits: tuple[float, float]
) -> Iterator[Trace]:
    """Labels for each category's extreme levels, since levels have no order to colour by."""
    lines, left, right = [], [], []
    for line, j in enumerate(features):
        feature, levels = data.features[j], data.values[swarm.rows, j]
        if feature.levels and (ends := extreme_levels(levels, swarm.values[:, j])):
            lowering, raising = (plain(feature.describe(level), 120) for level in ends)
            lines.append(line - LABEL_HEIGHT)
            left.append(f"← {lowering}")
            right.append(f"{raising} →")
    if not lines:
        return
    for end, texts, side in ((limits[0], left, "middle right"), (limits[1], right, "middle left")):
        yield texts_at([end] * len(lines), lines, texts, LABEL_FONT, textposition=side)
