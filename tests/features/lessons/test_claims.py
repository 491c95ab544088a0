"""What each stop says, against arithmetic that is done here, by scikit-learn or by XGBoost."""

import re
from math import exp, log

import numpy as np
import pytest
import xgboost
from scipy.optimize import minimize_scalar
from scipy.stats import logistic
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from logitlab.features.linear.model import linear_of
from tests.features.lessons.opening import EVERY_STOP, Opened
from tests.features.test_views import figures_of

CHECKS = {}
DOSAGES, EFFECTIVE = np.array([[2.0], [8], [12], [18]]), np.array([0, 1, 1, 0])
EIGHT_X, EIGHT_Y = np.array([1.0] * 7 + [10]), np.array([1] * 6 + [0, 0])


def checks(lesson, number):
    return lambda check: CHECKS.setdefault((lesson, number), check)


@pytest.mark.parametrize(("lesson", "number"), EVERY_STOP)
def test_a_stop_shows_what_it_claims(lesson, number):
    CHECKS[lesson, number](lambda **values: Opened(lesson, number, **values))


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def holds(text, *figures):
    for figure in figures:
        assert figure.replace("-", "−") in str(text).replace("-", "−")


def figures_after(opened, label):
    """Those in the rest of the first line that has the label."""
    rest = opened.text.partition(label)[2].partition("\n")[0].replace("−", "-")
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", rest)]


def rows(opened, part="train"):
    data = opened.scene.study.data
    return data.values[getattr(data, part)], data.y[getattr(data, part)]


def fitted(X, y, C=np.inf):
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)


def theta_of(opened):
    model = fitted(*rows(opened))
    return model.intercept_[0], *model.coef_[0]


def standardised(opened):
    X, y = rows(opened)
    return (X - X.mean(axis=0)) / X.std(axis=0), y


@checks("logistic", 1)
def classes(stop):
    holds(stop().text, "“malignant” is written as y = 1", "malignant | 1 | 10", "10 / 20 = 0.5")
    holds(stop().stop.idea, "as 0, the negative class", "as 1, the positive class")
    assert stop().scene.study.settings.values["positive"] == "malignant"
    holds(stop(positive="benign").text, "“benign” is written as y = 1")
    assert theta_of(stop())[1] > 0 > theta_of(stop(positive="benign"))[1]


@checks("logistic", 2)
def straight_line(stop):
    X, y = rows(stop())
    slope, intercept = np.polyfit(X[:, 0], y, 1)
    outside = np.sum(abs(intercept + slope * X - 0.5) > 0.5)
    holds(stop().text, f"{outside} of these 20", f"at x = {(0.5 - intercept) / slope:.4g}.")
    assert outside
    line, line_before, curve = figures_after(stop(outlier=5), "reaches 0.5 at")
    theta0, theta1 = theta_of(stop())
    assert line > line_before + 0.2
    assert curve == pytest.approx(-theta0 / theta1, abs=1e-3)


@checks("logistic", 3)
def threshold(stop):
    theta0, theta1 = theta_of(stop())
    holds(stop().text, "h ≥ 0.5, that is when z ≥ 0.", f"{theta1:.4g}·size = {-theta0:.4g}")
    holds(stop(threshold=0.2).text, f"z ≥ {log(0.25):.4g}", f"{theta0:.4g}·x₀ + {theta1:.4g}·size")
    holds(stop().text, "where x₀ = 1")
    holds(stop().stop.idea, "cumulative distribution function of the logistic distribution")
    X, _ = rows(stop())
    h = linear_of(stop().scene.study).probabilities(X)[:, 1]
    assert h == pytest.approx(logistic.cdf(np.c_[np.ones(len(X)), X] @ [theta0, theta1]), abs=1e-6)
    for level in (0.5, 0.2):
        (figure,) = figures_of(stop(threshold=level).blocks)
        across, boundary = figure.layout["shapes"]
        assert across["y0"] == level
        size = (log(level / (1 - level)) - theta0) / theta1
        assert boundary["x0"] == boundary["x1"] == pytest.approx(size, abs=1e-3)


@checks("logistic", 4)
def reading_h(stop):
    theta0, theta1 = theta_of(stop())
    h = sigmoid(theta0 + theta1 * 3.5)
    holds(stop().stop.idea, "3.5 cm", f"h = {h:.4g}:", f"{h:.0%} chance", f"{1 - h:.0%}")
    holds(stop().text, "a 70% chance of “malignant”, and 30% of “benign”")
    holds(stop(at=2).text, f"h = {sigmoid(theta0 + theta1 * 2):.4g}:")


