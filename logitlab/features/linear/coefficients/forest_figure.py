"""The forest plot: odds ratios with their intervals."""

import math
from collections.abc import Sequence

import numpy as np

from logitlab.features.linear.coefficients.contrasts import FeatureContrast
from logitlab.features.linear.coefficients.estimates import Coefficient
from logitlab.features.linear.estimates_view import term_with_unit
from logitlab.kit.charts.bars import rows_figure
from logitlab.kit.charts.figure import Figure, with_table
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import INK, axis, dots, line, rule
from logitlab.text.message import Phrase, say, verbatim
from logitlab.text.numbers import number, ratio
from logitlab.text.table import Cell, estimate_cell

LARGEST_LOG_RATIO = math.log(1e6)


def forest_figure(rows: Sequence[Coefficient], colour: str, title: Phrase) -> Figure:
    """A forest plot on a log scale, so that halving the odds is as long as doubling them."""
    names = list(map(_name, rows))
    centres = np.clip([row.log_ratio for row in rows], -LARGEST_LOG_RATIO, LARGEST_LOG_RATIO)
    ends = np.clip(
        [row.log_interval or (row.log_ratio,) * 2 for row in rows],
        -LARGEST_LOG_RATIO,
        LARGEST_LOG_RATIO,
    )
    places = np.arange(len(rows))
    gaps = np.full(len(rows), np.nan)
    whiskers = line(
        np.column_stack([ends, gaps]).ravel(), np.repeat(places, 3), colour=colour, hoverinfo="skip"
    )
    hover = [
        f"{plain(name, 600)}: × {plain(ratio(row.log_ratio))}"
        for name, row in zip(names, rows, strict=True)
    ]
    points = dots(
        centres, places, colour=colour, hovertext=hover, hovertemplate="%{hovertext}<extra></extra>"
    )
    low, high = min(0.0, ends.min()), max(0.0, ends.max())
    room = 0.07 * (high - low) or 0.1
    ticks = _ratio_ticks(low - room, high + room)
    x = axis(
        say("Odds ratio"),
        range=[low - room, high + room],
        tickvals=np.log(ticks).tolist(),
        ticktext=[number(tick, 7) for tick in ticks],
    )
    picture = rows_figure(
        [whiskers, points], names, x, say("Term"), title, shapes=[rule(x=0, colour=INK)]
    )
    if contrasts := [row for row in rows if isinstance(row, FeatureContrast)]:  # in no other table
        with_table(picture, [say("Contrast"), title], lambda: map(_contrast_cells, contrasts))
    return with_ghost(picture, [whiskers, points], rows=names)


def _contrast_cells(row: Coefficient) -> list[Cell]:
    interval = np.exp(row.log_interval) if row.log_interval else None
    return [_name(row), estimate_cell(ratio(row.log_ratio).value, interval)]


def _name(row: Coefficient) -> Phrase:
    if not isinstance(row, FeatureContrast):
        return term_with_unit(row)
    name = term_with_unit(row) if row.ends else row.term
    if len(row.partners) > 1:
        return say("{term} (others typical)", term=name)
    for feature, value in row.partners:
        name = verbatim(
            "{term} ({other} = {value})",
            term=name,
            other=feature.name,
            value=feature.describe(value),
        )
    return name


def _ratio_ticks(low: float, high: float) -> list[float]:
    if high - low < 1.5:
        step = 10 ** math.floor(math.log10((high - low) / 2))
        step *= math.ceil((high - low) / step / 7)
        ticks = [1 + step * n for n in range(-20, 21)]
    else:
        digits = (1, 2, 5) if high - low < 6 else (1,)
        ticks = [
            digit * 10.0**power
            for power in range(-6, 7, 1 if high - low < 14 else 2)
            for digit in digits
        ]
    return [tick for tick in ticks if math.exp(low) <= tick <= math.exp(high)]
