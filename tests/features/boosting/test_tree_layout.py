from itertools import combinations

import numpy as np
import pytest

from logitlab.features.boosting.training import run_of, trees_of
from logitlab.features.boosting.tree.diagram_figure import Overview, layouts_of
from logitlab.features.boosting.tree.diagram_layout import BOLD, FONT, cut_to, top_down
from logitlab.features.boosting.tree.diagram_view import boxes_of, tree_chart
from logitlab.features.boosting.tree.growth import Growth
from logitlab.features.boosting.tree.named_tree import named_tree
from logitlab.features.boosting.tree.rules_view import rounded
from logitlab.kit.blocks import Click, charts_in
from logitlab.kit.charts.labels import text_width
from logitlab.text.message import verbatim
from tests.core.helpers import noisy_classes
from tests.helpers import csv_of, passengers, study, view

NAMES = [
    "x",
    "고객의최근삼개월간월평균데이터사용량(기가바이트)",
    "a very long English name for one rather ordinary column",
    "W" * 300,
]
DUST = 1e-6


def grown(depth, gamma=0.0, seed=0, **chosen):
    X, y = noisy_classes(900, 4, seed=seed)
    content = csv_of(dict(zip(NAMES, X.T, strict=True)) | {"y": y})
    chosen |= {"max_depth": depth, "gamma": gamma, "min_child_weight": 0.0, "n_estimators": 1}
    return study("boosting", content, **chosen)


def tree_of(shown, label=1):
    return Growth(run_of(shown), 0, label).tree


def apart(a, b):
    return min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) < DUST


def frames(charts):
    return charts.figures[0].data[0]["customdata"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_nothing_overlaps_at_depth_eight_and_every_node_can_be_reached(seed):
    tree = tree_of(grown(8, float(seed), seed))
    assert tree.nodes["depth"].max() == 8
    parts = {top: boxes_of(tree, top) for top in map(tree.top_for, tree.in_order())}
    assert all(n in [box.node for box in parts[tree.top_for(n)]] for n in tree.in_order())
    way = boxes_of(tree, along=int(tree.nodes["depth"].argmax()))
    for layout, _ in (each for boxes in (way, *parts.values()) for each in layouts_of(boxes)):
        assert all(apart(a.frame, b.frame) for a, b in combinations(layout.nodes, 2))
        labels = [label for each in layout.nodes for label in each.labels]
        assert all(apart(a.area, b.area) for a, b in combinations(labels, 2))
        for label in labels:
            assert text_width(label.text, BOLD if label.bold else FONT) < label.area.width + DUST
            assert 0 <= label.area.left < label.area.right <= layout.width


@pytest.mark.parametrize(("width", "height"), [(647, 488), (343, 432)], ids=["projector", "phone"])
@pytest.mark.parametrize("gamma", [0.0, 8.0])
def test_a_full_tree_of_depth_three_is_readable_with_long_names(width, height, gamma):
    boxes = boxes_of(tree_of(grown(3, gamma)))
    assert len(boxes) == 15
    scales = [(min(width / a.width, height / a.height), least) for a, least in layouts_of(boxes)]
    assert FONT * next(scale for scale, least in scales if scale >= least) >= 11


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("width", [40, 90, 140, 200])
def test_a_cut_rule_never_shows_its_threshold_without_the_sign(name, width):
    text = cut_to(verbatim("{name} < -1.852458", name=name), width)
    assert text_width(text, BOLD) <= width
    assert text.endswith(" < -1.852458" if width >= 140 else ("…", " < -1.852458"))


def test_the_dosage_tree_shows_the_hand_worked_values():
    boxes = boxes_of(tree_of(study("boosting", data="dosage")))
    root, below_15, above_15, *_ = top_down(boxes).nodes
    assert [label.text for label in below_15.labels] == [
        "dosage < 5",
        "3 rows, cover 0.75",
        "similarity 0.3333",
        "gain 2.667",
        "yes",
    ]
    assert [fact.share for fact in root.box.facts if fact.meter] == pytest.approx([1, 0.5])
    assert below_15.box.mix == pytest.approx((1 / 3, 2 / 3))
    assert (above_15.box.mix, above_15.box.cover_share) == ((1, 0), 0.25)


@pytest.mark.parametrize("share", [1.0, 0.6])
def test_the_class_mix_is_that_of_the_rows_a_node_grew_on(share):
    shown = study("boosting", csv_of(passengers(classes="abc")), subsample=share, gamma=1.0)
    growth = Growth(run_of(shown), 2, 1)
    for node in growth.tree.in_order():
        y = growth.run.grown.y[growth.rows_at(node)]
        assert len(y) == growth.tree.nodes["rows"][node]
        assert growth.tree.class_mix(node, 3) == pytest.approx([np.mean(y == k) for k in range(3)])
        assert growth.tree.class_mix(node, 2) == pytest.approx([np.mean(y == 1), np.mean(y != 1)])


def test_the_overview_keeps_yes_on_the_left_and_each_parent_between_its_children():
    tree = tree_of(grown(8))
    xs = Overview(tree).xs
    assert len(xs) == len(tree.nodes)
    for node in tree.rules:
        yes, no = tree.answers(node)
        assert 0 < xs[yes] < xs[node] < xs[no] < 1


@pytest.mark.parametrize("tab", ["tree", "walk"])
def test_a_folded_box_opens(tab):
    shown = grown(8, walk="growth")
    tree, charts = tree_of(shown), charts_in(view(shown, tab))[0]
    drawn = frames(charts)
    folded = next(n for n in drawn if n in tree.rules and tree.answers(n)[0] not in drawn)
    chosen = {each.key: value for each, value in charts.on_click(Click(0, 0, folded)).items()}
    opened = charts_in(view(grown(8, walk="growth", **chosen), tab))[0]
    assert set(tree.answers(folded)) < set(frames(opened))


def test_one_row_draws_its_own_way_whichever_node_was_opened_before():
    shown = grown(5, row=3)
    tree = tree_of(shown)
    way = tree.tree.lineage(tree.leaf_of(shown.data.values[2]))
    elsewhere = next(n for n in tree.rules if tree.top_for(n) == n and n not in way)
    charts = charts_in(view(grown(5, row=3, node=elsewhere), "row"))[-1]
    assert set(way) < set(frames(charts))
    assert all(tree.parent(node) in way for node in frames(charts)[1:])
    clicked = {each.key: value for each, value in charts.on_click(Click(0, 0, way[1])).items()}
    assert clicked == {"shown_class": None, "node": way[1], "tab": "tree"}


@pytest.mark.parametrize("stage", ["grown", "finished"])
def test_every_layout_shows_every_cover_and_gain(stage):
    tree = tree_of(grown(3))
    for layout, _ in layouts_of(boxes_of(tree, stage=stage)):
        assert any("cover" in label.text for label in layout.nodes[0].labels)
        for each in layout.nodes:
            words = " ".join(label.text for label in each.labels).split()
            assert rounded(tree.nodes["cover"][each.box.node], 3) in words
            assert ("gain" in words) == bool(each.box.children)


def test_a_model_without_its_training_run_is_valid_plotly_with_no_class_mix():
    shown = grown(5)
    tree = named_tree(trees_of(shown), 0, 1)
    (figure,) = tree_chart(shown.data, 1, tree, 0).figures
    checked = figure.to_plotly()
    assert len(checked.data[0].customdata) == len(tree.drawn())
    assert list(checked.data[-1].customdata) == tree.in_order()
    assert not checked.layout.annotations