@checks("logistic", 5)
def boundary(stop):
    X, y = rows(stop())
    cost = metrics.log_loss(y, sigmoid(X.sum(axis=1) - 3))
    right = np.mean((X.sum(axis=1) >= 3) == y)
    holds(stop().text, "1·x₁ + 1·x₂ = 3.", f"{cost:.4g} | {right:.0%}")
    holds(stop(theta0=-2).text, "1·x₁ + 1·x₂ = 2.")


def cross_entropy(theta):
    return metrics.log_loss(EIGHT_Y, sigmoid(theta * EIGHT_X))


@checks("logistic", 6)
def two_minima(stop):
    def lowest(cost, *bounds):
        found = minimize_scalar(cost, bounds=bounds, options={"xatol": 1e-7})
        return f"{found.fun:.4f} at θ = {found.x:.3f}"

    def squared(theta):
        return np.mean((sigmoid(theta * EIGHT_X) - EIGHT_Y) ** 2) / 2

    worse, better = lowest(squared, -1, 0.2), lowest(squared, 0.5, 4)
    assert (worse, better) == ("0.1218 at θ = -0.081", "0.1161 at θ = 1.792")
    one = lowest(cross_entropy, -2, 4)
    for start in (-2, -1, 0):
        holds(
            stop(theta=start).text, "caught in the worse", f"{better} | {worse}", f"{one} | {one}"
        )
    for start in (0.5, 1, 4):
        holds(stop(theta=start).text, "reach the better", f"{better} | {better}", f"{one} | {one}")


@checks("logistic", 7)
def branches(stop):
    for y, h in ((1, 0.99), (1, 0.01), (0, 0.7)):
        cost = metrics.log_loss([y], [h], labels=[0, 1])
        assert stop(actual=y, probability=h).text.count(f"= {cost:.4g}") == 2


@checks("logistic", 8)
def entropy_of_two_distributions(stop):
    holds(stop().text, "0 | 0 | 0.3 | −0·log 0.3 | 0\n", f"−log 0.7 = {-log(0.7):.4g}")
    holds(stop(actual=0).text, f"0 | 1 | 0.3 | −1·log 0.3 | {-log(0.3):.4g}")


@checks("logistic", 9)
def likelihood(stop):
    def likelihood_at(theta):
        h = sigmoid(theta * EIGHT_X)
        return np.prod(h**EIGHT_Y * (1 - h) ** (1 - EIGHT_Y))

    mle = minimize_scalar(lambda theta: -likelihood_at(theta), bounds=(-1, 1)).x
    holds(stop().stop.idea, "(MLE)")
    holds(stop().text, "Π h^y·(1 − h)^(1 − y)", f"best at θ = {mle:.3f}")
    for theta in (0.3, -1):
        product = likelihood_at(theta)
        assert figures_after(stop(theta=theta), "likelihood is") == pytest.approx(
            [product, cross_entropy(theta), -0.101], rel=1e-3
        )
        holds(stop(theta=theta).text, f"| {log(product):.4g}\n")


@checks("logistic", 10)
def gradient(stop):
    def slope(function, at):
        return (function(at + 1e-6) - function(at - 1e-6)) / 2e-6

    for z, y in ((-1, 1), (-6, 1), (2, 0)):
        whole = slope(lambda z, y=y: metrics.log_loss([y], [sigmoid(z)], labels=[0, 1]), z)
        text = stop(log_odds=z, actual=y).text
        holds(text, f"h − y = {whole:.4g}.", f"| {slope(sigmoid, z):.4g}\n", f"| {whole:.4g}\n")


@checks("logistic", 11)
def descent(stop):
    X, y = standardised(stop())
    X = np.column_stack([np.ones(len(y)), X])

    def run(rate, steps):
        theta = np.zeros(3)
        for _ in range(steps):
            theta -= rate * X.T @ (sigmoid(X @ theta) - y) / len(y)
        return theta, np.mean(np.logaddexp(0, X @ theta) - y * (X @ theta))

    theta, cost = run(1, 1)
    holds(stop().text, f"the cost is {cost:.4g}.", *(f"| {each:.4g}" for each in theta))
    holds(stop(rate=0.01, step=50).text, f"the cost is {run(0.01, 50)[1]:.4g}.")
    assert run(1, 50)[1] + 0.1 < run(0.01, 50)[1] < log(2) < run(50, 1)[1]


