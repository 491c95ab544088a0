import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from logitlab import explore
from logitlab.catalog import SETTINGS
from logitlab.cli import commands
from logitlab.errors import DataError
from logitlab.features.evaluation.scores_view import WAITING
from logitlab.features.lessons.page import COURSE
from logitlab.features.pin.comparison_view import NOT_COMPARABLE
from logitlab.features.pin.pin_view import pin_buttons
from logitlab.features.pin.summary_view import UNCHANGED, UNCHANGED_IN_LESSON
from logitlab.kit.blocks import Words, charts_in
from logitlab.kit.model import fold_models
from logitlab.limits.cache import is_cached
from logitlab.sharing.links import query_of, short_link
from logitlab.text.numbers import percent
from logitlab.visit.scene import parts_of
from tests.features.lessons.opening import Opened
from tests.helpers import csv_of, models, passengers, words
from tests.visit.browsing import Tab

PEOPLE = csv_of(passengers(120))
ALL = ("Sex", "Age", "Fare", "Port")


def press(tab, label):
    buttons = pin_buttons(tab.scene.study, tab.scene.settings[tab.scene.page.tab])
    tab.visit.choose(next(each.changes for each in buttons.values() if str(each.label) == label))
    return tab.choose()


def pinned(tab):
    return press(tab, "Pin this model")


def on_people(page="logistic", **chosen):
    return Tab(page).upload(PEOPLE).choose(target="Survived", **chosen)


def blocks_of(scene):
    return [block for part in parts_of(scene).values() for block in part]


def sentence(scene):
    said = (b for b in blocks_of(scene) if isinstance(b, Words) and b.tone == "pinned")
    return " ".join(str(each.text) for each in said)


def figures(scene):
    drawn = charts_in(blocks_of(scene))
    return [each.to_plotly() for charts in drawn for each in charts.figures]


def ghosts(figure):
    return [trace for trace in figure.data if trace.legendgroup == "pinned"]


def by_row(figure, trace):
    return {figure.layout.yaxis.ticktext[y]: x for x, y in zip(trace.x, trace.y, strict=True)}


def test_the_ghost_is_the_boundary_that_was_pinned_and_the_scores_are_scikit_learns():
    tab = Tab("logistic", "data=moons")
    before = figures(tab.scene)[0].data[1]
    assert sentence(pinned(tab).scene) == str(UNCHANGED)
    assert not ghosts(figures(tab.scene)[0])
    (ghost,) = ghosts(figures(tab.choose(lam=1.0).scene)[0])
    np.testing.assert_array_equal([ghost.x, ghost.y], [before.x, before.y])
    assert (ghost.name, ghost.showlegend) == ("pinned", True)

    data, scores = tab.scene.study.data, []
    X = (data.values - data.values[data.train].mean(0)) / data.values[data.train].std(0)
    for c in (np.inf, 1 / len(data.train)):
        fit = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12)
        fit.fit(X[data.train], data.y[data.train])
        X_test, y = X[data.test], data.y[data.test]
        scores.append((percent(fit.score(X_test, y)), log_loss(y, fit.predict_proba(X_test))))
    (a, loss_a), (b, loss_b) = scores
    assert sentence(tab.scene) == (
        f"Pinned → current: Penalty λ 0 → 1. On the test rows: accuracy {a} → {b}, log loss"
        f" {loss_a:.3f} → {loss_b:.3f} (clearly worse)."
    )


def test_swapping_twice_restores_both_models_and_unpinning_leaves_the_current_one():
    tab = pinned(on_people()).choose(squares=("Fare",)).choose(features=("Sex", "Age"), lam=0.1)
    address = tab.address
    press(tab, "Swap")
    assert (tab["features"], tab["lam"], tab["squares"]) == (ALL, 0, ())
    assert "Penalty λ 0.1 → 0; “Fare” and “Port” added." in sentence(tab.scene)
    assert press(tab, "Swap").address == address
    assert not sentence(press(tab, "Unpin").scene)
    assert tab["lam"] == 0.1


def test_each_ghost_stands_in_the_row_of_its_own_term():
    tab = on_people(tab="coefficients")
    (forest,) = figures(tab.scene)
    before = by_row(forest, forest.data[1])
    (forest,) = figures(pinned(tab).choose(features=("Age", "Fare")).scene)
    kept = by_row(forest, ghosts(forest)[1])
    assert len(kept) == 2
    assert kept.items() < before.items()


