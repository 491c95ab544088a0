"""Tiles: observed and predicted rates for each pair of values, where the axes have few values."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.weighted_statistics import tally
from logitlab.kit.model import Model, predictions
from logitlab.kit.plane import Axis, Plane
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset


@dataclass(frozen=True, kw_only=True)
class Tile:
    """The rows at one place, with their observed class shares and mean predicted probabilities."""

    place: tuple[float, ...]
    rows: int  # training and test
    observed: Floats  # by class
    modelled: Floats

    @property
    def label(self) -> int:
        """The class that it reports: the positive of two, and otherwise its commonest."""
        return 1 if len(self.observed) == 2 else int(self.observed.argmax())


@cached
def tiles_of(data: Dataset, plane: Plane, model: Model) -> list[Tile]:
    """The tiles that hold a row; none if an axis is a number with many values."""
    if not plane.is_tiled:
        return []
    rows = np.concatenate(list(data.parts.values()))
    stops = np.array([_stop_of(axis, data.values[rows, axis.feature]) for axis in plane.axes])
    placed, shape = (stops >= 0).all(axis=0), [len(axis.stops) for axis in plane.axes]
    tile = np.ravel_multi_index(tuple(stops[:, placed]), shape)
    y, own = data.y[rows[placed]], data.counts_of(rows[placed])
    weights = data.weights_of(rows[placed])
    counts, totals, each = tally(tile, own), tally(tile, weights), 1 if weights is None else weights
    chances = np.concatenate([predictions(data, model, part) for part in data.parts])[placed]
    observed = np.array([np.bincount(tile, each * (y == k)) for k in range(len(data.classes))])
    modelled = np.array([np.bincount(tile, each * column) for column in chances.T])
    return [
        Tile(
            place=_place(plane, np.unravel_index(index, shape)),
            rows=int(counts[index]),
            observed=observed[:, index] / totals[index],
            modelled=modelled[:, index] / totals[index],
        )
        for index in np.flatnonzero(counts)
    ]


def _stop_of(axis: Axis, values: Floats) -> Ints:
    """Each value's index among the axis's stops; −1 for a blank, or a level that is left out."""
    positions = axis.position_of(values)
    return np.where(np.isnan(positions), -1, np.searchsorted(axis.stops, positions))


def _place(plane: Plane, stops: tuple[np.intp, ...]) -> tuple[float, ...]:
    return tuple(float(axis.stops[stop]) for axis, stop in zip(plane.axes, stops, strict=True))
