"""Numbers that are codes are noticed, and ordinary ones are not."""

import numpy as np
import pytest

from logitlab.features.setup.suspected_problems import (
    may_be_categories,
    missing_codes,
    suspected_codes,
    zero_codes,
)
from logitlab.kit.samples import SAMPLES, sample_csv
from logitlab.reading.file import read_table

AGES, SCALE = list(range(18, 81)), [1, 2, 3, 4, 5] * 8
MONEY = [0] * 200 + [120, 600, 2200, 5000, 7700, 15000, 27000, 41000] * 3


@pytest.mark.parametrize(
    ("ordinary", "codes"),
    [
        (AGES, {999: 1}),
        (AGES, {-99: 2, 998: 3, 999: 5}),
        (AGES, {-9: 2, -8: 1}),
        (AGES, {-1: 4}),
        (SCALE, {9: 3}),
        (SCALE, {97: 1, 98: 2, 99: 4}),
        ([0, 1] * 10, {9: 1}),
        (list(range(1, 10)) * 3, {99: 2}),
        (list(range(120, 560, 7)), {999: 4}),
        (list(np.arange(-12.5, 30, 1.5)), {-999.9: 3}),
        (MONEY, {-999: 6, 9999999: 2}),
        ([*AGES, np.nan], {}),
        (list(range(100)), {}),
        (list(range(-9, 10)) * 3, {}),
        ([-1, 0, 1] * 10, {}),
        ([-1, 1] * 10, {}),
        ([*AGES, 99], {}),
        ([*AGES, 640], {}),
        ([*MONEY, *[99999] * 9], {}),
        ([-1] * 50 + list(range(1, 800, 9)), {}),
        ([1, 2, 3, 99], {}),
        ([9] * 20, {}),
        ([np.nan] * 3, {}),
    ],
)
def test_codes_for_missing(ordinary, codes):
    coded = [code for code, rows in codes.items() for _ in range(rows)]
    assert missing_codes(np.array([*coded, *ordinary], dtype=float)) == codes


@pytest.mark.parametrize(
    ("name", "rows_by_value", "noticed"),
    [
        ("rank", {1: 15, 2: 38, 3: 30, 4: 17}, True),
        ("scan", {3: 50, 6: 6, 7: 40}, True),
        ("ecg", {0: 50, 1: 2, 2: 48}, True),
        ("regionCode", dict.fromkeys(range(11, 23), 6), True),
        ("siblings", {0: 60, 1: 20, 2: 6, 3: 2}, False),
        ("quality", {3: 2, 4: 9, 5: 40, 6: 38, 7: 9}, False),
        ("number of cars", {1: 30, 2: 30, 3: 30}, False),
        ("trust (1–5)", dict.fromkeys(range(1, 6), 9), False),
        ("smoker", {0: 50, 1: 50}, False),
        ("x", {1: 1, 2: 1, 3: 1, 4: 1}, False),
        ("x", {1: 9, 1.5: 9, 2: 9}, False),
    ],
)
def test_codes_for_categories(name, rows_by_value, noticed):
    values = np.repeat(list(rows_by_value), list(rows_by_value.values())).astype(float)
    assert may_be_categories(name, values) == noticed


RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "others", "zeros", "is_code"),
    [
        ("cholesterol", RANDOM.normal(240, 50, 700).round(), 170, True),
        ("혈압", RANDOM.normal(72, 12, 200).round(), 4, True),
        ("x", RANDOM.lognormal(3.3, 0.4, 500).round(1), 230, True),
        ("age", RANDOM.integers(18, 80, 300), 9, True),
        ("age", RANDOM.integers(1, 80, 300), 9, False),
        ("x", RANDOM.poisson(9, 50_000), 9, False),
        ("x", RANDOM.lognormal(3, 1, 900).round(2), 15, False),
        ("x", RANDOM.normal(5000, 900, 100).round(), 900, False),
        ("x", RANDOM.normal(0, 9, 300).round(), 40, False),
        ("x", 5 * RANDOM.integers(1, 21, 300), 40, False),
        ("CardBalance", RANDOM.normal(120_000, 30_000, 600), 360, False),
        ("대출금액", RANDOM.normal(5000, 900, 300), 100, False),
        ("x", RANDOM.normal(240, 50, 700), 1, False),
    ],
)
def test_zeros_far_below_a_measure(name, others, zeros, is_code):
    values = np.array([*[0] * zeros, *others, np.nan])
    assert zero_codes(name, values) == ({0: zeros} if is_code else {})


@pytest.mark.slow
def test_no_sample_has_zeros_for_missing():
    """The breast cancer sample's concave points run down to a true 0."""
    for name in (name for name, sample in SAMPLES.items() if not sample.points):
        found = suspected_codes(read_table(sample_csv(name)))
        assert not any(0 in codes for codes in found.values())
