"""Class boundaries and areas on a plane, as (points, 2) arrays; cutting it at thresholds."""

from dataclasses import replace
from typing import Any

import contourpy
import numpy as np

from core.arrays import Floats, Ints
from core.linear.losses import logit
from logitlab.kit.model import Model
from logitlab.kit.plane import Axis, Plane
from logitlab.limits.cache import cached

TIE = 1e-12  # decides a tie as the prediction does
FULL_HEIGHT = np.array([-1.0, 2.0])  # with one feature, an area covers the whole height


# Bounds the work and the picture's size, however many trees there are.
CUTS_PER_CELL = 2


def knots(axis: Axis) -> tuple[Floats, Ints]:
    """The places between which a model is nearly straight, and the grid cell of each.

    A cell with edges has a knot on both, so that a step between two cells has no width.
    """
    cells = np.arange(len(axis.positions))
    if axis.edges is None:
        return axis.positions, cells
    return np.repeat(axis.edges, 2)[1:-1], np.repeat(cells, 2)


def boundary_lines(plane: Plane, probabilities: Floats, threshold: float) -> list[Floats]:
    scores = _scores(probabilities, threshold)
    winners = scores.argmax(axis=0)
    lines = []
    for k in _classes_present(winners)[1:]:
        lead = scores[k] - np.delete(scores, k, axis=0).max(axis=0)
        lines += _contours(plane, lead + np.where(winners == k, TIE, -TIE)).lines(0)
    return list(map(_corners, lines))


def rings_around(plane: Plane, margin: Floats) -> list[Floats]:
    """Rings around where the margin is positive: outlines anticlockwise, and holes clockwise."""
    points, offsets = _contours(plane, margin).filled(0, np.inf)
    return [
        _corners(ring)
        for each, starts in zip(points, offsets, strict=True)
        for ring in np.split(each, starts[1:-1])
    ]


def disagreeing_rings(plane: Plane, one: Floats, other: Floats, threshold: float) -> list[Floats]:
    """Rings that wind round exactly the places where two surfaces predict different classes.

    For each k, one's area of "class k or later" winds forwards and the other's backwards, so a
    place is wound round as often as the classes' numbers differ. A sliver thinner than a cell
    thus keeps both of its edges.
    """
    first, second = _scores(one, threshold), _scores(other, threshold)
    rings = []
    for k in _classes_present(np.array([first.argmax(axis=0), second.argmax(axis=0)]))[1:]:
        rings += rings_around(plane, _margin_from(first, k))
        rings += [ring[::-1] for ring in rings_around(plane, _margin_from(second, k))]
    return rings


def _scores(probabilities: Floats, threshold: float) -> Floats:
    """Scores whose highest is the prediction. Classes come first, as a short last axis is slow."""
    scores: Floats = np.log(np.maximum(np.moveaxis(probabilities, -1, 0).copy(), 1e-300))
    if len(scores) == 2:
        scores[1] += TIE - logit(threshold)
    return scores


def _classes_present(winners: Ints) -> Ints:
    return np.flatnonzero(np.bincount(winners.ravel()))


def _margin_from(scores: Floats, label: int) -> Floats:
    return np.asarray(scores[label:].max(axis=0) - scores[:label].max(axis=0))


def _contours(plane: Plane, margin: Floats) -> Any:
    across, columns = knots(plane.axes[0])
    if len(plane.axes) == 1:
        up, heights = FULL_HEIGHT, np.tile(margin[columns], (2, 1))
    else:
        up, rows = knots(plane.axes[1])
        heights = margin[rows][:, columns]
    return contourpy.contour_generator(across, up, heights, fill_type="OuterOffset")


def _corners(piece: Floats) -> Floats:
    """The line without repeated points, or those inside a horizontal or vertical run."""
    rounding = 1e-14 * np.abs(piece).max(axis=0)
    moves = np.abs(np.diff(piece, axis=0)) > rounding
    piece, moves = piece[np.append(True, moves.any(axis=1))], moves[moves.any(axis=1)]
    kept = np.ones(len(piece), dtype=bool)
    kept[1:-1] = (moves[:-1] | moves[1:]).all(axis=1)
    return np.asarray(piece[kept])


@cached
def plane_cut_by(plane: Plane, model: Model) -> Plane:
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