@checks("logistic", 12)
def odds(stop):
    holds(stop().stop.idea, f"0.8 is odds of {0.8 / 0.2:g}")
    holds(stop().text, f"odds of 4, and a logit of {log(4):.4g}")
    holds(stop(probability=0.2).text, f"odds of 0.25, and a logit of {-log(4):.4g}")


@checks("logistic", 13)
def linear_logit(stop):
    theta0, theta1 = theta_of(stop())
    for at in (1, 2.5):
        before, after = (sigmoid(theta0 + theta1 * x) for x in (at, at + 1))
        changes = f"+{theta1:.4g}", f"× {exp(theta1):.4g}", f"{100 * (after - before):+.2f} perc"
        holds(stop(at=at).text, *changes, f"Odds | {before / (1 - before):.4g}")


@checks("logistic", 14)
def odds_ratios(stop):
    holds(stop().stop.idea, f"by {exp(0.5):.2f},", f"by {exp(0.8):.2f}.")
    holds(stop().text, "−3 + 0.5·x₁ + 0.8·x₂", f"by {exp(0.5):.4g}.", f"by {exp(0.8):.4g}.")
    holds(stop(theta1=0).text, "“x₁” multiplies the odds by 1.")


@checks("logistic", 15)
def percentage_points(stop):
    for start in (0.1, 0.9):
        after = start / (1 - start) * exp(0.8)
        points = f"{100 * (after / (1 + after) - start):.2f}"
        holds(stop().stop.idea, points, f"{exp(0.8):.2f}")
        holds(stop(start=start).text, f"a rise of {points} percentage points")


@checks("logistic", 16)
def one_vs_rest(stop):
    opened = stop(row=2)
    (X, y), row = rows(opened), opened.scene.study.data.values[1]
    row, X = (row - X.mean(axis=0)) / X.std(axis=0), standardised(opened)[0]
    models = [fitted(X, y == k, C=1 / (len(y) * 0.001)) for k in range(3)]
    scores = [each.predict_proba([row])[0, 1] for each in models]
    assert figures_after(opened, "Sum |") == pytest.approx([sum(scores), 1], rel=1e-3)
    assert abs(sum(scores) - 1) > 0.01
    assert figures_after(opened, "= argmax(") == pytest.approx(scores, rel=2e-3)
    assert opened.text.endswith(f") = {'ABC'[np.argmax(scores)]}")


@checks("logistic", 17)
def softmax(stop):
    holds(stop().stop.idea, f"{2 / 6:.2f}, {3 / 6:.2f} and {1 / 6:.2f}")
    holds(stop().text, "“class 2” wins with 50%", "2 / 6 = 0.3333", "3 / 6 = 0.5", "1 / 6 = 0.1667")
    holds(stop().text, "argmax(0.3333, 0.5, 0.1667) = class 2")
    holds(stop(logits="1, 0, 1").text, ") = class 1, class 3")


@checks("logistic", 18)
def many_class_cost(stop):
    holds(stop().text, f"−log 0.5 = {log(2):.4g}")
    holds(stop(actual_class=3, logits="0, 0, 0").text, f"= {log(3):.4g}")
    holds(stop().text, "−1 / m Σᵢ Σₖ yᵢₖ·log pᵢₖ")
    for actual in (1, 2, 3):
        cost = metrics.log_loss([actual], [[2 / 6, 3 / 6, 1 / 6]], labels=[1, 2, 3])
        *terms, shown = figures_after(stop(actual_class=actual), "−Σₖ yₖ·log pₖ =")
        assert shown == pytest.approx(cost, rel=1e-3)
        assert -np.abs(terms[::2]) @ np.log(terms[1::2]) == pytest.approx(cost, rel=1e-3)


