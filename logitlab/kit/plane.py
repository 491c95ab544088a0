"""A decision surface's plane: its grid, its points, and where the rest is held."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.metrics import predicted_classes
from core.weighted_statistics import Counts, cases_in, counts_at, median, tally
from logitlab.kit.model import Model
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.splitting import stratified_sample
from logitlab.text.message import Phrase

MOST_POINTS = 400
MOST_LEVELS = 24
FINE, COARSE = 96, 64


@dataclass(frozen=True, kw_only=True)
class Axis:
    """One feature as an axis. A category's levels sit at 0, 1, 2…; a number sits at its value."""

    feature: int
    column: Feature
    positions: Floats  # where a model is asked
    edges: Floats | None = None  # around the positions, if its answer holds from edge to edge
    labels: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()
    spread: float = 0.0  # how far points that would coincide are moved apart
    ticks: tuple[float, ...] = ()  # a number's values, if it has only a few
    leaves_levels_out: bool = False
    leaves_cuts_out: bool = False

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def limits(self) -> list[float]:
        ends = self.positions if self.edges is None else self.edges
        return [float(ends[0]), float(ends[-1])]

    @property
    def stops(self) -> Floats:
        """Where its tiles are: at each level, or at each of a number's few values."""
        return self.positions if self.levels else np.array(self.ticks)

    @property
    def tile_size(self) -> float:
        return 1.0 if self.levels else float(np.diff(self.ticks).min())

    def value_at(self, positions: Floats) -> Floats:
        if not self.levels:
            return positions
        nearest = np.clip(np.round(positions), 0, len(self.levels) - 1).astype(np.intp)
        return np.array(self.levels, dtype=float)[nearest]

    def position_of(self, values: Floats) -> Floats:
        if not self.levels:
            return values
        matches = values[:, None] == np.array(self.levels)
        return np.where(matches.any(axis=1), matches.argmax(axis=1), np.nan)


@dataclass(frozen=True, kw_only=True)
class Plane:
    key: str
    axes: tuple[Axis, ...]
    held: Floats
    classes: tuple[Phrase, ...]
    class_numbers: tuple[int, ...]
    rows: Ints  # the rows that are drawn
    points: Floats  # (axes, rows)
    y: Ints  # their classes; with no target, the likeliest
    is_test: Bools
    row_numbers: Ints
    others: tuple[tuple[str, Phrase], ...]  # each feature that is held, and where
    counts: Counts
    drawn: int  # how many rows the points stand for
    drawable: int  # how many rows have a place here
    hidden: int  # and how many have none
    has_target: bool = True

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.positions) for axis in reversed(self.axes))

    @property
    def is_tiled(self) -> bool:
        return _are_tiled(self.axes)

    def grid(self) -> Floats:
        """A row of feature values for every cell."""
        values = np.tile(self.held, (int(np.prod(self.shape)), 1))
        meshes = np.meshgrid(*(axis.value_at(axis.positions) for axis in self.axes))
        for axis, mesh in zip(self.axes, meshes, strict=True):
            values[:, axis.feature] = mesh.ravel()
        return values

    def values_at(self, x: float, y: float) -> dict[int, float]:
        """The values at a clicked point, by feature, rounded to what a click can tell apart."""
        values = {}
        for axis, position in zip(self.axes, (x, y), strict=False):
            value = float(axis.value_at(np.array([position]))[0])
            digits = 0 if axis.levels else 3 - int(np.log10(np.ptp(axis.limits)))
            if axis.column.is_date and not axis.column.has_time:
                digits = 0
            values[axis.feature] = round(value, digits)
            if axis.ticks and axis.edges is not None:
                values[axis.feature] = min(axis.ticks, key=lambda tick: abs(tick - value))
        return values

    def place(self, values: Floats) -> list[float]:
        return [float(axis.position_of(values[[axis.feature]])[0]) for axis in self.axes]


@cached
def typical_row(data: Observations) -> Floats:
    """Each number's training median, and each category's commonest level."""
    row = np.zeros(len(data.features))
    for index, feature in enumerate(data.features):
        column = data.values[data.train, index]
        filled = ~np.isnan(column)
        if len(present := column[filled]):
            counts = data.counts_of(data.train[filled])
            if feature.levels:
                row[index] = tally(present.astype(np.intp), counts).argmax()
            else:
                row[index] = median(present, counts)
    return row


