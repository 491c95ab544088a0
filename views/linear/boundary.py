"""Where a linear model's boundary lies, in words."""

import numpy as np

from analysis.common.surface import Plane, surface
from analysis.linear.model import LinearModel, boundary_equation
from text.lists import quoted


def boundary_sentence(model: LinearModel, plane: Plane, threshold: float) -> str:
    axes = tuple(axis.feature for axis in plane.axes)
    equation = boundary_equation(model, plane.held, axes, threshold)
    sides = np.unique(surface(plane, model)[..., 1] >= threshold).astype(int)
    everywhere = quoted(plane.classes[sides[0]])
    if equation is None:
        return (
            "There is no boundary, because the axes have no weight: every prediction in this"
            f" picture is {everywhere}."
        )
    if len(sides) == 1:
        return (
            f"Boundary: {equation}. No point of this picture lies across it, so every prediction"
            f" here is {everywhere}."
        )
    return f"Boundary: {equation}."