def test_an_effect_is_compared_on_the_column_that_is_shown():
    tab = on_people(tab="effects", effect="Fare")
    before = next(each for each in figures(tab.scene)[0].data if each.name == "model")
    pinned(tab.choose(effect=None)).choose(features=("Fare",))
    np.testing.assert_allclose(ghosts(figures(tab.scene)[0])[0].y, before.y)


def test_there_is_no_ghost_on_axes_that_the_pinned_model_lacks():
    tab = pinned(on_people(tab="model", features=("Sex", "Age"))).choose(features=ALL)
    assert not ghosts(figures(tab.choose(x="Fare", y="Age").scene)[0])
    assert ghosts(figures(tab.choose(x="Sex").scene)[0])


def test_scores_on_other_rows_are_neither_compared_nor_drawn():
    tab = pinned(on_people(tab="evaluation", blanks="drop")).choose(features=("Sex", "Fare"))
    assert sentence(tab.scene).endswith(str(NOT_COMPARABLE))
    assert not any(map(ghosts, figures(tab.scene)))
    assert ghosts(figures(tab.choose(tab="coefficients").scene)[0])


def test_a_moved_point_is_compared_only_while_the_test_rows_stay_as_they_were():
    tab = pinned(Tab("logistic"))
    data = tab.scene.study.data
    for rows, is_compared in ((data.train, True), (data.test, False)):
        edit = f"{data.row_numbers[rows[0]]},{data.classes[data.y[rows[0]]]},9,-9"
        said = sentence(tab.choose(edits=(edit,), edited=("x₁", "x₂")).scene)
        assert "Edited rows 0 → 1" in said
        assert ("accuracy" in said) == is_compared


def test_both_models_follow_the_split_and_a_pin_stays_with_its_outcome_and_page():
    tab = pinned(on_people()).choose(lam=0.1)
    assert "On the held-out rows" in sentence(tab.scene)
    said = sentence(tab.choose(test_fraction=0.3, seed=4).scene)
    assert said == sentence(pinned(on_people(test_fraction=0.3, seed=4)).choose(lam=0.1).scene)
    assert not sentence(tab.choose(target="Sex").scene)
    assert sentence(tab.choose(target="Survived").scene) == said
    assert not sentence(tab.go("multiclass").scene)
    assert tab.address["pin"] == [""]
    assert sentence(tab.go("logistic").back().go("logistic").scene) == said
    assert not sentence(tab.choose(tab="sigmoid").scene)


def test_a_drag_keeps_the_ghost_and_leaves_the_folds_for_its_release():
    tab = pinned(on_people(tab="model", x="Age", y="Fare"))
    blocks_of(tab.scene)
    moved = tab.visit.preview({SETTINGS["lam"]: 0.0123})
    assert sentence(moved) == f"Pinned → current: Penalty λ 0 → 0.0123. {WAITING}"
    assert ghosts(figures(moved)[0])
    assert not is_cached(fold_models, moved.study.data, *models(moved.study))


@pytest.mark.parametrize("is_short", [False, True])
def test_a_link_carries_what_differs_and_the_pin_then_stays_put(is_short):
    tab = pinned(on_people()).choose(lam=0.1, features=("Sex", "Age")).include_data()
    assert tab.address["pin"] == ["model=logistic", "lam=0", *(f"features={n}" for n in ALL)]
    other = Tab("logistic", short_link(tab.scene.page, tab.address) if is_short else tab.address)
    assert not other.said
    assert sentence(other.scene) == sentence(tab.scene)
    assert "Polynomial degree 1 → 2" in sentence(other.choose(degree=2).reload().scene)


def test_a_link_names_and_includes_only_columns_that_one_of_its_models_uses():
    tab = on_people(categorical=("Fare",), features=("Sex", "Age", "Port"))
    pinned(tab).choose(features=("Sex", "Age"), categorical=()).include_data()
    assert "Fare" not in query_of(tab.address)
    assert "Port" in Tab("logistic", tab.address).scene.table.columns
    for address in (tab.go("boosting").address, press(tab.go("logistic"), "Unpin").address):
        assert "Port" not in query_of(address)
        assert set(Tab("dataset", address).scene.table.columns) == {"Sex", "Age", "Survived"}


def test_a_pin_follows_a_renamed_column():
    tab = pinned(on_people()).choose(features=("Sex",)).choose(rename=("Age=Years",))
    assert "“Years”, “Fare” and “Port” dropped" in sentence(tab.scene)


