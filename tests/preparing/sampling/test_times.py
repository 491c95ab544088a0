"""Rows in date order are scored on the latest quarter."""

import numpy as np
import pandas as pd
import pytest

from logitlab.errors import DataError
from logitlab.export.report import summary_html
from logitlab.export.summary import summary_of
from logitlab.features.evaluation.scores import majority_score
from logitlab.features.setup.offers_view import offers_for
from logitlab.kit import settings as S
from logitlab.preparing.times import times_of
from logitlab.reading.file import read_table
from tests.helpers import view, words
from tests.preparing.sampling.studies import content_of, days, noise, studied

DATES = pd.date_range("2019-11-03 05:07", periods=40, freq="41D 7h")
FORMS = [
    "%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d", "%Y.%m.%d", "%Y. %m. %d.",
    "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%Y", "%b %d, %Y", "%B %Y",
    "%Y-%m", "%Y.%m", "%Y년 %m월 %d일", "%Y년 %m월", "%Y-%m-%d (월)", "%m/%d/%Y %I:%M %p",
    "%Y-%m-%d 오후 %I:%M:%S", "%Y년 %m월 %d일 %H시 %M분",
    "%b-%y", "%b-%Y", "%b %Y", "%d-%b-%y", "%m/%d/%y %H:%M",
]  # fmt: skip


def read(cells):
    return times_of(read_table(content_of(pd.DataFrame({"day": cells, "x": 1}))).columns["day"])


@pytest.mark.parametrize("form", FORMS)
def test_dates_are_put_in_order_however_they_are_written(form):
    order = np.random.default_rng(0).permutation(len(DATES))
    times = read([date.strftime(form) for date in DATES[order]])
    assert np.argsort(np.argsort(times)).tolist() == order.tolist()


@pytest.mark.parametrize("form", ["{}Q{}", "{}-Q{}", "{}년 {}분기", "{} {}/4", "Q{1} {0}"])
def test_quarters_are_put_in_order(form):
    times = read([form.format(year, quarter) for year in (2019, 2020) for quarter in (1, 2, 3, 4)])
    assert (np.diff(times) > 0).all()


def test_a_date_that_stands_for_never_is_the_latest():
    assert read(["2020-03-01", "9999-12-31", "2020-01-01"]).argsort().tolist() == [2, 0, 1]


def test_dates_that_leave_the_order_in_doubt_are_refused():
    with pytest.raises(DataError, match="whether the day or the month comes first"):
        read(["03/04/2020", "01/05/2020", "02/01/2020", "05/02/2020", "04/03/2020"])
    with pytest.raises(DataError, match="it needs numbers, or dates"):
        read(["red", "green", "blue"])


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_a_file_in_date_order_is_scored_on_its_latest_quarter(step):
    frame = days()[::step]
    shown = studied(frame, "boosting")
    found, (fold,) = summary_of(shown), shown.data.scoring_folds
    assert found["validation"] == {"method": "latest", "folds": None, "group": None, "time": "day"}
    assert sorted(frame.index[fold.held.places]) == list(range(900, 1200))
    assert sorted(frame.index[fold.fitting.train]) == list(range(900))
    assert len(shown.data.train) == 1200


@pytest.mark.slow
def test_trees_learn_nothing_from_spells_unless_time_is_ignored():
    def auc(seed, **chosen):
        (found,) = summary_of(studied(days(seed), "boosting", **chosen))["decisions"].values()
        return found["auc"]

    assert np.mean([auc(seed) for seed in range(8)]) == pytest.approx(0.5, abs=0.1)
    assert auc(0, time="none") > 0.7


def test_other_dates_are_offered_but_not_a_date_of_birth():
    shuffled = days().sample(frac=1, random_state=0)
    by_shop = noise(600).assign(day=np.tile(pd.date_range("2021-01-01", periods=200), 3))
    for frame in (shuffled, by_shop):
        shown = studied(frame)
        assert shown.data.held_out == "folds"
        assert [each.changes for each in offers_for(shown.table, shown.settings)] == [
            {S.TIME: "day"}
        ]
    born = studied(days().rename(columns={"day": "birth_date"}))
    assert (born.data.held_out, offers_for(born.table, born.settings)) == ("folds", [])


def test_a_number_can_be_the_time_and_a_test_share_takes_the_latest():
    frame = noise(200).assign(wave=np.random.default_rng(0).permutation(200) // 20)
    data = studied(frame, time="wave", test_fraction=0.2).data
    assert set(frame.wave[data.test]) == {8, 9}


def test_two_waves_can_be_scored_but_not_tuned():
    data = studied(noise(200).assign(wave=np.arange(200) // 100), time="wave").data
    assert data.rows_of(data.held_out).places.tolist() == list(range(100, 200))
    with pytest.raises(DataError, match="“wave” has too few different times"):
        data.folds()


def test_a_model_that_fails_later_is_not_said_to_beat_guessing():
    frame = days()
    frame["y"] = np.where(
        frame.index < 900, frame.a > frame.a[:900].quantile(0.7), frame.index % 5 > 0
    )
    shown = studied(frame, "compare")
    assert majority_score(shown.data).accuracy.value == 0.8
    assert words(view(shown, "scores")).startswith("Neither model has a lower log loss")
    assert "no better than a guess" in summary_html(shown)
