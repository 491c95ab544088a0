"""Units, multipliers and dates are read, and what only looks like them is not."""

import numpy as np
import pandas as pd
import pytest

from logitlab.errors import AmbiguityError
from logitlab.preparing.shaping import without_codes
from logitlab.reading.column import LeftOut
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect
from tests.helpers import csv_of, study
from tests.reading.test_reading import column_of

nan = np.nan
MANY = list(range(11, 41))


def notes_of(column):
    return " ".join(map(str, column.numbers.notes))


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["12 kg", "7.5kg", "1,200 Kg", "-", "3 ㎏", "4 kgs"], [12, 7.5, 1200, nan, 3, 4], "kg"),
        (["45세", "만 31세", "7살", "52 세"], [45, 31, 7, 52], "세"),
        (["23.4 kmpl", "21 kmpl", "17.7 kmpl"], [23.4, 21, 17.7], "kmpl"),
        (["1,5 km", "12,25 km", "1.200 km"], [1.5, 12.25, 1200], "km"),
        (["2 years", "1 year", "3 YRS", "0"], [2, 1, 3, 0], "years"),
        (["-3°C", "12.5 ℃", "20°C"], [-3, 12.5, 20], "°C"),
        (["84㎡", "59.9 m2", "114 m²"], [84, 59.9, 114], "㎡"),
        (["5.1 mmol/L", "6 mmol/L", "<2.0 mmol/L", "7.2 mmol/L"], [5.1, 6, 2, 7.2], "mmol/L"),
        (["1,200 sq ft", "850 sq. ft.", "900 sq ft", "70 sq ft"], [1200, 850, 900, 70], "sq ft"),
        (["293.1 K", "301 K", "288.5 K"], [293.1, 301, 288.5], "K"),
        (["1.75m", "1.8m", "1.62 m"], [1.75, 1.8, 1.62], "m"),
        (["170", "165cm", "181", "158", "175 cm"], [170, 165, 181, 158, 175], "cm"),
        ([f"{n} bhp" for n in MANY], MANY, "bhp"),
        (["682", "1.2K", "15k", "3M", "1.1B"], [682, 1200, 15e3, 3e6, 1.1e9], ""),
        (["$950", "$1.2m", "-$45K", "($2.5 million)"], [950, 1.2e6, -45e3, -2.5e6], "$"),
        (["1,2K", "830", "12,5K"], [1200, 830, 12500], ""),
        (["3만", "8,500", "1.5만", "2만 5천", "3만5000"], [3e4, 8500, 15e3, 25e3, 35e3], ""),
        (["1억 2천만원", "9,500만 원", "1억2,300만원", "500원"], [12e7, 95e6, 123e6, 500], "원"),
        (["1조 2천억", "3백만", "2천5백만", "1억 5천"], [1.2e12, 3e6, 25e6, 15e7], ""),
        (["1억 2,000", "9,500", "3억"], [12e7, 95e6, 3e8], ""),
        (["1.2만 명", "830명", "3천명"], [12e3, 830, 3e3], "명"),
        (["1.2K views", "830 views", "2M views"], [1200, 830, 2e6], "views"),
        ([*map(str, MANY), "4K", "10K+"], [*MANY, 4e3, 1e4], ""),
        ([" $1,240.10 ", " $-   ", "$ -", " $(3.50)"], [1240.1, 0, 0, -3.5], "$"),
        (["12,50 €", " -   € ", "3,00 €"], [12.5, 0, 3], "€"),
        ([" 1,200 ", " - ", " 350 "], [1200, 0, 350], ""),
        (["1,200", "-", "350"], [1200, nan, 350], ""),
        ([" 1,200 ", " - ", " 0 "], [1200, nan, 0], ""),
        (["76%", "0.57", "40%", "1"], [76, 57, 40, 100], "%"),
        (["1.2%", "0.5", "0.8%"], [1.2, 0.5, 0.8], "%"),
    ],
)
def test_units_multipliers_and_accounting_zeros(cells, values, unit):
    column = column_of(cells * 3)
    assert (column.kind, column.numbers.unit) == ("number", unit)
    np.testing.assert_array_equal(column.numbers.values, values * 3)