@checks("logistic", 19)
def penalties(stop):
    X, y = standardised(stop())
    lam, total, charge = figures_after(stop(), "Σθ² =")[::2] + figures_after(stop(), "Σθ² =")[-1:]
    ridge = fitted(X, y, C=1 / (len(y) * lam)).coef_
    assert [total, charge] == pytest.approx(np.sum(ridge**2) * np.array([1, lam / 2]), rel=2e-3)
    lam, total, charge = figures_after(stop(), "Σ|θ| =")
    options = {"l1_ratio": 1, "solver": "saga", "tol": 1e-7, "max_iter": 5000, "random_state": 0}
    lasso = LogisticRegression(C=1 / (len(y) * lam), **options).fit(X, y).coef_
    assert [total, charge] == pytest.approx(abs(lasso).sum() * np.array([1, lam]), rel=2e-3)
    holds(stop().text, f"lasso keeps {np.count_nonzero(lasso)} of 6")
    holds(stop(marker=0.2).text, "lasso keeps 2 of 6", "ridge keeps every term")
    for marker in (0.05, 0.2, 0.001):
        of_lasso, of_ridge = re.findall(r"At λ = (\S+)", stop(marker=marker).text)
        assert of_lasso == of_ridge


@checks("logistic", 20)
def lambda_and_c(stop):
    m = len(rows(stop())[1])
    for marker in (0.01, 0.1):
        *_, shown_m, lam, c = figures_after(stop(marker=marker), "as C.")
        *_, summed, same_c = figures_after(stop(marker=marker), "m times larger:")
        assert (shown_m, same_c, lam) == (m, c, pytest.approx(marker, rel=0.1))
        assert [c, summed] == pytest.approx([1 / (m * lam), m * lam], rel=1e-3)


@checks("logistic", 21)
def scores(stop):
    model, (X, y) = fitted(*rows(stop())), rows(stop(), "test")
    found = {}
    for threshold in (0.5, 0.1):
        called = model.predict_proba(X)[:, 1] >= threshold
        for name in ("Accuracy", "Precision", "Recall", "F1"):
            score = found[name, threshold] = getattr(metrics, f"{name.lower()}_score")(y, called)
            shown = figures_after(stop(threshold=threshold), f"\n{name} ")[-1]
            assert shown == pytest.approx(100 * score, abs=0.05)
    assert found["Recall", 0.1] > found["Recall", 0.5]
    assert found["Precision", 0.1] < found["Precision", 0.5]


def booster(rounds=1, **changes):
    params = {"objective": "binary:logistic", "tree_method": "exact", "base_score": 0.5}
    params |= {"eta": 0.3, "max_depth": 2, "lambda": 0, "min_child_weight": 0, "nthread": 1}
    return xgboost.train(params | changes, xgboost.DMatrix(DOSAGES, EFFECTIVE), rounds)


def predicted(rounds, X=DOSAGES, **changes):
    return booster(rounds, **changes).predict(xgboost.DMatrix(X)).astype(float)


def splits(**changes):
    """XGBoost's first tree, as (threshold, gain) from the root down."""
    nodes = booster(**changes).trees_to_dataframe().dropna(subset="Split")
    return list(zip(nodes["Split"], nodes["Gain"].round(3), strict=True))


def column(opened, place):
    """Of the four rows' table."""
    lines = [line.split(" | ") for line in opened.in_full.replace("−", "-").splitlines()[-4:]]
    return [float(cells[place]) for cells in lines]


@checks("boosting", 1)
def log_odds(stop):
    holds(stop().text, "0.5 is odds of 1, and a logit of 0.")
    holds(stop(probability=0.65).text, f"logit of {log(65 / 35):.4g}")


@checks("boosting", 2)
def first_leaf(stop):
    assert (column(stop(), 1), column(stop(), 2)) == ([*DOSAGES[:, 0]], [*EFFECTIVE])
    assert column(stop(first_leaf="estimated"), 3) == column(stop(), 3) == [EFFECTIVE.mean()] * 4
    holds(stop().text, "1 | Start with the first leaf", "5 | Repeat from step 2")
    assert column(stop(round=2), 3) == pytest.approx(predicted(1), abs=1e-6)


@checks("boosting", 3)
def residuals(stop):
    assert column(stop(), 4) == [-0.5, 0.5, 0.5, -0.5]
    assert column(stop(round=5), 4) == pytest.approx(EFFECTIVE - predicted(4), abs=1e-6)
    holds(stop().stop.idea, "pseudo-residuals")
    z = logistic.ppf(predicted(4))
    higher, lower = (np.logaddexp(0, each) - EFFECTIVE * each for each in (z + 1e-4, z - 1e-4))
    assert column(stop(round=5), 4) == pytest.approx(-(higher - lower) / 2e-4, abs=1e-6)


