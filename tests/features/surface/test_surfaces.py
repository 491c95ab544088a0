"""What a surface draws, against the model's own predictions."""

import numpy as np
import pytest

from core.metrics import predicted_classes
from logitlab.features.boosting.training import trees_of
from logitlab.features.linear.model import linear_of
from logitlab.features.multiclass.surfaces_tab import gaps_and_overlaps
from logitlab.features.surface.outlines import boundary_lines, disagreeing_rings, plane_cut_by
from logitlab.features.surface.surface_view import model_surface
from logitlab.kit.blocks import charts_in
from logitlab.kit.plane import FINE, surface
from tests.helpers import csv_of, models, passengers, study, view, words

PEOPLE = csv_of(passengers(200))


def asked(model, plane, *places):
    values = np.tile(plane.held, (len(places[0]), 1))
    for axis, place in zip(plane.axes, places, strict=True):
        values[:, axis.feature] = axis.value_at(place)
    return model.probabilities(values)


def beside_every_threshold(model, axis):
    """Each threshold itself, which goes right, and the number before it. Or each level."""
    if axis.levels:
        return np.arange(float(len(axis.levels)))
    nodes = np.concatenate([tree.nodes for tree in model.ensemble.trees])
    splits = nodes[nodes["splits"]]
    own = np.unique(splits["threshold"][model.schema.sources[splits["feature"]] == axis.feature])
    return np.concatenate([own, np.nextafter(own, np.float32(-np.inf))]).astype(float)


def cell_at(edges, places):
    return np.searchsorted(edges, places, side="right") - 1


def winding(rings, x, y):
    turns = np.zeros(len(x))
    for ring in rings:
        rays = (ring[:, :1] - x) + 1j * (ring[:, 1:] - y)
        turns += np.angle(np.roll(rays, -1, axis=0) / rays).sum(axis=0)
    return np.round(turns / (2 * np.pi))


def anywhere(plane, count=4000):
    rng = np.random.default_rng(0)
    return [rng.uniform(*axis.limits, count) for axis in plane.axes]


@pytest.mark.parametrize(
    ("page", "content", "chosen"),
    [
        ("boosting", None, {"data": "moons"}),
        ("boosting", PEOPLE, {"x": "Age", "y": "Fare", "max_depth": 5}),
        ("boosting", PEOPLE, {"x": "Port", "y": "Fare", "tree_method": "hist"}),
        ("compare", None, {"data": "xor"}),
    ],
    ids=["moons", "a slice", "a category", "compare"],
)
def test_shading_is_the_trees_answer_on_both_sides_of_every_threshold(page, content, chosen):
    shown = study(page, content, **chosen)
    model = models(shown)[-1]
    figures = charts_in(view(shown))[0].figures
    heatmap = figures[1 if page == "compare" else 0].data[0]
    sides = (beside_every_threshold(model, axis) for axis in shown.plane.axes)
    x, y = (mesh.ravel() for mesh in np.meshgrid(*sides))
    drawn = heatmap["z"][cell_at(heatmap["y"], y), cell_at(heatmap["x"], x)]
    assert len(np.unique(drawn)) > 5
    assert np.array_equal(drawn, np.round(100 * asked(model, shown.plane, x, y)[:, 1]))


@pytest.mark.parametrize("data", ["spirals", "iris"])
def test_the_boundary_runs_along_thresholds_wherever_the_prediction_changes(data):
    shown = study("boosting", data=data)
    model = trees_of(shown)
    plane = plane_cut_by(shown.plane, model)
    lines = boundary_lines(plane, surface(plane, model), 0.5)
    starts, ends = (np.concatenate([each[cut] for each in lines]) for cut in np.s_[:-1, 1:])
    upright, level = np.isclose(starts, ends, rtol=1e-12, atol=0).T
    assert (upright != level).all()
    low, high = np.minimum(starts, ends)[upright], np.maximum(starts, ends)[upright]
    thresholds, before = np.split(beside_every_threshold(model, plane.axes[0]), 2)
    changes = 0
    for y in anywhere(plane, 40)[1]:
        right, left = (
            predicted_classes(asked(model, plane, x, np.full(len(x), y)))
            for x in (thresholds, before)
        )
        crossed = np.unique(low[(low[:, 1] < y) & (y < high[:, 1]), 0].astype(np.float32))
        assert crossed.tolist() == thresholds[left != right].tolist()
        changes += len(crossed)
    assert changes > 20


def test_the_dosage_curve_steps_at_5_and_15():
    shown = study(
        "boosting", data="dosage", max_depth=2, reg_lambda=0.0, min_child_weight=0.0, n_estimators=1
    )
    curve = model_surface(shown, trees_of(shown)).data[0]
    steps = np.flatnonzero(np.diff(curve["y"]))
    assert curve["x"][steps] == pytest.approx([5, 15], abs=1e-12)
    assert curve["x"][steps + 1] == pytest.approx([5, 15], abs=1e-12)


def test_every_round_has_exact_cells():
    shown = study("boosting", n_estimators=6)
    figure, model = charts_in(view(shown, "rounds"))[0].figures[0], trees_of(shown)
    sides = (beside_every_threshold(model, axis) for axis in shown.plane.axes)
    x, y = (mesh.ravel() for mesh in np.meshgrid(*sides))
    assert len(figure.frames) == 7
    for done, frame in enumerate(figure.frames):
        cells = frame["data"][0]
        own = model.ensemble.predict_proba(np.column_stack([x, y]), done)[:, 1]
        drawn = cells["z"][cell_at(cells["y"], y), cell_at(cells["x"], x)]
        assert np.array_equal(drawn, np.round(100 * own))


def test_too_many_thresholds_are_bounded_and_the_page_says_so():
    rng = np.random.default_rng(0)
    columns = {"a": rng.random(1500), "b": rng.random(1500), "y": rng.choice(["p", "q"], 1500)}
    shown = study("boosting", csv_of(columns), n_estimators=60, max_depth=8, tree_method="exact")
    assert plane_cut_by(shown.plane, trees_of(shown)).shape == (2 * FINE + 1, 2 * FINE + 1)
    assert "too many splits to draw" in words(view(shown))
    assert "more thresholds" not in words(view(study("boosting")))


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [{}, {"x": "island"}, {"features": ("body mass (g)",)}], ids=str)
def test_the_region_of_disagreement_is_right_to_far_less_than_a_cell(chosen):
    shown = study("multiclass", data="penguins", lam=0.03, **chosen)
    plane, pair = shown.plane, models(shown)
    rings = disagreeing_rings(plane, *(surface(plane, model) for model in pair), 0.5)
    places = anywhere(plane, 40_000)
    one, other = (predicted_classes(asked(model, plane, *places)) for model in pair)
    inside = winding(rings, *[*places, 0.5][:2]) != 0
    assert (one != other).sum() > 150
    assert (inside != (one != other)).mean() <= 1 / 4000


def test_unclaimed_and_contested_places_match_the_binary_models():
    shown = study("multiclass")
    plane, model = shown.plane, linear_of(shown, "one-vs-rest")
    x, y = anywhere(plane)
    claims = (model.logits(np.column_stack([x, y])) >= 0).sum(axis=0)
    areas = gaps_and_overlaps(plane, model)
    for rings, wanted in zip(areas, (claims == 0, claims > 1), strict=True):
        assert wanted.sum() > 30
        assert ((winding(rings, x, y) != 0) != wanted).sum() <= 2
