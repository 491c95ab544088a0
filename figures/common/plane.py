"""The axes of a decision surface."""

from typing import Any

from analysis.common.surface import Axis, Plane
from figures.theme import axis, named_axis
from text.message import Message, say

TILE_FIGURES_AT = 1.2  # with one feature, above the curves


def plane_axes(plane: Plane) -> tuple[dict[str, Any], dict[str, Any]]:
    if len(plane.axes) == 2:
        return _axis(plane.axes[0]), _axis(plane.axes[1])
    top = TILE_FIGURES_AT + 0.16 if plane.is_tiled else 1.08
    return _axis(plane.axes[0]), axis(
        probability_of(plane), range=[-0.14, top], tickvals=[0, 0.25, 0.5, 0.75, 1]
    )


def probability_of(plane: Plane) -> Message:
    if len(plane.classes) == 2:
        return say("Probability of {label}", label=plane.classes[1])
    return say("Probability")


def _axis(along: Axis) -> dict[str, Any]:
    if along.labels:
        return named_axis(along.name, along.labels, 110, range=along.limits)
    ticks = {"tickvals": along.ticks} if along.ticks else {}
    return axis(along.name, range=along.limits, showgrid=False, **ticks)
