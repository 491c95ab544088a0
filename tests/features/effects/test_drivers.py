"""The ranking of drivers, on simulated studies whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from xgboost import XGBClassifier

from core.boosting.contributions import contributions
from logitlab.export.first_page import first_page
from logitlab.export.summary import summary_of
from logitlab.features.boosting.training import trees_of
from logitlab.features.effects import drivers
from logitlab.features.effects.drivers import rank_columns
from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.kit import settings as S
from logitlab.kit.files import File
from logitlab.kit.page import models_of
from logitlab.kit.setting_types import Settings
from tests.features.trained.helpers import saved, table_of
from tests.features.trained.studies import tab_of
from tests.helpers import csv_of, models, passengers, study

BOTH = ["logistic", "boosting"]


def coin(rng, log_odds):
    return (rng.random(len(log_odds)) < expit(log_odds)).astype(int)


def normal(rng, rows, count=1):
    return rng.normal(size=(count, rows)).round(3)


def noise(rng, rows, count=3):
    return {f"noise{j}": column for j, column in enumerate(normal(rng, rows, count))}


def plain_noise(rng):
    return noise(rng, 300) | {
        "level": rng.choice(list("abcdefgh"), 300),
        "y": rng.integers(0, 2, 300),
    }


def visits(rng):
    people = noise(rng, 120) | {"patient_id": 1000 + np.arange(120), "y": rng.integers(0, 2, 120)}
    return {"pulse": normal(rng, 720)[0]} | {name: each.repeat(6) for name, each in people.items()}


def copies(rng):
    drawn = rng.integers(0, 300, 900)
    return {name: column[drawn] for name, column in plain_noise(rng).items()}


def days(rng):
    prices = {name: steps.cumsum().round(2) for name, steps in noise(rng, 900).items()}
    dates = np.datetime64("2021-01-01") + np.arange(900)
    return prices | {"day": dates, "y": rng.integers(0, 2, 60).repeat(15)}


def confounded(rng):
    (a,) = normal(rng, 1500)
    return {"drug": coin(rng, 1.5 * a), "a": a, "y": coin(rng, 1.2 * a)}


def twins(rng):
    a, error = normal(rng, 600, 2)
    return noise(rng, 600) | {"a": a, "b": (a + 0.02 * error).round(3), "y": coin(rng, a)}


def same_twice(rng):
    (a,) = normal(rng, 600)
    return noise(rng, 600) | {"a": a, "b": 10 * a, "y": coin(rng, a)}


def difference(rng):
    a, change = normal(rng, 800, 2)
    return noise(rng, 800) | {"a": a, "b": (a + 0.1 * change).round(3), "y": coin(rng, change)}


def exclusive_or(rng):
    a, b = normal(rng, 800, 2)
    return noise(rng, 800) | {"a": a, "b": b, "y": coin(rng, 2 * np.sign(a * b))}


def telling_blanks(rng):
    refused = rng.random(800) < 0.35
    a = np.where(refused, "", normal(rng, 800)[0].astype(str))
    return noise(rng, 800) | {"a": a, "y": coin(rng, 2.0 * refused - 0.7)}


def rare_level(rng):
    a = rng.choice(list("pqrsz"), 1500, p=[0.245] * 4 + [0.02])
    return noise(rng, 1500) | {"a": a, "y": coin(rng, 3.5 * (a == "z") - 1.5)}


def three_classes(rng):
    """`b` only tells the first two classes apart."""
    a, b = normal(rng, 600, 2)
    y = (np.column_stack([b, -b, 1.2 * a]) + rng.gumbel(size=(600, 3))).argmax(axis=1)
    return noise(rng, 600) | {"a": a, "b": b, "y": np.array(list("pqr"))[y]}


def few_rows(rng):
    (a,) = normal(rng, 189)
    return noise(rng, 189, 7) | {"a": a, "y": coin(rng, 1.2 * a - 0.8)}


def many_columns(rng):
    a, b = normal(rng, 800, 2)
    return noise(rng, 800, 80) | {"a": a, "b": b, "y": coin(rng, a + b)}


def ranked(page, columns, **chosen):
    shown = study(page, csv_of(columns), target="y", **chosen)
    found = rank_columns(shown.data, models(shown)[0]).drivers
    return {shown.data.feature_names[each.feature]: each for each in found}


@pytest.mark.slow
@pytest.mark.parametrize("page", BOTH)
@pytest.mark.parametrize("kind", [plain_noise, visits, copies, days])
def test_noise_has_no_drivers(page, kind):
    assert sum(bool(ranked(page, kind(np.random.default_rng(seed)))) for seed in range(10)) <= 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "kind", "truth"),
    [
        *((page, kind, "a") for page in BOTH for kind in (confounded, rare_level, few_rows)),
        *((page, kind, "ab") for page in BOTH for kind in (twins, many_columns)),
        *((page, three_classes, "ab") for page in ("multiclass", "regularization", "boosting")),
        ("logistic", difference, "ab"),
        ("boosting", same_twice, "ab"),
        ("boosting", exclusive_or, "ab"),
        ("boosting", telling_blanks, "a"),
    ],
)
def test_the_true_drivers_are_named_and_come_first(page, kind, truth):
    found = [list(ranked(page, kind(np.random.default_rng(seed)))) for seed in range(4)]
    assert all(sorted(names[: len(truth)]) == list(truth) for names in found)
    assert sum(len(names) > len(truth) for names in found) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("page", BOTH)
@pytest.mark.parametrize("seed", range(3))
def test_a_twin_stands_in_and_takes_nothing_from_the_other(page, seed):
    columns = twins(np.random.default_rng(seed))
    kept, copy, *_ = ranked(page, columns).values()
    del columns["b"]
    assert (copy.stands_in_for, copy.added) == (kept.feature, None)
    assert kept.added == pytest.approx(ranked(page, columns)["a"].added, rel=0.25)


@pytest.mark.slow
@pytest.mark.parametrize("most", [50_000, 8000])
def test_the_shares_are_those_of_refits_by_statsmodels(most, monkeypatch):
    """Also from a sample of the rows, which favours the rarer class."""
    monkeypatch.setattr(drivers, "MOST_ROWS", most)
    rng = np.random.default_rng(most)
    a, other = normal(rng, 20_000, 2)
    b = (0.6 * a + 0.8 * other).round(3)
    y = coin(rng, a + 0.7 * b - 2)
    both, only_a, only_b = (
        sm.Logit(y, sm.add_constant(np.column_stack(X))).fit(disp=0).prsquared
        for X in ([a, b], [a], [b])
    )
    found = ranked("logistic", {"a": a, "b": b, "y": y})
    ours = [found["a"].alone, found["b"].alone, found["a"].added, found["b"].added]
    assert ours == pytest.approx([only_a, only_b, both - only_b, both - only_a], abs=0.015)


@pytest.mark.parametrize("seed", range(4))
def test_outliers_in_one_column_take_nothing_from_another(seed):
    rng = np.random.default_rng(seed)
    (a,) = normal(rng, 400)
    income = rng.normal(40_000, 10_000, 400).round()
    income[rng.integers(400)] = 120_000_000
    y = coin(rng, 0.8 * a)
    found = ranked("logistic", {"a": a, "income": income, "y": y}, features=("a", "income"))
    assert list(found) == ["a"]
    truth = sm.Logit(y, sm.add_constant(a)).fit(disp=0).prsquared
    assert found["a"].added == pytest.approx(truth, abs=0.015)


def test_a_column_does_not_rise_on_what_it_borrows():
    rng = np.random.default_rng(0)
    a, b, other = normal(rng, 8000, 3)
    echo = (0.85 * a + 0.53 * other).round(3)
    y = coin(rng, 1.5 * a + 0.55 * b + 0.25 * echo)
    found = ranked("logistic", {"echo": echo, "b": b, "a": a, "y": y})
    assert list(found) == ["a", "b", "echo"]
    assert found["echo"].alone > 2 * found["b"].alone


def test_weights_decide_what_drives():
    rng = np.random.default_rng(0)
    a, b = normal(rng, 2000, 2)
    heavy = np.arange(2000) % 4 == 0
    columns = {"a": a, "b": b, "w": 0.5 + 40 * heavy, "y": coin(rng, 1.5 * np.where(heavy, a, b))}
    assert next(iter(ranked("logistic", columns, weights="w"))) == "a"
    assert next(iter(ranked("logistic", columns, features=("a", "b")))) == "b"


@pytest.mark.slow
def test_an_opened_model_is_not_credited_with_noise_that_it_learnt():
    frame = pd.DataFrame(many_columns(np.random.default_rng(0))).iloc[:, 74:]
    X = frame.drop(columns="y")
    file = File("model.json", saved(XGBClassifier(n_jobs=1).fit(X, frame.y)))
    settings = Settings({"data": "file"})
    shown = TRAINED_PAGE.open(file, "rows.csv", table_of(frame), settings.changed({S.TARGET: "y"}))
    assert summary_of(shown)["drivers"] in (["a", "b"], ["b", "a"])
    assert "right" not in str(
        [str(words) for _, words in first_page(shown, models_of(shown)).sections]
    )
    shown = TRAINED_PAGE.open(file, "rows.csv", table_of(X), settings)
    assert summary_of(shown)["drivers"] == []
    assert str(tab_of(shown, "effects")[0].text).startswith(("With “a”", "With “b”"))


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_a_contribution_is_what_the_trees_lose_without_the_column(classes):
    shown = study("boosting", csv_of(passengers(classes=classes)), n_estimators=3, max_depth=5)
    model = trees_of(shown)
    ensemble, sources = model.ensemble, model.schema.sources
    X = model.schema.transform(shown.data.values[:12])

    def without(column, tree, row, node=0):
        nodes = tree.nodes
        if not nodes["splits"][node]:
            return nodes["output"][node]
        children = list(tree.children(node))
        if sources[nodes["feature"][node]] != column:
            return without(column, tree, row, children[int(not tree.turns_left(row)[node])])
        both = [without(column, tree, row, child) for child in children]
        return np.average(both, weights=nodes["cover"][children])

    ours = contributions(ensemble, X, sources, 4)
    for (output, row, column), value in np.ndenumerate(ours):
        trees = ensemble.trees[output :: ensemble.outputs]
        left = ensemble.output_scale * sum(without(column, tree, X[row]) for tree in trees)
        whole = ensemble.log_odds(X)[output, row] - ensemble.first_leaf[output]
        assert value == pytest.approx(whole - left, abs=1e-9)
