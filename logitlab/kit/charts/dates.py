"""An axis of days since 1970, labelled as dates.

Plotly's own date axis would need every trace and every click converted, so the values stay numbers.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from logitlab.text.numbers import date_text

MOST_TICKS = 5
# Between ticks: NumPy's unit of time, and how many of them.
STEPS = [
    *(("m", minutes) for minutes in (1, 5, 15, 60, 180, 360, 720)),
    *(("D", days) for days in (1, 2, 7, 14)),
    *(("M", months) for months in (1, 2, 3, 6)),
    *(("Y", years) for years in (1, 2, 5, 10, 20, 50, 100, 1000, 10_000)),
]


def with_dates(
    axis: dict[str, Any], traces: Sequence[dict[str, Any]], letter: str
) -> tuple[dict[str, Any], Sequence[dict[str, Any]]]:
    """The axis with dates as its ticks, and the traces with dates in their hover labels.

    An axis that `feature_axis` has not marked as one of dates comes back as it is.
    """
    if "dates" not in axis:
        return axis, traces
    axis = dict(axis)
    with_time, slot = axis.pop("dates") == "with time", f"%{{{letter}}}"

    def texts(days: Any) -> list[str]:
        days = np.asarray(days, dtype=float)
        return ["" if np.isnan(day) else date_text(day, with_time=with_time) for day in days]

    def hovered(trace: dict[str, Any]) -> dict[str, Any]:
        if slot not in trace.get("hovertemplate", ""):
            return trace
        field = "text" if "hovertext" in trace else "hovertext"
        template = trace["hovertemplate"].replace(slot, f"%{{{field}}}")
        return trace | {"hovertemplate": template, field: texts(trace[letter])}

    if "tickvals" in axis:
        axis["ticktext"] = texts(axis["tickvals"])
    else:
        drawn = axis.get("range") or np.hstack([np.asarray(t[letter], float) for t in traces])
        axis |= _ticks(float(np.nanmin(drawn)), float(np.nanmax(drawn)), with_time)
    return axis, list(map(hovered, traces))


def _ticks(low: float, high: float, with_time: bool) -> dict[str, Any]:
    """Round dates between two days, at the shortest step that gives few enough."""
    ends = (np.clip([low, high], -719_162, 2_932_896) * 86_400).astype("M8[s]")
    for unit, size in (step for step in STEPS if with_time or step[0] != "m"):
        first, last = ends.astype(f"M8[{unit}]").astype(int) + (1970 if unit == "Y" else 0)
        if last // size - first // size <= MOST_TICKS:
            break
    counts = size * np.arange(first // size, last // size + 1) - (1970 if unit == "Y" else 0)
    ticks = counts.astype(f"M8[{unit}]")
    days = ticks.astype("M8[s]").astype(float) / 86_400
    return {"tickvals": days.tolist(), "ticktext": [str(t).replace("T", "<br>") for t in ticks]}
