"""Cross-validated costs: over the grid, and round by round."""

import math
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.boosting.tuning import Trial, Tuning
from figures.theme import (
    ACCENT,
    INK,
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
from text import counts
from text.message import say
from text.numbers import fixed, number

HEIGHT = 440


def grid_figure(tuning: Tuning, sliders: Trial) -> go.Figure:
    """A click reports the cell's place in `tuning.cells`."""
    best, shape = tuning.best, (len(tuning.depths), len(tuning.rates))
    excess = np.array([max(cell.cost - best.cost, 0.0) for cell in tuning.cells])
    # By standard errors, so that differences which mean nothing are not painted as large.
    scale = max(best.error, 1e-9)
    decimals = 3 - math.floor(math.log10(max(best.cost, 1e-4)))
    labels = [
        f"{'★ ' if cell is best else ''}{fixed(cell.cost, decimals)}"
        f"<br>{counts.rounds(cell.rounds)}"
        for cell in tuning.cells
    ]
    cells = {
        "type": "heatmap",
        "z": (scale / (scale + excess)).reshape(shape),
        "zmin": 0,
        "zmax": 1,
        "text": np.reshape(labels, shape).tolist(),
        "customdata": np.arange(len(labels)).reshape(shape).tolist(),
        "texttemplate": "%{text}",
        "textfont": {"color": INK, "size": 12},
        "colorscale": [[0, faded(ACCENT, 0.02)], [1, faded(ACCENT, 0.6)]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": hover(say("Depth {depth}, η = {rate}", depth="%{y}", rate="%{x}")),
    }
    return figure(
        [cells],
        named_axis(say("Rate η"), list(map(number, tuning.rates)), fixedrange=True),
        named_axis(
            say("Depth"), list(map(str, tuning.depths)), autorange="reversed", fixedrange=True
        ),
        say("Held-out loss at the best round"),
        shapes=[_outline(tuning, sliders)] if tuning.cell(sliders.depth, sliders.rate) else [],
        height=HEIGHT,
    )


def _outline(tuning: Tuning, trial: Trial) -> dict[str, Any]:
    x, y = tuning.rates.index(trial.rate), tuning.depths.index(trial.depth)
    corners = {"x0": x - 0.49, "x1": x + 0.49, "y0": y - 0.48, "y1": y + 0.48}
    return {"type": "rect", "line": {"color": INK, "width": 2}, **corners}


def curves_figure(best: Trial, sliders: Trial) -> go.Figure:
    mean, error, own = best.costs.mean, best.costs.error, sliders.costs.mean[: sliders.rounds + 1]
    x = np.arange(float(len(mean)))
    traces: list[Trace] = [
        band(x, mean - error, mean + error, say("± one standard error"), faded(ACCENT, 0.18)),
        line(x, mean, say("the best cell"), ACCENT, width=2.5),
        line(np.arange(float(len(own))), own, say("the sliders"), dash="dot"),
        dots([best.rounds], [best.cost], colour=ACCENT, symbol="star", size=13),
        dots([sliders.rounds], [sliders.cost]),
    ]
    return figure(
        traces,
        say("Rounds"),
        axis(say("Log loss on held-out folds")),
        say("Held-out loss after each round"),
        height=HEIGHT,
    )
