"""A trained model's size, and the time limits on using it."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.text import counts
from logitlab.text.message import say

STEP_SECONDS, LEAF_SECONDS = 3e-9, 1e-8  # of one row in one tree
REPLAY_PASSES = 8  # as many predictions as take the time of a replay
FEWER_ROWS = say("use fewer rows")


@cached
def _row_seconds(trained: TrainedFile) -> float:
    depths = (int(tree.nodes["depth"][-1]) for tree in trained.ensemble.trees)
    return sum(LEAF_SECONDS + STEP_SECONDS * depth for depth in depths)


def check_predicting(trained: TrainedFile, rows: int) -> None:
    trees = counts.trees(len(trained.ensemble.trees))
    work = say("Predicting {rows} with {trees}", rows=counts.rows(rows), trees=trees)
    jobs.check_duration(rows * _row_seconds(trained), work, FEWER_ROWS)


def check_replaying(trained: TrainedFile, rows: int) -> None:
    trees = counts.trees(len(trained.ensemble.trees))
    work = say("Replaying {trees} on {rows}", rows=counts.rows(rows), trees=trees)
    jobs.check_duration(REPLAY_PASSES * rows * _row_seconds(trained), work, FEWER_ROWS)


@dataclass(frozen=True, kw_only=True)
class EnsembleSummary:
    gains: Floats  # (rounds, outputs): each tree's total
    leaves: int
    depth: int


@cached
def summary_of(trained: TrainedFile) -> EnsembleSummary:
    ensemble = trained.ensemble
    every = [tree.nodes for tree in ensemble.trees]
    gains = np.array([nodes["gain"][nodes["splits"]].sum() for nodes in every])
    return EnsembleSummary(
        gains=gains.reshape(ensemble.rounds, ensemble.outputs),
        leaves=sum(int(np.count_nonzero(~nodes["splits"])) for nodes in every),
        depth=max(int(nodes["depth"].max()) for nodes in every),
    )