@checks("boosting", 4)
def similarity(stop):
    for lam in (0, 20):
        holds(stop(reg_lambda=lam).text, "whose similarity is 0.\n")
    p = predicted(1, **{"lambda": 1})
    score = np.sum(EFFECTIVE - p) ** 2 / (np.sum(p * (1 - p)) + 1)
    holds(stop(reg_lambda=1, round=2).in_full, f"| {score:.6f}")


@checks("boosting", 5)
def gain(stop):
    assert splits()[0] == (15, 1.333)
    holds(stop().stop.idea, "tie at 1.333")
    holds(stop().text, "“dosage < 15”, with a gain of 1.333", "5 | 1 | 0.3333 | 1.333 | ties")
    holds(stop(reg_lambda=1).text, f"gain of {1 / 7 + 1 / 5:.4g}", "10 | 0 | 0 | 0 |")
    worked = f"= {1 / 7:.4g} + {1 / 5:g} − 0 = {splits(**{'lambda': 1})[0][1]:.2f}"
    holds(stop(reg_lambda=1).text, worked)


@checks("boosting", 6)
def growth(stop):
    assert splits(max_depth=6) == splits() == [(15, 1.333), (5, 2.667)]
    holds(stop().stop.idea, "gain of 2.667")
    holds(stop(max_depth=6).in_full, "gives 2 splits", f"dosage < 5 | {8 / 3:.6f}")
    holds(stop(max_depth=1).text, "gives 1 split.")


@checks("boosting", 7)
def cover(stop):
    holds(stop().text, "0.25 + 0.25 + 0.25 + 0.25 = 1", "Every candidate split of the root has")
    holds(
        stop(min_child_weight=0.5).text,
        "rules out 2 of the root's 3",
        "< 10 | 0.5 | 0.5 | 0 | allowed",
    )
    assert stop(min_child_weight=1).text.count("too little cover") == 3
    by_default = {"objective": "binary:logistic", "tree_method": "exact", "nthread": 1}
    assert (
        "yes" not in xgboost.train(by_default, xgboost.DMatrix(DOSAGES, EFFECTIVE), 1).get_dump()[0]
    )
    assert (len(splits(min_child_weight=0.25)), splits(min_child_weight=1)) == (2, [])
    holds(stop().stop.idea, "min_child_weight", "set it to 0")
    assert len(splits(min_child_weight=0)) == 2
    assert "too little cover" not in stop(min_child_weight=0).text


@checks("boosting", 8)
def pruning(stop):
    assert (splits(gamma=2), splits(gamma=3)) == ([(15, 1.333), (5, 2.667)], [])
    holds(stop().stop.idea, "1.333", "2.667")
    holds(stop().text, "removes no split", "a split further down stays: “dosage < 15”")
    holds(stop(gamma=3).text, "removes every split of this tree")


@checks("boosting", 9)
def outputs(stop):
    holds(stop().stop.idea, "representative value")
    holds(stop().text, "−0.5 | 0.25 | −2 | −0.6", "1 | 0.5 | 2 | 0.6")
    holds(stop(reg_lambda=1).in_full, f"0.25 | {-0.5 / 1.25:g} |", f"0.5 | {1 / 1.5:.6f} |")


@checks("boosting", 10)
def new_probabilities(stop):
    holds(stop().stop.idea, f"{predicted(1)[1]:.3f}")
    for rate in (0.3, 1):
        shown = column(stop(learning_rate=rate), -1)
        assert shown == pytest.approx(predicted(1, eta=rate), abs=1e-6)


@checks("boosting", 11)
def stopping(stop):
    holds(stop().text, "after 10 rounds, the number asked for")
    assert column(stop(), -1) == pytest.approx(EFFECTIVE - predicted(10), abs=1e-6)
    enough = next(n for n in range(1, 10) if abs(EFFECTIVE - predicted(n)).max() < 0.1)
    holds(stop(residual_threshold=0.1).text, f"after {enough} rounds: every residual")


@checks("boosting", 12)
def new_row(stop):
    holds(stop().stop.idea, f"{predicted(2, np.array([[10.0]]))[0]:.1%}")
    for dosage in (4, 5, 10, 14, 15, 40):
        opened, p = stop(at=dosage), predicted(2, np.array([[dosage]]))[0]
        assert figures_after(opened, "p = σ")[-1] == float(f"{p:.4g}")
        assert 1 / (1 + np.exp(-opened.blocks[-1].rows[-1][-2])) == pytest.approx(p, abs=1e-6)