def test_what_a_links_pin_cannot_mean_is_named_and_not_used():
    entries = ["n_estimators=999999", "seed=3", "pin=lam=1", "features=nothing", "features=x₁"]
    tab = Tab("boosting", {"pin": [*entries, "max_depth=1"]})
    assert all(f"(pinned model) “{each.split('=', 1)[1]}”" in tab.said for each in entries[:-1])
    assert tab.address["pin"] == ["model=boosting", "max_depth=1", "features=x₁"]
    assert "SETTING=VALUE" in Tab("boosting", "pin=yes").said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "change", "with_ghosts"),
    [
        ("logistic", {"lam": 0.3}, "model effects coefficients row evaluation"),
        ("multiclass", {"lam": 0.3}, "surfaces binary effects coefficients row evaluation"),
        ("regularization", {"marker": 0.1}, "path model row evaluation"),
        ("boosting", {"max_depth": 1}, "model effects importance tree row evaluation walk rounds"),
        ("compare", {"max_depth": 1}, "surfaces curves"),
    ],
)
def test_every_model_page_has_ghosts(page, change, with_ghosts):
    tab = pinned(Tab(page, "data=blobs&size=60&n_estimators=3&walk=update")).choose(**change)
    for name in with_ghosts.split():
        assert any(map(ghosts, figures(tab.choose(tab=name).scene))), name


def test_a_stop_can_pin_only_what_its_own_sliders_change():
    stops = COURSE["boosting"].stops
    number = next(n for n, stop in enumerate(stops, 1) if SETTINGS["gamma"] in stop.controls)
    place = Opened("boosting", number, gamma=2.5).place
    (button,) = pin_buttons(place.look().study, place.stop.tab).values()
    place.visit.choose(button.changes)
    place.visit.choose({SETTINGS["gamma"]: 3.0})
    link = place.link(place.look(), {})
    assert link["pin"] == ["model=boosting", "gamma=2.5"]
    assert "2.5 → 3" in sentence(Opened("boosting", number, gamma=3, pin="gamma=2.5").scene)
    assert sentence(Opened("boosting", number, pin="subsample=0.5").scene) == str(
        UNCHANGED_IN_LESSON
    )


@pytest.mark.slow
def test_explore_and_the_command_compare_with_the_pinned_settings(tmp_path, capsysbinary):
    frame = pd.DataFrame(passengers(120))[["Sex", "Fare", "Survived"]]
    lab = explore(frame, "Survived", squares=["Fare"], pin={"squares": [], "features": ["Fare"]})
    view = lab.view("effects", effect="Fare")
    assert "Squares none → Fare; “Sex” added." in words(view._blocks)
    assert ghosts(view.figures[0])
    for wrong in ({"max_depth": 2}, {"lam": -1}, {"features": ["Survived"]}):
        with pytest.raises(DataError, match="pin"):
            explore(frame, "Survived", pin=wrong)

    frame.to_csv(path := tmp_path / "people.csv", index=False)

    def report(*flags):
        assert commands.report([str(path), "--target", "Survived", *flags]) == 0
        return capsysbinary.readouterr().out.decode()

    alone = json.loads(report("--format", "json", "--lam", "2"))["scores"]
    both = json.loads(report("--format", "json", "--pin", "lam=2"))
    assert (both["pinned"]["settings"], both["pinned"]["scores"]) == ({"lam": 2}, alone)
    (before,), (after,) = (each.values() for each in (alone, both["scores"]))
    (found,) = both["pinned"]["differences"].values()
    gain = before["test"]["log_loss"] - after["test"]["log_loss"]
    assert found["log_loss"]["advantage"] == pytest.approx(gain)
    html = report("--pin", "lam=2")
    assert "Penalty λ 2 → 0" in html
    assert '"legendgroup":"pinned"' in html
    assert commands.predict([str(path), "--train", str(path), "--pin", "lam=2"]) == 2


@pytest.mark.slow
@pytest.mark.parametrize("lam", [0.0, 1.0], ids=["one model changed", "both"])
def test_compares_two_waterfalls_keep_one_scale_under_a_wider_ghost(lam):
    tab = pinned(on_people("compare", tab="row", max_depth=6, n_estimators=60))
    wide = figures(tab.scene)[1].layout.xaxis.range
    left, right = figures(tab.choose(n_estimators=1, lam=lam).scene)[:2]
    assert left.layout.xaxis.range == right.layout.xaxis.range
    assert np.ptp(left.layout.xaxis.range) >= np.ptp(wide)
