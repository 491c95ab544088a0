"""Where none or several of one-vs-rest's models claim a point."""

import plotly.graph_objects as go

from analysis.common.surface import Plane
from analysis.linear.multiclass import claims_of
from core.arrays import Floats
from figures.common.plane import plane_axes
from figures.common.points import point_traces
from figures.common.surface import region
from figures.theme import MUTED, figure
from text.message import say


def claims_figure(plane: Plane, raw_scores: Floats) -> go.Figure:
    claims = claims_of(raw_scores)
    regions = [
        region(plane, claims == 0, say("no model claims it"), MUTED),
        region(plane, claims > 1, say("several claim it")),
    ]
    return figure(
        [*regions, *point_traces(plane)],
        *plane_axes(plane),
        say("Where none or several say “mine”"),
    )
