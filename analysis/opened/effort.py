"""How long an opened model takes over rows. No training has been weighed before it."""

from analysis import workload
from analysis.cache import cached
from data.trained.model import Trained
from text import counts
from text.message import say

STEP_SECONDS, LEAF_SECONDS = 3e-9, 1e-8  # of one row in one tree
REPLAY_PASSES = 8  # as many predictions as take the time of a replay
FEWER_ROWS = say("use fewer rows")


@cached
def _row_seconds(trained: Trained) -> float:
    depths = (int(tree.nodes["depth"][-1]) for tree in trained.ensemble.trees)
    return sum(LEAF_SECONDS + STEP_SECONDS * depth for depth in depths)


def check_predicting(trained: Trained, rows: int) -> None:
    trees = counts.trees(len(trained.ensemble.trees))
    work = say("Predicting {rows} with {trees}", rows=counts.rows(rows), trees=trees)
    workload.check(rows * _row_seconds(trained), work, FEWER_ROWS)


def check_replaying(trained: Trained, rows: int) -> None:
    trees = counts.trees(len(trained.ensemble.trees))
    work = say("Replaying {trees} on {rows}", rows=counts.rows(rows), trees=trees)
    workload.check(REPLAY_PASSES * rows * _row_seconds(trained), work, FEWER_ROWS)
