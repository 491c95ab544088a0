import numpy as np
import pytest

from core.ranking import Best, Worths, best_threshold, mean_values, ranking
from logitlab.features.evaluation.thresholds import CANDIDATES

FIVE = ranking(np.array([1, 0, 1, 0, 0]) == 1, np.array([0.9, 0.7, 0.5, 0.3, 0.1]))


def best(ranked=FIVE, most=None, **worths):
    worths = Worths(**{"tp": 0, "fp": 0, "fn": 0, "tn": 0} | worths)
    return best_threshold(ranked, worths, CANDIDATES, ranked.cases if most is None else most)


def test_five_rows_by_hand():
    worths = Worths(tp=10, fp=-2, fn=-1, tn=1)
    assert 5 * mean_values(FIVE, worths, np.arange(6)) == pytest.approx([1, 12, 9, 20, 17, 14])
    assert worths.break_even == 3 / 14
    assert best(**vars(worths)) == Best(threshold=0.401, take="some", beyond=None)
    assert best(most=2, **vars(worths)).threshold == 0.801


def test_amounts_that_cancel_come_to_exactly_nothing():
    assert 3 * 0.1 != 2 * 0.15
    assert mean_values(FIVE, Worths(tp=-0.15, fp=0.1, fn=0, tn=0), np.array(5)) == 0


def test_the_ends_are_named():
    assert best(tp=-1, fp=-1) == Best(threshold=0.99, take="nobody", beyond=None)
    assert best(tp=1, fp=1) == Best(threshold=0.01, take="everybody", beyond=None)
    assert best(tp=3, fn=3).threshold is None


def test_a_better_threshold_out_of_range_is_reported():
    rare = ranking(np.array([1, 1, 0]) == 1, np.array([0.5, 0.004, 0.001]))
    assert best(rare, tp=1, fp=-1).beyond == 0.004
    sure = ranking(np.array([1, 1, 0]) == 1, np.array([0.999, 0.995, 0.2]))
    assert best(sure, most=1, tp=1, fp=-1) == Best(threshold=None, take="some", beyond=0.999)


@pytest.mark.parametrize("seed", range(40))
def test_no_candidate_within_the_capacity_does_better(seed):
    rng = np.random.default_rng(seed)
    scores = rng.uniform(0.02, 0.98, 30).round(2)
    actual, counts = rng.random(30) < scores, rng.integers(1, 5, 30)
    tp, fp, fn, tn = rng.integers(-9, 10, 4) + np.array([6.5, -6, 0, 0])
    most = int(rng.integers(0, 2 * counts.sum()))
    taken = scores >= CANDIDATES[:, None]
    totals = np.where(taken, np.where(actual, tp, fp), np.where(actual, fn, tn)) @ counts
    allowed = taken @ counts <= most
    found = best(ranking(actual, scores, counts), most, tp=tp, fp=fp, fn=fn, tn=tn)
    place = CANDIDATES.tolist().index(found.threshold)
    assert allowed[place]
    assert totals[place] == totals[allowed].max()


def test_true_probabilities_lead_to_the_break_even_point():
    p = np.arange(1, 1000) / 1000
    events = np.arange(1, 1000)
    ranked = ranking(np.arange(1998) < 999, np.tile(p, 2), np.concatenate([events, 1000 - events]))
    assert best(ranked, tp=70, fp=-20, fn=-10).threshold == pytest.approx(20 / 100, abs=0.0011)
