"""Where none or several of one-vs-rest's models claim a point."""

import plotly.graph_objects as go

from analysis.common.surface import Plane
from core.arrays import Floats
from figures.common.surface import plane_axes, point_traces, region
from figures.theme import MUTED, figure


def claims_figure(plane: Plane, raw_scores: Floats) -> go.Figure:
    claims = (raw_scores >= 0.5).sum(axis=-1)
    regions = [
        region(plane, claims == 0, "no model claims it", MUTED),
        region(plane, claims > 1, "several claim it"),
    ]
    return figure(
        [*regions, *point_traces(plane)], *plane_axes(plane), "Where none or several say “mine”"
    )
