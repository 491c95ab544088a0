"""The numbers and answers of the six exercises, drawn from a seed.

Each draws again until its numbers are such that no usual mistake gives the right answer.
"""

import hashlib
import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, count
from operator import mul, sub, truediv
from typing import TypeVar

import numpy as np

from core import metrics
from core.boosting import objective
from core.boosting.params import BoostingParams
from core.linear.losses import logit
from core.linear.odds import odds
from logitlab.features.exercises.marking import (
    Answer,
    either,
    exactly,
    exponential,
    logistic,
    probability,
    roundable,
    total,
)

T = TypeVar("T")
LONGEST_SEED = 60
BOOSTING_ROWS = 5


def normalised_seed(typed: str) -> str:
    """The seed without the differences in width and spacing that keyboards make."""
    return " ".join(unicodedata.normalize("NFKC", typed).split())


class SeededChoices:
    """Random choices from a seed. Printed keys depend on them: keep the hash and their order."""

    def __init__(self, exercise: str, seed: str) -> None:
        self._name = f"{exercise}\n{normalised_seed(seed).casefold()}"
        self._draws = count()

    def pick(self, options: Iterable[T]) -> T:
        listed = list(options)
        digest = hashlib.sha256(f"{self._name}\n{next(self._draws)}".encode()).digest()
        return listed[int.from_bytes(digest) % len(listed)]

    def several(self, options: Iterable[T], how_many: int) -> list[T]:
        """A sample without replacement."""
        left = list(options)
        return [left.pop(self.pick(range(len(left)))) for _ in range(how_many)]

    def signed(self, sizes: Iterable[float]) -> float:
        return self.pick((-1, 1)) * self.pick(sizes)


def _tenths(first: int, last: int) -> list[float]:
    return [each / 10 for each in range(first, last + 1)]


@dataclass(frozen=True, kw_only=True)
class SigmoidProblem:
    theta: tuple[float, float, float]
    x: tuple[int, int]
    z: Answer
    h: Answer
    other: Answer  # 1 − h
    predicted: Answer


def sigmoid_problem(choices: SeededChoices) -> SigmoidProblem:
    while True:
        theta = (
            choices.signed((1, 1.5, 2, 2.5, 3)),
            *(choices.signed(_tenths(2, 9)) for _ in "12"),
        )
        x1, x2 = choices.several(range(2, 7), 2)
        z = round(theta[0] + theta[1] * x1 + theta[2] * x2, 1)
        if 0.3 <= abs(z) <= 2.1 and z not in (0.6, 0.7, 1):  # those are too like their own h
            break
    h = logistic(z)
    return SigmoidProblem(
        theta=(theta[0], theta[1], theta[2]),
        x=(x1, x2),
        z=exactly(z),
        h=h,
        other=roundable(sub, 1, h),
        predicted=exactly(int(z > 0)),
    )


@dataclass(frozen=True, kw_only=True)
class OddsProblem:
    p: float
    coefficient: float
    rise: int
    before: Answer
    ratio: Answer
    after: Answer
    p_after: Answer
    points: Answer


def odds_problem(choices: SeededChoices) -> OddsProblem:
    while True:
        p = choices.pick(each for each in range(20, 81, 5) if each != 50) / 100
        coefficient, rise = choices.signed(range(10, 56, 5)) / 100, choices.pick((2, 3, 4, 5))
        change = round(coefficient * rise, 2)
        if 0.4 <= abs(change) <= 1.3 and abs(logit(p) + change) < 1.5:
            break
    before, ratio = roundable(odds, p), exponential(change)
    log_odds = total(roundable(math.log, before), change)
    after = either(roundable(mul, before, ratio), exponential(log_odds))
    p_after = either(probability(after), logistic(log_odds))
    return OddsProblem(
        p=p,
        coefficient=coefficient,
        rise=rise,
        before=before,
        ratio=ratio,
        after=after,
        p_after=p_after,
        points=roundable(lambda end: 100 * (end - p), p_after),
    )


@dataclass(frozen=True, kw_only=True)
class DescentProblem:
    x: list[int]
    y: list[int]
    theta: tuple[float, float]
    rate: float
    z: list[float]
    h: list[Answer]
    gradient: list[Answer]
    moved: list[Answer]


def descent_problem(choices: SeededChoices) -> DescentProblem:
    while True:
        x, y = sorted(choices.several((-2, -1, 1, 2, 3), 3)), [choices.pick((0, 1)) for _ in "123"]
        theta = (choices.signed(_tenths(2, 9)), choices.signed(_tenths(2, 6)))
        rate = choices.pick((0.3, 0.4, 0.5, 0.6))
        z = [round(theta[0] + theta[1] * each, 1) for each in x]
        h = list(map(logistic, z))
        gradient = [_mean_gradient(h, y, column) for column in ([1, 1, 1], x)]
        sizes = [abs(each.value) for each in gradient]
        is_clear = min(sizes) > 0.11 and abs(sizes[0] - sizes[1]) > 0.11
        if is_clear and 0 < sum(y) < 3 and all(0 < abs(each) <= 2.1 for each in z):
            break
    moved = [
        roundable(sub, start, roundable(mul, rate, slope))
        for start, slope in zip(theta, gradient, strict=True)
    ]
    return DescentProblem(
        x=x, y=y, theta=theta, rate=rate, z=z, h=h, gradient=gradient, moved=moved
    )


def _mean_gradient(h: list[Answer], y: list[int], column: list[int]) -> Answer:
    terms = [roundable(lambda h, y, x: (h - y) * x, *row) for row in zip(h, y, column, strict=True)]
    return roundable(truediv, total(*terms), len(terms))


