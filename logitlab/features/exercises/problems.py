"""The numbers and answers of the six exercises, drawn from a seed.

Each problem draws its numbers again until no usual mistake gives the right answer, and then works
out its answers.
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


class SigmoidProblem:
    def __init__(self, seed: str) -> None:
        choices = SeededChoices("sigmoid", seed)
        while True:
            intercept = choices.signed((1, 1.5, 2, 2.5, 3))
            slopes = [choices.signed(_tenths(2, 9)) for _ in range(2)]
            self.theta, self.x = [intercept, *slopes], choices.several(range(2, 7), 2)
            z = round(intercept + slopes[0] * self.x[0] + slopes[1] * self.x[1], 1)
            if 0.3 <= abs(z) <= 2.1 and z not in (0.6, 0.7, 1):  # those are too like their own h
                break
        self.z, self.h = exactly(z), logistic(z)
        self.one_minus_h = roundable(sub, 1, self.h)
        self.predicted = exactly(int(z > 0))


class OddsProblem:
    def __init__(self, seed: str) -> None:
        choices = SeededChoices("odds", seed)
        while True:
            self.p = choices.pick(each for each in range(20, 81, 5) if each != 50) / 100
            self.coefficient = choices.signed(range(10, 56, 5)) / 100
            self.rise = choices.pick((2, 3, 4, 5))
            change = round(self.coefficient * self.rise, 2)
            if 0.4 <= abs(change) <= 1.3 and abs(logit(self.p) + change) < 1.5:
                break
        self.before, self.ratio = roundable(odds, self.p), exponential(change)
        log_odds = total(roundable(math.log, self.before), change)
        self.after = either(roundable(mul, self.before, self.ratio), exponential(log_odds))
        self.p_after = either(probability(self.after), logistic(log_odds))
        self.points = roundable(lambda end: 100 * (end - self.p), self.p_after)


class DescentProblem:
    def __init__(self, seed: str) -> None:
        choices = SeededChoices("descent", seed)
        while True:
            self.x = sorted(choices.several((-2, -1, 1, 2, 3), 3))
            self.y = [choices.pick((0, 1)) for _ in self.x]
            self.theta = [choices.signed(_tenths(2, 9)), choices.signed(_tenths(2, 6))]
            self.rate = choices.pick((0.3, 0.4, 0.5, 0.6))
            self.z = [round(self.theta[0] + self.theta[1] * x, 1) for x in self.x]
            self.h = list(map(logistic, self.z))
            self.gradient = [_mean_gradient(self.h, self.y, x) for x in ([1, 1, 1], self.x)]
            sizes = [abs(each.value) for each in self.gradient]
            is_clear = min(sizes) > 0.11 and abs(sizes[0] - sizes[1]) > 0.11
            if is_clear and 0 < sum(self.y) < 3 and all(0 < abs(z) <= 2.1 for z in self.z):
                break
        self.new_theta = [
            roundable(sub, start, roundable(mul, self.rate, slope))
            for start, slope in zip(self.theta, self.gradient, strict=True)
        ]


def _mean_gradient(h: list[Answer], y: list[int], column: list[int]) -> Answer:
    terms = [roundable(lambda h, y, x: (h - y) * x, *row) for row in zip(h, y, column, strict=True)]
    return roundable(truediv, total(*terms), len(terms))


class SoftmaxProblem:
    def __init__(self, seed: str) -> None:
        choices = SeededChoices("softmax", seed)
        while True:
            self.logits, self.label = choices.several(_tenths(-5, 22), 3), choices.pick(range(3))
            gaps = [round(abs(a - b), 1) for a, b in combinations(self.logits, 2)]
            if min(gaps) >= 0.3 and max(gaps) <= 1.6 and max(self.logits) >= 1:
                break
        self.powers = list(map(exponential, self.logits))
        self.total = total(*self.powers)
        self.p = [roundable(truediv, each, self.total) for each in self.powers]
        # The last is often found as what the others leave.
        self.p[2] = either(self.p[2], roundable(lambda a, b: 1 - a - b, self.p[0], self.p[1]))
        self.loss = either(
            roundable(lambda p: -math.log(p), self.p[self.label]),
            roundable(sub, roundable(math.log, self.total), self.logits[self.label]),
        )


class ScoresProblem:
    def __init__(self, seed: str) -> None:
        choices = SeededChoices("precision", seed)
        while True:
            tp, fp, fn = choices.pick(range(6, 31)), *choices.several(range(2, 21), 2)
            self.rows = choices.pick((40, 50, 80, 100))
            tn = self.rows - tp - fp - fn
            if tn >= 5 and len({tn, fp, fn, tp}) == 4 and _scores_differ(tn, fp, fn, tp):
                break
        self.cells = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
        self.accuracy = roundable(truediv, tp + tn, self.rows)
        self.precision = roundable(truediv, tp, tp + fp)
        self.recall = roundable(truediv, tp, tp + fn)
        twice_product = roundable(lambda a, b: 2 * a * b, self.precision, self.recall)
        harmonic_mean = roundable(truediv, twice_product, total(self.precision, self.recall))
        self.f1 = either(roundable(truediv, 2 * tp, 2 * tp + fp + fn), harmonic_mean)


def _scores_differ(tn: int, fp: int, fn: int, tp: int) -> bool:
    """Whether precision, recall and F1 differ clearly from the scores mistaken for them."""
    precision, recall = Fraction(tp, tp + fp), Fraction(tp, tp + fn)
    asked = [precision, recall, Fraction(2 * tp, 2 * tp + fp + fn)]
    others = [Fraction(tp + tn, tp + tn + fp + fn), Fraction(tn, tn + fp), Fraction(tn, tn + fn)]
    gaps = [abs(each - other) for each in asked for other in [*others, (precision + recall) / 2]]
    return min(gaps) >= Fraction(3, 100)


@dataclass(frozen=True)
class Node:
    residual_sum: float
    cover: float
    similarity: Answer
    output: Answer


@dataclass(frozen=True)
class Split:
    threshold: int
    yes: Node
    no: Node
    gain: Answer


class BoostingProblem:
    def __init__(self, seed: str) -> None:
        choices = SeededChoices("boosting", seed)
        while True:
            self.x = sorted(choices.several(range(2, 21, 2), BOOSTING_ROWS))
            self.y = [choices.pick((0, 1)) for _ in self.x]
            self.p = choices.pick((0.3, 0.4, 0.5, 0.6, 0.7))  # of every row, before the round
            self.row = choices.pick(range(BOOSTING_ROWS))  # whose new probability is asked for
            self.params = BoostingParams(
                reg_lambda=choices.pick((0.5, 1.0, 2.0)),
                learning_rate=choices.pick((0.3, 0.4, 0.5, 0.6)),
                min_child_weight=0.0,
            )
            self.root = self._node(self.y)
            self.splits = [self._split(place) for place in range(1, BOOSTING_ROWS)]
            self.best, second, *_ = sorted(self.splits, key=lambda split: -split.gain.value)
            self.leaf = self.best.yes if self.x[self.row] < self.best.threshold else self.best.no
            if self._is_clear(second):
                break
        added = roundable(mul, self.params.learning_rate, self.leaf.output)
        self.new_log_odds = total(roundable(math.log, roundable(odds, self.p)), added)
        self.new_p = logistic(self.new_log_odds)

    def _is_clear(self, runner_up: Split) -> bool:
        """Whether the best split stands out, and no value that is asked for is near 0."""
        sizes = (self.root.similarity, self.best.yes.output, self.best.no.output)
        return (
            self.best.gain.value > max(0.201, runner_up.gain.value + 0.101)
            and min(abs(each.value) for each in sizes) > 0.101
            and abs(self.leaf.output.value) > 0.501
        )

    def _node(self, y: list[int]) -> Node:
        residual_sum = round(sum(y) - len(y) * self.p, 1)
        cover = round(len(y) * self.p * (1 - self.p), 2)
        similarity = float(objective.similarity(residual_sum, cover, self.params))
        output = float(objective.output(residual_sum, cover, self.params))
        return Node(residual_sum, cover, roundable(float, similarity), roundable(float, output))

    def _split(self, place: int) -> Split:
        """The split with the first `place` rows on its “yes” side."""
        yes, no = self._node(self.y[:place]), self._node(self.y[place:])
        similarities = (node.similarity for node in (yes, no, self.root))
        gain = roundable(lambda yes, no, root: yes + no - root, *similarities)
        return Split((self.x[place - 1] + self.x[place]) // 2, yes, no, gain)
