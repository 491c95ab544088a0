"""The problems are read back from their words, and solved by other libraries."""

import json
import re
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
import xgboost
from scipy import special
from scipy.optimize import approx_fprime
from sklearn import metrics

from logitlab.features.exercises.marking import mark
from logitlab.features.exercises.page import EXERCISES
from logitlab.kit.html.markup import html_of
from tests.helpers import words

SEEDS = [str(20260000 + number) for number in range(100)]


def numbers_in(problem):
    return [
        float(n) for n in re.findall(r"-?\d+\.?\d*", words(problem.task).replace("−", "-"), re.A)
    ]


def sigmoid_by_scipy(t0, t1, t2, x1, x2, threshold):
    h = special.expit(z := np.dot([t0, t1, t2], [1, x1, x2]))
    return [z, h, 1 - h, int(h >= threshold)]


def odds_by_scipy(percent, theta, rise):
    before = special.logit(percent / 100)
    p = special.expit(after := before + theta * rise)
    return [*np.exp([before, after - before, after]), p, 100 * p - percent]


def descent_by_differences(t0, t1, rate, *table):
    x, y, theta = np.array(table[3:6]), np.array(table[6:]), np.array([t0, t1])

    def cost(theta):
        return -special.log_expit((2 * y - 1) * (theta[0] + theta[1] * x)).mean()

    gradient = approx_fprime(theta, cost)
    return [*special.expit(t0 + t1 * x), *gradient, *(theta - rate * gradient)]


def softmax_by_scipy(*given):
    z, label = given[:3], int(given[-1]) - 1
    return [np.exp(special.logsumexp(z)), *special.softmax(z), -special.log_softmax(z)[label]]


def cells_of(given):
    return np.array(given)[[5, 6, 8, 9]]


def scores_by_scikit_learn(*given):
    rows = {"y_true": [0, 0, 1, 1], "y_pred": [0, 1, 0, 1], "sample_weight": cells_of(given)}
    assert cells_of(given).sum() == given[0]
    scores = metrics.precision_recall_fscore_support(**rows, average="binary")
    return [metrics.accuracy_score(**rows), *scores[:3]]


def round_by_xgboost(p, lam, rate, gamma, *table, row):
    x, y = np.array(table[5:10])[:, None], np.array(table[10:])
    params = {"objective": "binary:logistic", "tree_method": "exact", "max_depth": 1, "nthread": 1}
    params |= {"base_score": p, "lambda": lam, "eta": rate, "gamma": gamma, "min_child_weight": 0}
    booster = xgboost.train(params, data := xgboost.DMatrix(x, y), 1)
    tree = json.loads(booster.get_dump(with_stats=True, dump_format="json")[0])
    z = booster.predict(data, output_margin=True)[row]
    outputs = [leaf["leaf"] / rate for leaf in tree["children"]]
    root = (y - p).sum() ** 2 / (tree["cover"] + lam)
    return [root, tree["split_condition"], tree["gain"], *outputs, z, booster.predict(data)[row]]


def solved(solver, problem, **more):
    if solver in (round_by_xgboost, round_by_hand):
        more["row"] = int(str(problem.questions[-1].label).split()[-1]) - 1
    return solver(*numbers_in(problem), **more)


LIBRARIES = {
    "sigmoid": sigmoid_by_scipy,
    "odds": odds_by_scipy,
    "descent": descent_by_differences,
    "softmax": softmax_by_scipy,
    "precision": scores_by_scikit_learn,
    "boosting": round_by_xgboost,
}


@pytest.fixture(scope="module", params=EXERCISES)
def drawn(request):
    return request.param, [EXERCISES[request.param].problem(seed) for seed in SEEDS]


@pytest.mark.slow
def test_the_answers_are_those_of_the_libraries(drawn):
    name, problems = drawn
    for problem in problems:
        answers = [each.result.value for each in problem.questions]
        assert answers == pytest.approx(solved(LIBRARIES[name], problem), abs=1e-6)


def test_a_class_gets_many_different_problems(drawn):
    assert len({words(problem.task) for problem in drawn[1]}) > 0.75 * len(SEEDS)


def test_the_solution_ends_each_line_with_an_answer_that_is_right(drawn):
    for problem in drawn[1][:10]:
        assert "<math>" in html_of(problem.solution)
        for question, row in zip(problem.questions, problem.solution[-1].rows, strict=True):
            assert mark(row[-1], question.result, question.unit) == "right"


# A student at a desk. `r` rounds each line, and `slip` is the mistake that they make, if any.


def sigmoid_by_hand(t0, t1, t2, x1, x2, _, *, r, slip):
    z = (0 if slip == "no intercept" else t0) + t1 * x1 + t2 * x2
    h = z if slip == "z for h" else r(1 / (1 + r(np.exp(z if slip == "sign" else -z))))
    return [r(z), h, r(1 - h), int(h >= 0.5)]


def odds_by_hand(percent, theta, rise, *, r, slip):
    p = percent / 100
    before = r((1 - p) / p if slip == "odds against" else p / (1 - p))
    ratios = {"one unit": np.exp(theta), "times the rise": rise * np.exp(theta)}
    ratio = r(ratios.get(slip, np.exp(theta * rise)))
    after = r(before + ratio if slip == "adds" else before * ratio)
    end = r(p * ratio if slip == "multiplies p" else after / (1 + after))
    return [before, ratio, after, end, r(100 * (end - p) / (p if slip == "relative" else 1))]


