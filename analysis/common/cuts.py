"""A plane whose cells are a model's own, so that its steps are drawn exactly where they are."""

from dataclasses import replace

import numpy as np

from analysis.cache import cached
from analysis.common.model import Model
from analysis.common.surface import Axis, Plane
from core.arrays import Floats

# Bounds the work and the picture's size, however many trees there are.
CUTS_PER_CELL = 2


@cached
def plane_for(plane: Plane, model: Model) -> Plane:
    cuts = model.cuts(plane.held, tuple(axis.feature for axis in plane.axes))
    if not cuts:
        return plane
    axes = (_cut(axis, cuts[axis.feature]) if axis.feature in cuts else axis for axis in plane.axes)
    return replace(plane, key=f"{plane.key} cut by {model.key}", axes=tuple(axes))


def _cut(axis: Axis, cuts: Floats) -> Axis:
    if axis.edges is not None:  # its tiles are exact already
        return axis
    low, high = axis.limits
    inside, most = cuts[(low < cuts) & (cuts < high)], CUTS_PER_CELL * len(axis.positions)
    edges = np.array([low, *np.sort(inside[:most]), high])
    centres = (edges[:-1] + edges[1:]) / 2
    return replace(axis, positions=centres, edges=edges, leaves_cuts_out=len(inside) > most)
