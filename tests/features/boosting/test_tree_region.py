import numpy as np
import pytest

from logitlab.features.boosting.training import run_of
from logitlab.features.boosting.tree.growth import Growth
from logitlab.features.boosting.tree.named_tree import region_of
from tests.helpers import csv_of, passengers, study, view, words


def test_a_dosage_leaf_lies_between_its_two_thresholds():
    shown = study("boosting", data="dosage")
    region = region_of(Growth(run_of(shown), 0, 1).tree, 4, shown.plane, shown.data.values)
    (along,) = region.intervals
    assert (list(along.edges[1:-1]), list(along.holds)) == ([5, 15], [False, True, False])


@pytest.mark.parametrize(("x", "y"), [("Age", "Fare"), ("Port", "Age"), ("Sex", "Port")])
def test_a_nodes_rows_are_lit_and_others_only_if_it_asks_about_more(x, y):
    shown = study("boosting", csv_of(passengers()), x=x, y=y, max_depth=5)
    tree, plane, values = Growth(run_of(shown), 1, 1).tree, shown.plane, shown.data.values
    places = [axis.position_of(values[plane.rows, axis.feature]) for axis in plane.axes]
    for node in tree.in_order():
        region = region_of(tree, node, plane, values)
        across, up = (
            each.holds[np.searchsorted(each.edges.astype("f4"), at.astype("f4"), "right") - 1]
            for each, at in zip(region.intervals, places, strict=True)
        )
        assert (across & up)[region.reached].all()
        assert region.elsewhere or ((across & up) == region.reached).all()


@pytest.mark.parametrize(
    ("axes", "claim"),
    [
        ({"x": "Sex", "y": "Age"}, "The outline marks this node's region"),
        ({"x": "Fare", "y": "Age"}, "It depends on “Sex”, which the axes do not show."),
    ],
)
def test_the_page_says_what_is_lit(axes, claim):
    text = words(view(study("boosting", csv_of(passengers()), node=1, **axes), "tree"))
    assert "Node 1: Sex is male?" in text
    assert claim in text


def test_a_node_of_blanks_lights_nothing():
    content = b"age,y\n3.5,1\n5,1\n9,1\n4,1\n,0\n,0\n"
    chosen = {"test_fraction": 0.0, "min_child_weight": 0.0}
    texts = [words(view(study("boosting", content, node=n, **chosen), "tree")) for n in (1, 2)]
    assert [("cannot be drawn" in text) for text in texts] == [
        ("age is missing? yes" in text) for text in texts
    ]
    assert any("cannot be drawn" in text for text in texts)