@dataclass(frozen=True, kw_only=True)
class SoftmaxProblem:
    logits: list[float]
    label: int
    powers: list[Answer]
    total: Answer
    p: list[Answer]
    loss: Answer


def softmax_problem(choices: SeededChoices) -> SoftmaxProblem:
    while True:
        logits, label = choices.several(_tenths(-5, 22), 3), choices.pick(range(3))
        gaps = [round(abs(a - b), 1) for a, b in combinations(logits, 2)]
        if min(gaps) >= 0.3 and max(gaps) <= 1.6 and max(logits) >= 1:
            break
    powers = list(map(exponential, logits))
    summed = total(*powers)
    p = [roundable(truediv, each, summed) for each in powers]
    # The last is often found as what the others leave.
    p[2] = either(p[2], roundable(lambda first, second: 1 - first - second, p[0], p[1]))
    loss = either(
        roundable(lambda p: -math.log(p), p[label]),
        roundable(sub, roundable(math.log, summed), logits[label]),
    )
    return SoftmaxProblem(logits=logits, label=label, powers=powers, total=summed, p=p, loss=loss)


@dataclass(frozen=True, kw_only=True)
class ScoresProblem:
    tn: int
    fp: int
    fn: int
    tp: int
    accuracy: Answer
    precision: Answer
    recall: Answer
    f1: Answer


def scores_problem(choices: SeededChoices) -> ScoresProblem:
    while True:
        tp, fp, fn = choices.pick(range(6, 31)), *choices.several(range(2, 21), 2)
        tn = choices.pick((40, 50, 80, 100)) - tp - fp - fn
        if tn >= 5 and len({tn, fp, fn, tp}) == 4 and _scores_differ(tn, fp, fn, tp):
            break
    confusion = np.array([[tn, fp], [fn, tp]])
    precision, recall = (
        _share(metrics.precision(confusion, 1)),
        _share(metrics.recall(confusion, 1)),
    )
    twice_product = roundable(lambda a, b: 2 * a * b, precision, recall)
    harmonic = roundable(truediv, twice_product, total(precision, recall))
    return ScoresProblem(
        tn=tn,
        fp=fp,
        fn=fn,
        tp=tp,
        accuracy=_share(metrics.accuracy(confusion)),
        precision=precision,
        recall=recall,
        f1=either(_share(metrics.f1(confusion, 1)), harmonic),
    )


def _scores_differ(tn: int, fp: int, fn: int, tp: int) -> bool:
    """Whether precision, recall and F1 differ clearly from the scores mistaken for them."""
    precision, recall = Fraction(tp, tp + fp), Fraction(tp, tp + fn)
    asked = [precision, recall, Fraction(2 * tp, 2 * tp + fp + fn)]
    others = [Fraction(tp + tn, tp + tn + fp + fn), Fraction(tn, tn + fp), Fraction(tn, tn + fn)]
    gaps = [abs(each - other) for each in asked for other in [*others, (precision + recall) / 2]]
    return min(gaps) >= Fraction(3, 100)


def _share(fraction: metrics.Fraction) -> Answer:
    return roundable(truediv, fraction.numerator, fraction.denominator)


@dataclass(frozen=True, kw_only=True)
class Node:
    residual_sum: float
    cover: float
    similarity: Answer
    output: Answer


@dataclass(frozen=True, kw_only=True)
class Split:
    threshold: int
    yes: Node
    no: Node
    gain: Answer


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
    log_odds: Answer  # its new ones
    new_p: Answer


def boosting_problem(choices: SeededChoices) -> BoostingProblem:
    while True:
        x, y = (
            sorted(choices.several(range(2, 21, 2), BOOSTING_ROWS)),
            [choices.pick((0, 1)) for _ in range(BOOSTING_ROWS)],
        )
        p, row = choices.pick((0.3, 0.4, 0.5, 0.6, 0.7)), choices.pick(range(BOOSTING_ROWS))
        params = BoostingParams(
            reg_lambda=choices.pick((0.5, 1.0, 2.0)),
            learning_rate=choices.pick((0.3, 0.4, 0.5, 0.6)),
            min_child_weight=0.0,
        )
        root = _node(y, p, params)
        splits = [_split(x, y, place, p, params) for place in range(1, BOOSTING_ROWS)]
        best, second, *_ = sorted(splits, key=lambda split: -split.gain.value)
        leaf = best.yes if x[row] < best.threshold else best.no
        is_clear = best.gain.value > max(0.201, second.gain.value + 0.101)
        sizes = (root.similarity.value, abs(best.yes.output.value), abs(best.no.output.value))
        if is_clear and min(sizes) > 0.101 and abs(leaf.output.value) > 0.501:
            break
    log_odds = total(
        roundable(math.log, roundable(odds, p)), roundable(mul, params.learning_rate, leaf.output)
    )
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
        similarity=roundable(float, float(objective.similarity(residual_sum, cover, params))),
        output=roundable(float, float(objective.output(residual_sum, cover, params))),
    )


def _split(x: list[int], y: list[int], place: int, p: float, params: BoostingParams) -> Split:
    yes, no, root = (_node(part, p, params) for part in (y[:place], y[place:], y))
    gain = roundable(
        lambda yes, no, root: yes + no - root, yes.similarity, no.similarity, root.similarity
    )
    return Split(threshold=(x[place - 1] + x[place]) // 2, yes=yes, no=no, gain=gain)