def descent_by_hand(t0, t1, rate, *table, r, slip):
    x, y = np.array(table[3:6]), np.array(table[6:])
    h = np.array([r(1 / (1 + r(np.exp(-t0 - t1 * each)))) for each in x])
    errors = {"y − h": y - h, "squared error": (h - y) * h * (1 - h)}.get(slip, h - y)
    columns = (1, 1 if slip == "no x" else x)
    gradient = [r(sum(map(r, errors * each)) / (1 if slip == "sum" else 3)) for each in columns]
    rate = {"uphill": -rate, "no rate": 1}.get(slip, rate)
    return [*h, *gradient, r(t0 - r(rate * gradient[0])), r(t1 - r(rate * gradient[1]))]


def softmax_by_hand(*given, r, slip):
    z, label = np.array(given[:3]), int(given[-1]) - 1
    scores = {"no exp": abs(z) + 1e-9, "one-vs-rest": special.expit(z)}.get(slip, np.exp(z))
    p = [r(r(each) / r(sum(map(r, scores)))) for each in scores]
    log = {"log 10": np.log10, "log 2": np.log2}.get(slip, np.log)
    return [r(sum(map(r, scores))), *p, r(-log(max(p[label], 1e-9)))]


def scores_by_hand(*given, r, slip):
    tn, fp, fn, tp = cells_of(given)[:: -1 if slip == "other class" else 1]
    fp, fn = (fn, fp) if slip == "transposed" else (fp, fn)
    precision, recall = r(tp / (tp + fp)), r(tp / (tp + fn))
    f1 = r(2 * precision * recall) / r(precision + recall)
    f1 = (precision + recall) / 2 if slip == "plain mean" else f1
    return [r((tp + tn) / given[0]), precision, recall, r(f1)]


def round_by_hand(p, lam, rate, _, *table, r, slip, row):
    x, residuals = np.array(table[5:10]), np.array(table[10:]) - p
    residuals = -residuals if slip == "p − y" else residuals
    cover, lam = 1 if slip == "counts rows" else p * (1 - p), 0 if slip == "no λ" else lam

    def similarity(part):
        top = (part**2).sum() if slip == "squares first" else part.sum() ** 2
        return r(top / (len(part) * cover + lam))

    root = similarity(residuals)
    less = 0 if slip == "keeps the root" else root
    gains = [similarity(residuals[:k]) + similarity(residuals[k:]) - less for k in range(1, 5)]
    k = 1 + np.argmax(gains)
    outputs = [r(part.sum() / (len(part) * cover + lam)) for part in np.split(residuals, [k])]
    start = p if slip == "adds to p" else r(np.log(r(p / (1 - p))))
    z = r(start + r((1 if slip == "no η" else rate) * outputs[int(row >= k)]))
    return [root, x[k - 1 : k + 1].mean(), r(max(gains)), *outputs, z, r(1 / (1 + r(np.exp(-z))))]


# Each slip, with the place of the answer that it must spoil.
STUDENTS = {
    "sigmoid": (sigmoid_by_hand, {"no intercept": 1, "sign": 1, "z for h": 1}),
    "odds": (
        odds_by_hand,
        {"odds against": 0, "one unit": 1, "times the rise": 1, "adds": 2, "multiplies p": 3}
        | {"relative": 4},
    ),
    "descent": (
        descent_by_hand,
        {"y − h": 3, "squared error": 3, "sum": 3, "no x": 4, "uphill": 5, "no rate": 5},
    ),
    "softmax": (softmax_by_hand, {"no exp": 0, "one-vs-rest": 0, "log 10": 4, "log 2": 4}),
    "precision": (scores_by_hand, {"other class": 1, "transposed": 1, "plain mean": 3}),
    "boosting": (
        round_by_hand,
        {"p − y": 3, "counts rows": 0, "no λ": 0, "squares first": 2, "keeps the root": 2}
        | {"adds to p": 5, "no η": 6},
    ),
}


def rounder(choices, rng):
    def r(value):
        last = Decimal(10) ** -int(rng.choice(choices))
        return float(Decimal(f"{value:.12f}").quantize(last, ROUND_HALF_UP))

    return r


def marks(problem, answers):
    pairs = zip(problem.questions, answers, strict=True)
    return [mark(f"{answer:.8f}", each.result, each.unit) for each, answer in pairs]


@pytest.mark.parametrize("decimals", [[2], [3], [2, 3, 4, 8]])
def test_sensible_rounding_at_every_step_is_right(drawn, decimals):
    name, problems = drawn
    r = rounder(decimals, np.random.default_rng(0))
    for problem in problems:
        answers = solved(STUDENTS[name][0], problem, r=r, slip=None)
        assert set(marks(problem, answers)) == {"right"}, words(problem.task)


@pytest.mark.slow
def test_the_usual_mistakes_are_wrong(drawn):
    name, problems = drawn
    student, slips = STUDENTS[name]
    r = rounder([3], np.random.default_rng(0))
    for problem in problems:
        for slip, place in slips.items():
            found = marks(problem, solved(student, problem, r=r, slip=slip))
            assert found[place] != "right", (slip, words(problem.task))
