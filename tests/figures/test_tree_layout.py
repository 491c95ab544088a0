from itertools import combinations

import pytest

from analysis.boosting.growth import Growth
from analysis.boosting.training import run_of
from figures.boosting.tree_layout import place
from tests.core.helpers import noisy_classes
from tests.helpers import csv_of, study
from views.boosting.diagram import boxes_of

NAMES = [
    "x",
    "고객의최근삼개월간월평균데이터사용량(기가바이트)",
    "a very long English name for one rather ordinary column",
    "W" * 300,
]


@pytest.mark.parametrize("seed", range(4))
def test_no_boxes_overlap_at_depth_eight_and_every_node_can_be_reached(seed):
    X, y = noisy_classes(900, 4, seed=seed)
    content = csv_of(dict(zip(NAMES, X.T, strict=True)) | {"y": y})
    shown = study(
        "boosting", content, max_depth=8, gamma=float(seed), min_child_weight=0.0, n_estimators=1
    )
    tree = Growth(run_of(shown), 0, 1).tree
    assert tree.nodes["depth"].max() == 8
    for node in tree.in_order():
        for boxes in (boxes_of(tree, tree.top_for(node)), boxes_of(tree, along=node)):
            assert node in [box.node for box in boxes]
            for a, b in combinations(place(boxes), 2):
                beside = abs(a.x - b.x) >= (a.width + b.width) / 2
                assert beside or a.top + a.height < b.top or b.top + b.height < a.top
