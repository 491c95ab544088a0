"""The sigmoid, an odds change, a descent step, softmax, and precision and recall.

Each draws again until its numbers are such that no usual mistake gives the right answer.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from operator import mul, sub, truediv

import numpy as np

from analysis.exercises.dice import Dice, tenths
from analysis.exercises.rounding import (
    Result,
    either,
    exponential,
    given,
    logistic,
    probability,
    step,
    total,
)
from core import metrics
from core.linear.losses import logit
from core.linear.odds import odds


@dataclass(frozen=True, kw_only=True)
class SigmoidProblem:
    theta: tuple[float, float, float]
    x: tuple[int, int]
    z: Result
    h: Result
    other: Result  # 1 − h
    predicted: Result


def sigmoid_problem(dice: Dice) -> SigmoidProblem:
    while True:
        theta = (dice.signed((1, 1.5, 2, 2.5, 3)), *(dice.signed(tenths(2, 9)) for _ in "12"))
        x1, x2 = dice.several(range(2, 7), 2)
        z = round(theta[0] + theta[1] * x1 + theta[2] * x2, 1)
        if 0.3 <= abs(z) <= 2.1 and z not in (0.6, 0.7, 1):  # those are too like their own h
            break
    h = logistic(z)
    return SigmoidProblem(
        theta=(theta[0], theta[1], theta[2]),
        x=(x1, x2),
        z=given(z),
        h=h,
        other=step(sub, 1, h),
        predicted=given(int(z > 0)),
    )


@dataclass(frozen=True, kw_only=True)
class OddsProblem:
    p: float
    coefficient: float
    rise: int
    before: Result
    ratio: Result
    after: Result
    p_after: Result
    points: Result


def odds_problem(dice: Dice) -> OddsProblem:
    while True:
        p = dice.pick(each for each in range(20, 81, 5) if each != 50) / 100
        coefficient, rise = dice.signed(range(10, 56, 5)) / 100, dice.pick((2, 3, 4, 5))
        change = round(coefficient * rise, 2)
        if 0.4 <= abs(change) <= 1.3 and abs(logit(p) + change) < 1.5:
            break
    before, ratio = step(odds, p), exponential(change)
    log_odds = total(step(math.log, before), change)
    after = either(step(mul, before, ratio), exponential(log_odds))
    p_after = either(probability(after), logistic(log_odds))
    return OddsProblem(
        p=p,
        coefficient=coefficient,
        rise=rise,
        before=before,
        ratio=ratio,
        after=after,
        p_after=p_after,
        points=step(lambda end: 100 * (end - p), p_after),
    )


@dataclass(frozen=True, kw_only=True)
class DescentProblem:
    x: list[int]
    y: list[int]
    theta: tuple[float, float]
    rate: float
    z: list[float]
    h: list[Result]
    gradient: list[Result]
    moved: list[Result]


def descent_problem(dice: Dice) -> DescentProblem:
    while True:
        x, y = sorted(dice.several((-2, -1, 1, 2, 3), 3)), [dice.pick((0, 1)) for _ in "123"]
        theta = (dice.signed(tenths(2, 9)), dice.signed(tenths(2, 6)))
        rate = dice.pick((0.3, 0.4, 0.5, 0.6))
        z = [round(theta[0] + theta[1] * each, 1) for each in x]
        h = list(map(logistic, z))
        gradient = [_mean_gradient(h, y, column) for column in ([1, 1, 1], x)]
        sizes = [abs(each.value) for each in gradient]
        is_clear = min(sizes) > 0.11 and abs(sizes[0] - sizes[1]) > 0.11
        if is_clear and 0 < sum(y) < 3 and all(0 < abs(each) <= 2.1 for each in z):
            break
    moved = [
        step(sub, start, step(mul, rate, slope))
        for start, slope in zip(theta, gradient, strict=True)
    ]
    return DescentProblem(
        x=x, y=y, theta=theta, rate=rate, z=z, h=h, gradient=gradient, moved=moved
    )


def _mean_gradient(h: list[Result], y: list[int], column: list[int]) -> Result:
    terms = [step(lambda h, y, x: (h - y) * x, *row) for row in zip(h, y, column, strict=True)]
    return step(truediv, total(*terms), len(terms))


@dataclass(frozen=True, kw_only=True)
class SoftmaxProblem:
    logits: list[float]
    label: int
    powers: list[Result]
    total: Result
    p: list[Result]
    loss: Result


def softmax_problem(dice: Dice) -> SoftmaxProblem:
    while True:
        logits, label = dice.several(tenths(-5, 22), 3), dice.pick(range(3))
        gaps = [round(abs(a - b), 1) for a, b in combinations(logits, 2)]
        if min(gaps) >= 0.3 and max(gaps) <= 1.6 and max(logits) >= 1:
            break
    powers = list(map(exponential, logits))
    summed = total(*powers)
    p = [step(truediv, each, summed) for each in powers]
    # The last is often found as what the others leave.
    p[2] = either(p[2], step(lambda first, second: 1 - first - second, p[0], p[1]))
    loss = either(
        step(lambda p: -math.log(p), p[label]), step(sub, step(math.log, summed), logits[label])
    )
    return SoftmaxProblem(logits=logits, label=label, powers=powers, total=summed, p=p, loss=loss)


@dataclass(frozen=True, kw_only=True)
class ScoresProblem:
    tn: int
    fp: int
    fn: int
    tp: int
    accuracy: Result
    precision: Result
    recall: Result
    f1: Result


def scores_problem(dice: Dice) -> ScoresProblem:
    while True:
        tp, fp, fn = dice.pick(range(6, 31)), *dice.several(range(2, 21), 2)
        tn = dice.pick((40, 50, 80, 100)) - tp - fp - fn
        if tn >= 5 and len({tn, fp, fn, tp}) == 4 and _scores_differ(tn, fp, fn, tp):
            break
    confusion = np.array([[tn, fp], [fn, tp]])
    precision, recall = (
        _share(metrics.precision(confusion, 1)),
        _share(metrics.recall(confusion, 1)),
    )
    twice_product = step(lambda a, b: 2 * a * b, precision, recall)
    harmonic = step(truediv, twice_product, total(precision, recall))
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
    """From each other, from those of the other class, and from the plain mean that F1 is not."""
    precision, recall = Fraction(tp, tp + fp), Fraction(tp, tp + fn)
    asked = [precision, recall, Fraction(2 * tp, 2 * tp + fp + fn)]
    others = [Fraction(tp + tn, tp + tn + fp + fn), Fraction(tn, tn + fp), Fraction(tn, tn + fn)]
    gaps = [abs(each - other) for each in asked for other in [*others, (precision + recall) / 2]]
    return min(gaps) >= Fraction(3, 100)


def _share(fraction: metrics.Fraction) -> Result:
    return step(truediv, fraction.numerator, fraction.denominator)
