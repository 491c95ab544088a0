import numpy as np
import pytest
import xgboost
from sklearn.model_selection import StratifiedKFold

from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.export.report import report_html
from logitlab.features.boosting import tuning
from logitlab.features.boosting.settings import REG_LAMBDA
from logitlab.features.boosting.training import run_of
from logitlab.features.boosting.tuning import trial_of_sliders, tuning_of
from logitlab.features.boosting.tuning_tab import TUNING_TAB
from logitlab.kit import settings as S
from logitlab.kit.blocks import Click, charts_in
from logitlab.kit.page import models_of
from logitlab.limits.jobs import LongWorkError, job
from logitlab.sharing.links import parameters_of, read_link
from tests.export.test_script import unpacked
from tests.helpers import csv_of, passengers, study, view, words

COLUMNS = passengers(200)
PEOPLE = csv_of(COLUMNS)
WHOLE_GRID = {"DEPTHS": tuning.DEPTHS, "RATES": tuning.RATES}


@pytest.fixture
def whole_grid(monkeypatch):
    for name, values in WHOLE_GRID.items():
        monkeypatch.setattr(tuning, name, values)


def tuned(content=PEOPLE, **chosen):
    return study("boosting", content, **{"folds": 2, "tab": "tuning"} | chosen)


def after(changes, **chosen):
    return tuned(**chosen | {setting.key: value for setting, value in changes.items()})


def xgboost_costs(shown, depth, rate, rounds):
    grown = run_of(shown).grown
    splits = StratifiedKFold(2, shuffle=True, random_state=shown.settings[S.SEED])
    options = {"objective": "binary:logistic", "tree_method": "exact", "base_score": 0.5}
    options |= {"max_depth": depth, "eta": rate, "lambda": shown.settings[REG_LAMBDA]}
    rows, folds = xgboost.DMatrix(grown.X, grown.y), list(splits.split(grown.X, grown.y))
    return xgboost.cv(options | {"nthread": 1}, rows, rounds, folds=folds).iloc[:, 2].to_numpy()


def test_a_cell_is_at_xgboosts_best_round_on_the_training_rows():
    shown = tuned(reg_lambda=5.0)
    cell = tuning_of(shown).cell(2, 0.3)
    costs = xgboost_costs(shown, 2, 0.3, cell.rounds + tuning.PATIENCE)
    assert (cell.rounds, cell.cost) == (costs.argmin() + 1, pytest.approx(costs.min(), abs=1e-6))


@pytest.mark.parametrize(("depth", "rate", "rounds"), [(2, 0.3, 3), (2, 0.3, 130), (5, 0.17, 9)])
def test_the_sliders_are_scored_on_or_off_the_grid(depth, rate, rounds):
    shown = tuned(reg_lambda=5.0, max_depth=depth, learning_rate=rate, n_estimators=rounds)
    wanted = xgboost_costs(shown, depth, rate, rounds)[-1]
    assert trial_of_sliders(shown, tuning_of(shown)).cost == pytest.approx(wanted, abs=1e-6)


def test_test_rows_play_no_part():
    shown = tuned(test_fraction=0.25)
    fares = COLUMNS["Fare"].copy()
    fares[shown.data.test] *= -3
    spoilt = tuned(csv_of(COLUMNS | {"Fare": fares}), test_fraction=0.25)
    assert words(view(spoilt)) == words(view(shown))


def test_use_these_shows_the_cells_model_whatever_was_stopping_it(tmp_path):
    stopping = {"early_stopping_rounds": 1, "residual_threshold": 0.5}
    shown = tuned(**stopping)
    assert "Using a combination turns them off" in words(view(shown))
    best, button = tuning_of(shown).best, next(iter(TUNING_TAB.actions(shown)))
    used = after(button.changes, **stopping)
    run = run_of(used)
    assert str(button.label).startswith(f"Use these: depth {best.depth}, η = {best.rate}")
    assert used.settings[S.TAB] == "model"
    assert (run.fit.params.max_depth, run.fit.params.learning_rate) == (best.depth, best.rate)
    assert (run.fit.rounds, run.grown.cases) == (best.rounds, used.data.training_cases)
    assert trial_of_sliders(used, tuning_of(used)).cost == best.cost
    script = unpacked(used, models_of(used)[0], tmp_path).read_text("utf-8")
    assert f"rounds={best.rounds})" in script


@pytest.mark.usefixtures("whole_grid")
def test_a_click_takes_its_cell_and_every_cell_fits_a_link():
    shown = tuned()
    charts, found = charts_in(view(shown))[0], tuning_of(shown)
    item = charts.figures[0].to_plotly().data[0].customdata[1][2]
    assert charts.on_click(Click(2, 1, item)) == found.cell(2, 0.3).changes
    assert charts.on_click(Click(30, 0.5, None)) == {}
    for cell in found.cells:
        query = "&".join(f"{s.key}={s.format(value)[0]}" for s, value in cell.changes.items())
        assert not read_link(PAGES["boosting"], parameters_of(f"tab=tuning&{query}")).problems


def test_the_folds_search_as_the_whole_model_does(monkeypatch):
    """Half of these rows would be few enough for the exact search."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(15, 1500)).round(3)
    content = csv_of({f"x{j}": x for j, x in enumerate(X)} | {"y": X[0] + X[1] > rng.random(1500)})
    monkeypatch.setattr(tuning, "DEPTHS", (2,))
    monkeypatch.setattr(tuning, "RATES", (0.6,))
    auto, hist, exact = (
        tuning_of(tuned(content, test_fraction=0.0, tree_method=method)).best.cost
        for method in ("auto", "hist", "exact")
    )
    assert auto == hist != exact


@pytest.mark.usefixtures("whole_grid")
def test_the_simpler_choice_is_the_simplest_within_one_standard_error():
    found = tuning_of(tuned())
    limit, simplest = found.best.cost + found.best.error, found.simplest
    assert found.best.cost == pytest.approx(min(cell.cost for cell in found.cells), abs=1e-6)
    assert simplest.cost <= limit
    simpler = [c for c in found.cells if (c.depth, c.rounds) < (simplest.depth, simplest.rounds)]
    assert all(cell.cost > limit for cell in simpler)


def test_trees_that_cannot_split_are_not_praised():
    assert "no better than using no trees" in words(view(tuned(min_child_weight=100.0)))


def test_long_work_asks_first_and_large_work_is_refused(monkeypatch):
    with (
        job(agreed_seconds=1e-6),
        pytest.raises(LongWorkError, match="Tuning on 3 folds of 200 rows"),
    ):
        tuning_of(tuned(folds=3, gamma=0.123))
    monkeypatch.setattr(tuning, "FOLD_BYTES_PER_VALUE", 1e9)
    with pytest.raises(DataError, match="could exhaust the memory"):
        tuning_of(tuned(folds=3, gamma=0.123))


def test_the_report_has_the_tuning_and_no_lowest_test_cost():
    assert "the best combination is depth" in report_html(tuned())
    assert "lowest" not in words(view(tuned(), "rounds"))