@cached
def plane_of(data: Observations, features: tuple[int, ...], cells: int = FINE) -> Plane:
    width = sum(min(len(feature.levels), 50) or 1 for feature in data.features)
    cells = int(np.clip(np.sqrt(1e6 / width), 40, cells)) if len(features) == 2 else 300
    axes = tuple(_axis(data, feature, cells) for feature in features)
    if _are_tiled(axes) and any(axis.levels for axis in axes):
        axes = tuple(axis if axis.levels else _in_steps(axis) for axis in axes)
    places = np.array([axis.position_of(data.values[:, axis.feature]) for axis in axes])
    drawable = np.flatnonzero(~np.isnan(places).any(axis=0))
    rows = drawable[stratified_sample(data.strata[drawable], MOST_POINTS)]
    rows = np.union1d(rows, drawable[np.isin(data.row_numbers[drawable], data.edited_rows)])
    held = typical_row(data)
    others = (j for j in range(len(data.features)) if j not in features)
    return Plane(
        key=f"{data.key} plane {features} {cells}",
        axes=axes,
        held=held,
        classes=data.titles,
        class_numbers=data.class_numbers,
        rows=rows,
        points=places[:, rows] + _jitter(axes, len(rows)),
        y=data.strata[rows],
        is_test=np.isin(rows, data.test),
        row_numbers=data.row_numbers[rows],
        others=tuple((data.features[j].name, data.features[j].describe(held[j])) for j in others),
        counts=data.counts_of(rows),
        drawn=data.cases(rows),
        drawable=data.cases(drawable),
        hidden=data.cases() - data.cases(drawable),
        has_target=isinstance(data, Dataset),
    )


def _are_tiled(axes: tuple[Axis, ...]) -> bool:
    return all(len(axis.stops) for axis in axes)


def _in_steps(axis: Axis) -> Axis:
    """A number's axis with a tile for each of its few values, for use beside a category."""
    (low, high), stops = axis.limits, axis.stops
    edges = np.array([low, *(stops[:-1] + stops[1:]) / 2, high])
    return replace(axis, positions=stops, edges=edges)


def _jitter(axes: tuple[Axis, ...], count: int) -> Floats:
    jitter = np.random.default_rng(0).uniform(-1, 1, (len(axes), count))
    if len(axes) == 2 and _are_tiled(axes):
        # The top of a tile is left to its figures. A number's points stay around their value.
        jitter[1] = 0.7 * jitter[1] - (0.6 if axes[1].levels else 0.0)
    return np.asarray(jitter * np.array([[axis.spread] for axis in axes]))


def _axis(data: Observations, index: int, cells: int) -> Axis:
    feature, column = data.features[index], data.values[:, index]
    filled = ~np.isnan(column)
    present, counts = column[filled], counts_at(data.counts, filled)
    if feature.levels:
        totals = tally(present.astype(np.intp), counts, len(feature.levels))
        levels = sorted(np.argsort(-totals, kind="stable")[:MOST_LEVELS].tolist())
        labels = tuple(feature.levels[level] for level in levels)
        return Axis(
            feature=index,
            column=feature,
            positions=np.arange(float(len(levels))),
            edges=np.linspace(-0.5, len(levels) - 0.5, len(levels) + 1),
            labels=labels,
            levels=tuple(levels),
            spread=0.32,
            leaves_levels_out=len(levels) < len(feature.levels),
        )
    distinct = np.unique(present) if len(present) else np.zeros(1)
    few = 1 < len(distinct) <= 12 and cases_in(present, counts) > 5 * len(distinct)
    gap = float(np.diff(distinct).min()) if few else 0.0
    spread = 0.18 * gap
    margin = max(0.55 * gap, 0.06 * float(np.ptp(distinct))) or max(1.0, 0.1 * abs(distinct[0]))
    positions = np.linspace(distinct[0] - margin, distinct[-1] + margin, cells)
    ticks = tuple(distinct.tolist()) if few else ()
    return Axis(feature=index, column=feature, positions=positions, spread=spread, ticks=ticks)


@cached
def surface(plane: Plane, model: Model) -> Floats:
    """Probabilities shaped (up, across, classes), or (across, classes) for one feature."""
    return model.probabilities(plane.grid()).reshape(*plane.shape, -1)


def misclassified(data: Observations, plane: Plane, model: Model, threshold: float) -> Bools:
    return np.asarray(
        predicted_classes(model.probabilities(data.values, plane.rows), threshold) != plane.y
    )
