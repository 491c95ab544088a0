"""What every split promises, whatever the classes, counts, groups and times."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, train_test_split

from logitlab.features.boosting.training import run_of
from logitlab.preparing.splitting import Splitter, _held_units
from tests.features.evaluation.tables import sampled_study

SOMETIMES = st.booleans()


@st.composite
def splitters(draw, counted=SOMETIMES, grouped=SOMETIMES, timed=SOMETIMES):
    """With rare classes, gaps in the groups' numbers, and times that tie or are blank."""
    rng, rows = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(4, 150))
    y = rng.choice(4, rows, p=rng.dirichlet([3, 2, 0.5, 0.2]))
    times = rng.integers(draw(st.integers(2, 200)), size=rows).astype(float)
    times[rng.random(rows) < draw(st.sampled_from([0, 0.1]))] = np.nan
    return Splitter(
        y=np.unique(y, return_inverse=True)[1],
        counts=rng.geometric(0.3, rows) if draw(counted) else None,
        groups=3 * rng.integers(draw(st.integers(2, 60)), size=rows) if draw(grouped) else None,
        times=times if draw(timed) else None,
        seed=draw(st.integers(0, 9)),
    )


def cases_of(splitter):
    return np.ones(len(splitter.y), int) if splitter.counts is None else splitter.counts


def every_split(splitter):
    latest = [] if splitter.times is None else splitter.latest(5)
    return [splitter.share(0.25), *splitter.folds(5), *latest]


@given(splitters())
def test_no_case_is_on_both_sides_and_every_class_is_fitted(splitter):
    for fitted, held in every_split(splitter):
        assert min(fitted.min(), held.min()) >= 0
        assert (fitted + held <= cases_of(splitter)).all()
        assert set(splitter.y[fitted > 0]) == set(splitter.y)


@given(splitters())
def test_a_share_loses_no_case(splitter):
    assert (sum(splitter.share(0.25)) == cases_of(splitter)).all()


@given(splitters(grouped=st.just(False), timed=st.just(False)))
def test_each_case_is_held_out_once_unless_it_is_all_of_its_class(splitter):
    cases, folds = cases_of(splitter), list(splitter.folds(5))
    alone = np.bincount(splitter.y, cases)[splitter.y] == 1
    assert (sum(held for _, held in folds) == np.where(alone, 0, cases)).all()
    assert all((fitted + held == cases).all() for fitted, held in folds)
    if folds:
        by_class = [np.bincount(splitter.y, held) for _, held in folds]
        assert np.ptp(by_class, axis=0).max() <= 1


@given(splitters(grouped=st.just(True)))
def test_a_group_is_never_on_both_sides(splitter):
    for fitted, held in every_split(splitter):
        assert not set(splitter.groups[fitted > 0]) & set(splitter.groups[held > 0])


def test_each_group_is_held_out_once_even_the_only_one_without_an_event():
    groups, y = np.arange(20).repeat(3), np.array([0, 0, 0] + [0, 0, 1] * 19)
    held = [held for _, held in Splitter(y=y, groups=groups).folds(5)]
    assert (sum(held) == 1).all()
    assert [each.sum() for each in held] == [12] * 5


def test_the_groups_with_a_rare_class_are_spread_over_the_folds():
    groups, y = np.arange(50).repeat(4), (np.arange(200) < 20) * (np.arange(200) % 2)
    assert [y @ held for _, held in Splitter(y=y, groups=groups).folds(5)] == [2] * 5


@given(splitters(timed=st.just(True)))
def test_held_rows_are_later_than_fitted_ones_and_have_a_time(splitter):
    """Each class has a row at the start, so that none has to be taken from later."""
    times = splitter.times.copy()
    times[np.unique(splitter.y, return_index=True)[1]] = -1
    groups = None if splitter.groups is None else np.where(times == -1, 1, splitter.groups)
    timed = Splitter(y=splitter.y, counts=splitter.counts, groups=groups, times=times)
    splits = every_split(timed)[groups is not None :]  # a share takes groups whole
    for fitted, held in splits:
        assert (times[held > 0] > np.nanmax(times[fitted > 0])).all()