@pytest.mark.parametrize(
    "cells",
    [
        ["3M", "IBM", "Intel"],
        ["3M", "6M", "12M", "18M"],
        ["720", "1080", "4K", "8K"],
        ["720p", "1080p", "480p"],
        ["3G", "4G", "5G"],
        ["32B", "34B", "36B"],
        ["S", "M", "2XL", "3XL"],
        ["20대", "30대", "40대"],
        ["1학년", "2학년", "3학년"],
        ["36 months", "60 months"],
        ["1개", "2개", "3개", "4개 이상"],
        ["10-19세", "20-29세", "30-39세"],
        [f"{n}{letter}" for n in MANY for letter in "ABK"],
        [f"{n}A" for n in MANY],
        ["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 21))],
        [f"{n}0s" for n in range(190, 203)],
        [f"{100 + n}/{50 + n}" for n in MANY],
        [f"{100 + n}/{50 + n} mmHg" for n in MANY],
        [f"{n}x{n + 2} cm" for n in MANY],
        *([f"{n}{word}" for n in range(1, 13)] for word in ("월", "조", "호", "반", "번", "호선")),
    ],
    ids=lambda cells: cells[-1],
)
def test_labels_that_begin_with_digits_stay_labels(cells):
    column = column_of(cells * 4)
    assert (column.kind, column.left_out, column.labels.notes) == ("category", None, ())
    assert sorted(column.labels.names) == sorted(cells)


@pytest.mark.parametrize("stray", ["221B", "3M", "2조", "6 months"])
def test_a_stray_cell_among_plain_numbers_is_not_multiplied_or_stripped(stray):
    column = column_of([*map(str, MANY), stray])
    assert (column.kind, column.missing) == ("number", 1)
    assert f"“{stray}”) could not be read" in notes_of(column)


def test_mixed_units_are_named():
    cells = [*(f"{n} kg" for n in MANY), *(f"{n} lb" for n in MANY[:10])]
    shown = study("logistic", csv_of({"w": cells, "x": np.arange(40) % 7, "y": [0, 1] * 20}))
    assert shown.table.columns["w"].left_out is LeftOut.MIXED_UNITS
    assert "“kg” (30 rows) and “lb” (10 rows)" in " ".join(map(str, shown.data.notes))
    few = column_of(["500 MB", "1 GB", "2 GB"] * 4)
    assert "mixes units, so it is read as categories" in str(few.labels.notes[0])
    rare = column_of(cells[:31])
    assert (rare.kind, rare.missing) == ("number", 1)
    assert "“lb” (1 row)" in notes_of(rare)


def test_a_code_for_missing_matches_a_number_with_a_unit():
    column = without_codes(column_of(["12 kg", "999 kg", "14 kg", "9 kg"]), ["999"])
    np.testing.assert_array_equal(column.numbers.values, [12, nan, 14, 9])


MOMENTS = pd.date_range("2019-11-03 15:07", periods=40, freq="11D 7h")[np.arange(40) * 7 % 40]
DAYS = ((MOMENTS - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d", "%Y/%m/%d", "%Y. %m. %d.", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y",
        "%d.%m.%y", "%y.%m.%d", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%dth of %B %Y",
        "%Y년 %m월 %d일 월요일", "%y년 %m월 %d일", "%Y.%m.%d(화)", "%Y-%b-%d", "%d%b%Y",
        "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.000+09:00", "%m/%d/%Y %I:%M %p", "%Y%m%d%H%M",
        "%Y%m%dT%H%M%SZ", "%Y년 %m월 %d일 %H시 %M분", "%a %b %d %H:%M:%S %Y",
    ],
)  # fmt: skip
def test_dates_are_their_days_since_1970(form):
    column = column_of([*MOMENTS.strftime(form), "-"])
    expected = DAYS if "%M" in form else np.floor(DAYS)
    assert column.kind == "date"
    np.testing.assert_allclose(column.dates.days, [*expected, nan], rtol=1e-14)


@pytest.mark.parametrize(
    ("name", "cells", "dates"),
    [
        (
            "a",
            ["2024-01-31", "5 Feb 2024", "2024.3.1", "3/25/2024"],
            "2024-01-31 2024-02-05 2024-03-01 2024-03-25",
        ),
        ("a", ["2024Q2", "Q4 2023", "2022년 3분기", "Jan-21"], "2024-04 2023-10 2022-07 2021-01"),
        ("a", ["2005.09", "2005.1", "2005.11"], "2005-09 2005-10 2005-11"),
        ("a", ["202401", "202312"], "2024-01 2023-12"),
        (
            "a",
            ["2024. 1. 31. 오후 1:05:00", "2024. 2. 1. 오전 12:30:00"],
            "2024-01-31T13:05 2024-02-01T00:30",
        ),
        (
            "a",
            ["25-Mar-58", "2024-02-30", "9999-12-31"] + ["1-Jan-03"] * 9,
            "1958-03-25 NaT NaT" + " 2003-01-01" * 9,
        ),
        ("trade_day", ["45322", "45323.5"], "2024-01-31 2024-02-01T12:00"),
        ("가입일", ["45322", "44927"], "2024-01-31 2023-01-01"),
        ("생년월일", ["850315", "011230"], "1985-03-15 2001-12-30"),
        ("created_at", ["1706659200", "1706702400000"], "2024-01-31 2024-01-31T12:00"),
    ],
)
def test_other_ways_of_writing_dates(name, cells, dates):
    column = column_of(cells, name)
    expected = np.array(dates.split(), "M8[m]") - np.datetime64(0, "m")
    assert column.kind == "date"
    np.testing.assert_allclose(column.dates.days, expected / np.timedelta64(1, "D"), rtol=1e-14)


@pytest.mark.parametrize("name", ["salary", "steps_per_day", "salesPerDay", "days"])
def test_amounts_that_could_be_day_counts_stay_numbers(name):
    assert column_of(["45322", "44927", "41000"], name).kind == "number"


def test_the_order_of_day_and_month_is_asked_for_and_then_named():
    content = b"day,y\n03/04/2020,0\n01/05/2020,1\n02/01/2020,0\n"
    with pytest.raises(AmbiguityError, match="“03/04/2020”") as asked:
        read_table(content).columns["day"].dates.days  # noqa: B018
    assert {order: str(said) for order, said in asked.value.answers.items()} == {
        "dmy": "It is 2020-04-03",
        "mdy": "It is 2020-03-04",
    }
    dates = read_table(content, Dialect(date_order="mdy")).columns["day"].dates
    assert dates.days[0] == 18325
    assert "“03/04/2020” is 2020-03-04" in str(next(dates.notes))
