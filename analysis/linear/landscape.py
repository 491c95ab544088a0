"""The cost over two parameters, for the contours that descent crosses."""

from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.linear.descent import Course
from analysis.linear.matrix import Design, LinearOptions, design_for
from core.arrays import Floats
from core.linear.losses import cross_entropy
from core.linear.penalties import ElasticNet
from data.dataset import Dataset

LANDSCAPE_ROWS = 2000


@dataclass(frozen=True, kw_only=True)
class Landscape:
    """The cost over two parameters, with the others fixed."""

    parameters: tuple[int, int]  # places in θ, where 0 is the intercept
    terms: tuple[str, ...]
    across: Floats
    up: Floats
    costs: Floats
    sampled: bool


@cached
def descent_landscape(data: Dataset, course: Course, axes: tuple[int, ...]) -> Landscape:
    design = design_for(data, course.options)
    sources = design.schema.sources.tolist()
    own = [1 + sources.index(axis) for axis in axes if axis in sources]
    first, second = own if len(own) == 2 else (0, next(iter(own), 1))
    path = course.descent.thetas[:, 0]
    centre = path[-1] if course.best_theta is None else course.best_theta[0]
    # A run that flies off would otherwise shrink the bowl to a dot.
    near = np.clip(
        path, centre - 6 * np.abs(centre).max() - 1, centre + 6 * np.abs(centre).max() + 1
    )
    seen = np.vstack([near, centre])[:, [first, second]]
    margin = 0.35 * np.maximum(np.ptp(seen, axis=0), 0.3 * np.ptp(seen, axis=0).max() + 1e-9)
    window = np.array([seen.min(axis=0) - margin, seen.max(axis=0) + margin]).T
    return landscape(design, course.options, centre, (first, second), window)


def landscape(
    design: Design,
    options: LinearOptions,
    theta: Floats,
    parameters: tuple[int, int],
    window: Floats,
) -> Landscape:
    drawn = design.sample(LANDSCAPE_ROWS)
    X, y, weights = np.column_stack([np.ones(len(drawn.y)), drawn.X]), drawn.y, drawn.weights
    penalty = ElasticNet.of(options.lam, options.mix, np.ones(len(theta) - 1), 1)
    across, up = (np.linspace(low, high, 41) for low, high in window)
    costs = np.empty((len(up), len(across)))
    thetas = np.tile(theta, (len(across), 1))
    thetas[:, parameters[0]] = across
    for line, value in zip(costs, up, strict=True):
        thetas[:, parameters[1]] = value
        line[:] = np.average(cross_entropy(thetas @ X.T, y), axis=1, weights=weights)
        line += [penalty.value(each[None]) for each in thetas]
    return Landscape(
        parameters=parameters,
        terms=tuple(design.schema.names),
        across=across,
        up=up,
        costs=costs,
        sampled=drawn.cases < design.cases,
    )