def test_the_latest_quarter_is_by_time_and_cases_and_keeps_ties_together():
    times, y = np.array([3.0, 1, np.nan, 4, 3, 2, 1]), np.array([0, 0, 0, 1, 1, 0, 1])
    counts = np.array([5, 30, 90, 10, 10, 15, 30])
    ((fitted, held),) = Splitter(y=y, counts=counts, times=times).latest(5)
    assert (fitted.tolist(), held.tolist()) == ([0, 30, 90, 0, 0, 15, 30], [5, 0, 0, 10, 10, 0, 0])


def test_folds_in_time_cut_the_later_half_and_fit_all_that_came_before():
    folds = Splitter(y=np.arange(100) % 2, times=np.arange(100.0)).folds(5)
    for start, (fitted, held) in zip(range(50, 100, 10), folds, strict=True):
        assert np.flatnonzero(held).tolist() == list(range(start, start + 10))
        assert np.flatnonzero(fitted).tolist() == list(range(start))


def test_a_class_that_comes_late_gives_only_its_earliest_row_to_the_fit():
    times = np.arange(40.0)[::-1]
    ((fitted, _),) = Splitter(y=(times >= 35).astype(int), times=times).latest(5)
    assert times[fitted > 0].tolist() == [35, *range(29, -1, -1)]


@pytest.mark.parametrize("method", [Splitter.folds, Splitter.latest])
def test_a_panel_is_fitted_to_the_earlier_visits_of_all_the_other_people(method):
    people, visits = np.tile(np.arange(50), 4), np.arange(4.0).repeat(50)
    splits = list(method(Splitter(y=people % 2, groups=people, times=visits), 5))
    assert (sum(held for _, held in splits) == (visits == 3)).all()
    assert [fitted.sum() for fitted, _ in splits] == [40 * 3] * 5


def test_a_share_in_time_takes_the_latest_groups_even_if_one_has_a_blank():
    groups, times = np.arange(20).repeat(2), np.arange(40.0)
    times[-1] = np.nan
    _, held = Splitter(y=np.arange(40) % 2, groups=groups, times=times).share(0.25)
    assert np.flatnonzero(held).tolist() == list(range(30, 40))


@pytest.mark.parametrize("seed", range(8))
def test_plain_folds_are_scikit_learns(seed):
    y, folds = np.random.default_rng(seed).integers(2 + seed % 3, size=90 + seed), 2 + seed
    theirs = StratifiedKFold(folds, shuffle=True, random_state=seed).split(y, y)
    for (_, held), (_, places) in zip(Splitter(y=y, seed=seed).folds(folds), theirs, strict=True):
        assert (np.flatnonzero(held) == places).all()


def test_test_rows_folds_and_early_stopping_all_keep_groups_whole():
    shown = sampled_study("boosting", group="person", test_fraction=0.25, early_stopping_rounds=2)
    data, grown = shown.data, run_of(shown).grown
    sides = [(data.train, data.test), (grown.places, grown.watched.places)]
    sides += [(fold.fitting.train, fold.held.places) for fold in data.folds()]
    for fitted, held in sides:
        assert len(held)
        assert not set(data.sampling.groups[fitted]) & set(data.sampling.groups[held])


def test_early_stopping_watches_the_latest_rows():
    shown = sampled_study("boosting", time="day", early_stopping_rounds=2)
    times, grown = shown.data.sampling.times, run_of(shown).grown
    assert times[grown.watched.places].min() > times[grown.places].max()


@pytest.mark.slow
def test_a_test_share_holds_out_the_rows_that_scikit_learn_does():
    rng = np.random.default_rng(0)
    for seed in range(300):
        sizes = rng.choice([2, 3, 7, 7, 10, 10, 49, 150], rng.integers(2, 7))  # equal sizes tie
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        held = np.flatnonzero(_held_units(y, rng.uniform(0.05, 0.45), seed))
        if len(held):
            rows = np.arange(len(y))
            _, theirs = train_test_split(rows, test_size=len(held), stratify=y, random_state=seed)
            assert sorted(theirs) == held.tolist()
        else:
            assert 2 * len(sizes) > len(y) / 2
