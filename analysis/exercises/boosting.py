"""One round of boosting on five rows, with a tree of one split."""

import math
from dataclasses import dataclass
from operator import mul

from analysis.exercises.dice import Dice
from analysis.exercises.rounding import Result, logistic, step, total
from core.boosting import objective
from core.boosting.params import BoostingParams
from core.linear.odds import odds

ROWS = 5


@dataclass(frozen=True, kw_only=True)
class Node:
    residual_sum: float
    cover: float
    similarity: Result
    output: Result


@dataclass(frozen=True, kw_only=True)
class Split:
    threshold: int
    yes: Node
    no: Node
    gain: Result


@dataclass(frozen=True, kw_only=True)
class BoostingProblem:
    x: list[int]
    y: list[int]
    p: float  # of every row, before the round
    params: BoostingParams
    root: Node
    splits: list[Split]
    best: Split
    row: int  # whose new probability is asked for, counted from 0
    leaf: Node  # that row's
    log_odds: Result  # its new ones
    new_p: Result


def boosting_problem(dice: Dice) -> BoostingProblem:
    while True:
        x, y = sorted(dice.several(range(2, 21, 2), ROWS)), [dice.pick((0, 1)) for _ in range(ROWS)]
        p, row = dice.pick((0.3, 0.4, 0.5, 0.6, 0.7)), dice.pick(range(ROWS))
        params = BoostingParams(
            reg_lambda=dice.pick((0.5, 1.0, 2.0)),
            learning_rate=dice.pick((0.3, 0.4, 0.5, 0.6)),
            min_child_weight=0.0,
        )
        root = _node(y, p, params)
        splits = [_split(x, y, place, p, params) for place in range(1, ROWS)]
        best, second, *_ = sorted(splits, key=lambda split: -split.gain.value)
        leaf = best.yes if x[row] < best.threshold else best.no
        is_clear = best.gain.value > max(0.201, second.gain.value + 0.101)
        sizes = (root.similarity.value, abs(best.yes.output.value), abs(best.no.output.value))
        if is_clear and min(sizes) > 0.101 and abs(leaf.output.value) > 0.501:
            break
    log_odds = total(step(math.log, step(odds, p)), step(mul, params.learning_rate, leaf.output))
    return BoostingProblem(
        x=x,
        y=y,
        p=p,
        params=params,
        root=root,
        splits=splits,
        best=best,
        row=row,
        leaf=leaf,
        log_odds=log_odds,
        new_p=logistic(log_odds),
    )


def _node(y: list[int], p: float, params: BoostingParams) -> Node:
    residual_sum, cover = round(sum(y) - len(y) * p, 1), round(len(y) * p * (1 - p), 2)
    return Node(
        residual_sum=residual_sum,
        cover=cover,
        similarity=step(float, float(objective.similarity(residual_sum, cover, params))),
        output=step(float, float(objective.output(residual_sum, cover, params))),
    )


def _split(x: list[int], y: list[int], place: int, p: float, params: BoostingParams) -> Split:
    yes, no, root = (_node(part, p, params) for part in (y[:place], y[place:], y))
    gain = step(
        lambda yes, no, root: yes + no - root, yes.similarity, no.similarity, root.similarity
    )
    return Split(threshold=(x[place - 1] + x[place]) // 2, yes=yes, no=no, gain=gain)
