"""An opened model, and what its file alone says of it."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.trained.file.contents import Trained
from logitlab.features.trained.file.read import read_trained
from logitlab.kit.files import File
from logitlab.limits import work as workload
from logitlab.limits.cache import cached
from logitlab.text import counts
from logitlab.text.message import say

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


@dataclass(frozen=True)
class OpenedModel(BoostedModel):
    trained: Trained

    def _logits(self, values: Floats, rows: Ints | None) -> Floats:
        check_predicting(self.trained, len(values if rows is None else rows))
        return super()._logits(values, rows)


@dataclass(frozen=True, kw_only=True)
class Opened:
    file: File
    trained: Trained
    model: BoostedModel  # its trees, with the columns of the study's table
    by_position: bool = False  # how those columns were matched


@cached
def trained_in(file: File, all_rounds: bool) -> Trained:
    return read_trained(file.content, all_rounds=all_rounds)


@dataclass(frozen=True, kw_only=True)
class Outline:
    gains: Floats  # (rounds, outputs): each tree's total
    leaves: int
    depth: int


@cached
def outline_of(trained: Trained) -> Outline:
    ensemble = trained.ensemble
    every = [tree.nodes for tree in ensemble.trees]
    gains = np.array([nodes["gain"][nodes["splits"]].sum() for nodes in every])
    return Outline(
        gains=gains.reshape(ensemble.rounds, ensemble.outputs),
        leaves=sum(int(np.count_nonzero(~nodes["splits"])) for nodes in every),
        depth=max(int(nodes["depth"].max()) for nodes in every),
    )
