"""Where none or several of one-vs-rest's models claim a point."""

import plotly.graph_objects as go

from analysis.common.surface import Plane
from analysis.linear.multiclass import unclaimed_and_contested
from core.arrays import Floats
from figures.common.legend import LEGEND, flowing
from figures.common.plane import plane_axes
from figures.common.points import point_traces
from figures.common.surface import region
from figures.theme import MUTED, figure
from text.message import say


def claims_figure(plane: Plane, raw_scores: Floats) -> go.Figure:
    unclaimed, contested = unclaimed_and_contested(plane, raw_scores)
    regions = [
        region(unclaimed, say("no model claims it"), MUTED),
        region(contested, say("several claim it")),
    ]
    return figure(
        flowing([*regions, *point_traces(plane)]),
        *plane_axes(plane),
        say("Where none or several say “mine”"),
        legend=LEGEND,
    )
