"""Where a two-class linear model's boundary lies in a picture."""

from dataclasses import dataclass

import numpy as np

from analysis.common.surface import Plane, surface
from analysis.linear.model import LinearModel
from core.linear.losses import logit


@dataclass(frozen=True)
class Boundary:
    """The terms that the axes move add up to `constant` on it."""

    terms: list[tuple[float, str]]  # each with its coefficient; none if the axes have no weight
    constant: float
    only_class: int | None  # if the whole picture is on one side


def boundary_in(plane: Plane, model: LinearModel, threshold: float) -> Boundary:
    axes = {axis.feature for axis in plane.axes}
    terms, intercept, coef = model.schema.terms, model.theta[0, 0], model.theta[0, 1:]
    moving = np.array([bool(term.features & axes) for term in terms])
    held = intercept + coef[~moving] @ model.schema.transform(plane.held[None])[0, ~moving]
    sides = np.unique(surface(plane, model)[..., 1] >= threshold)
    return Boundary(
        terms=[(coef[j], terms[j].name) for j in np.flatnonzero(moving) if coef[j]],
        constant=float(logit(threshold)) - held,
        only_class=int(sides[0]) if len(sides) == 1 else None,
    )
