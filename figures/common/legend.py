"""A legend whose entries follow one another like words."""

from collections.abc import Sequence

from figures.theme import Trace

# Plotly wraps entries into columns as wide as the widest, but gives each group its own width.
LEGEND = {
    "orientation": "h",
    "xref": "container",
    "x": 0,
    "yref": "container",
    "y": 0,
    "yanchor": "bottom",
    "traceorder": "grouped",
    "tracegroupgap": 0,
    "indentation": -3,
    "font": {"size": 11},
}


def flowing(traces: Sequence[Trace]) -> list[Trace]:
    return [
        trace | {"legendgroup": str(place)} if trace.get("showlegend") else trace
        for place, trace in enumerate(traces)
    ]
