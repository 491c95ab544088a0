"""Totals among the rows, and files that were joined end to end."""

import numpy as np
import pandas as pd
import pytest

from logitlab.errors import DataError
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect
from tests.reading.saving import xlsx

RNG = np.random.default_rng(0)
SHOPS = pd.DataFrame(
    {
        "region": np.repeat(["East", "North", "West"], 5),
        "shop": [f"shop {letter}" for letter in "abcdefghijklmno"],
        "visits": RNG.integers(500, 3000, 15),
        "sales": RNG.integers(20, 400, 15),
        "rating": RNG.uniform(1, 5, 15).round(1),
    }
)
HEADER, ROWS = list(SHOPS), SHOPS.to_numpy().tolist()


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows).encode()


def cells_of(table):
    columns = (column.text.to_pylist() for column in table.columns.values())
    return list(map(list, zip(*columns, strict=True)))


def as_text(rows):
    return [[f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]


def notes_of(table):
    return " ".join(map(str, table.notes))


def total(rows, *labels):
    return [*labels, sum(r[2] for r in rows), sum(r[3] for r in rows), 3.1]


def by_region(*labels, above=False):
    for start in (0, 5, 10):
        own = ROWS[start : start + 5]
        subtotal = total(own, *(label.format(own[0][0]) for label in labels))
        yield from [subtotal, *own] if above else [*own, subtotal]


WITH_TOTALS = {
    "on top": [total(ROWS, "합계", "소계"), *ROWS],
    "of rates": [["합계", "-", 1500, 200, 3.1], *ROWS],
    "spaced": [total(ROWS, "합 계", ""), *ROWS],
    "nationwide": [total(ROWS, "전국", "전체"), *ROWS],
    "both ends": [total(ROWS, "Total", "All"), *ROWS, total(ROWS, "Total", "All")],
    "in the middle": [*ROWS[:7], total(ROWS, "Summe", "-"), *ROWS[7:]],
    "unlabelled": [*ROWS, total(ROWS, "", "")],
    "means": [["Average", "all", *SHOPS.iloc[:, 2:].mean().round(2)], *ROWS],
    "Excel's": [*by_region("{} Total", ""), total(ROWS, "Grand Total", "")],
    "Korean Excel's": [*by_region("{} 요약", ""), total(ROWS, "총합계", "")],
    "second column": [*by_region("{}", "Subtotal")],
    "above": [total(ROWS, "계", "계"), *by_region("{}", "계", above=True)],
    "bracketed": [*by_region("소계({})", "-")],
}


@pytest.mark.parametrize("save", [text_of, xlsx])
@pytest.mark.parametrize("kind", WITH_TOTALS)
def test_totals_are_skipped_wherever_they_stand(kind, save):
    rows = WITH_TOTALS[kind]
    table = read_table(save([HEADER, *(as_text(rows) if save is text_of else rows)]))
    assert cells_of(table) == as_text(ROWS)
    assert table.placement.rows.tolist() == [rows.index(row) + 1 for row in ROWS]
    assert "total" in notes_of(table)
    assert "empty row" not in notes_of(table)


def test_totals_of_each_dimension_in_each_year():
    index = pd.MultiIndex.from_product([["서울", "부산", "대구"], ["남", "여"], [2022, 2023]])
    leaves = pd.Series(RNG.integers(600, 90_000, 12), index).reset_index().to_numpy().tolist()

    def summed(place, sex, year):
        own = (r for r in leaves if place in ("전국", r[0]) and sex in ("계", r[1]))
        return f"{sum(r[3] for r in own if r[2] == year):,}".replace(",", ".")

    rows = [
        [place, sex, year, summed(place, sex, year)]
        for place in ("전국", "서울", "부산", "대구")
        for sex in ("계", "남", "여")
        for year in (2022, 2023)
    ]
    table = read_table(text_of([["지역", "성별", "시점", "인구"], *rows], ";"))
    assert [row[:3] for row in cells_of(table)] == as_text(row[:3] for row in leaves)


def test_a_subtotal_that_is_the_only_row_of_its_group_stays():
    sejong = ["Sejong", "소계", 700, 30, 2.5]
    rows = [total([*ROWS, sejong], "합계", "소계"), *by_region("{}", "소계", above=True), sejong]
    assert cells_of(read_table(text_of([HEADER, *as_text(rows)]))) == as_text([*ROWS, sejong])


@pytest.mark.parametrize("name", ["Total", "Total Wine", "Average", "All", "계", "Sum"])
@pytest.mark.parametrize("place", [0, 2, 7, 15])
def test_a_row_that_is_merely_called_total_stays(name, place):
    rows = [[shop, region, *rest] for region, shop, *rest in ROWS]
    rows.insert(place, [name, "East", 2900, 35, 4.4])
    for extra in ([], [total(rows, "Overall", "any")]):
        assert cells_of(read_table(text_of([HEADER, *as_text(rows + extra)]))) == as_text(rows)


@pytest.mark.parametrize("seed", range(20))
def test_total_and_subtotal_as_kinds_of_operation_stay(seed):
    rng = np.random.default_rng(seed)
    kinds = rng.choice(["Total", "Subtotal", "Distal"], 12 + 4 * seed)
    rows = [[kind, *rng.integers(0, 3, 4), rng.integers(30, 90)] for kind in kinds]
    assert read_table(text_of([["operation", *"abcd", "age"], *rows])).rows == len(rows)


def reordered(rows, order):
    return [[row[place] for place in order] for row in rows]


FIRST, SECOND = [HEADER, *as_text(ROWS[:4])], [HEADER, *as_text(ROWS[4:])]
MARK = "\ufeff".encode()
JOINED = {
    "marks": MARK + text_of(FIRST) + MARK + text_of(SECOND),
    "no last line end": MARK + text_of(FIRST).strip() + MARK + text_of(SECOND),
    "quoted": text_of(FIRST) + MARK + text_of([[f'"{c}"' for c in row] for row in SECOND]),
    "utf-16": b"".join(text_of(part).decode().encode("utf-16") for part in (FIRST, SECOND)),
    "capitals": text_of([*FIRST, [f" {name.upper()}" for name in HEADER], *SECOND[1:]]),
    "reordered": text_of(FIRST + reordered(SECOND, [3, 2, 1, 0, 4])),
    "and back": text_of(FIRST + reordered(SECOND[:5], [0, 1, 3, 2, 4]) + [HEADER] + SECOND[5:]),
    "titled": text_of([["Spring sales"], *FIRST, ["Source: tills"], ["Autumn sales"], *SECOND]),
    "workbook": xlsx(FIRST + reordered(SECOND, [4, 0, 1, 2, 3])),
}


@pytest.mark.parametrize("kind", JOINED)
def test_joined_files_are_one_table(kind):
    table = read_table(JOINED[kind])
    assert (list(table.columns), cells_of(table)) == (HEADER, as_text(ROWS))
    assert "of the header" in notes_of(table)
    assert ("another order" in notes_of(table)) == (kind in ("reordered", "and back", "workbook"))
    assert "empty row" not in notes_of(table)


@pytest.mark.parametrize("first_rows", [4, 400])
@pytest.mark.parametrize(
    ("header", "said"),
    [
        ([*HEADER, "staff"], "adds “staff”"),
        (HEADER[:4], "lacks “rating”"),
        (["area", *HEADER[1:]], "adds “area”. It lacks “region”"),
        (["지역", "매장", "방문", "판매", "평점"], "adds “지역”"),
    ],
)
def test_a_joined_file_with_other_columns_is_refused(header, said, first_rows):
    second = [[*row, 7][: len(header)] for row in ROWS * 3]
    with pytest.raises(DataError, match=f"Row {first_rows + 2} is a second header.*{said}"):
        read_table(text_of([HEADER, *(ROWS * 30)[:first_rows], header, *second]))


def test_cells_that_hold_the_names_of_columns_are_data():
    ticked = [[who, *(f if RNG.random() < 0.6 else "" for f in "abc")] for who in "uvwxyz" * 9]
    assert read_table(text_of([["who", *"abc"], *ticked]), Dialect(header_row=1)).rows == 54
    ranked = [[*RNG.permutation(["tea", "milk", "juice"]), n % 2] for n in range(40)]
    table = read_table(text_of([["tea", "milk", "juice", "y"], *ranked]), Dialect(header_row=1))
    assert cells_of(table) == as_text(ranked)
    unanswered = ["East", "shop z", "unknown", "refused", "none"]
    assert read_table(text_of([HEADER, *ROWS, unanswered, *ROWS])).rows == 31


def test_an_operation_called_total_may_lack_a_side():
    rows = [["Lobectomy", "left", 41, 0], ["Total", "", 52, 1], ["Lobectomy", "right", 63, 1]] * 9
    assert read_table(text_of([["operation", "side", "age", "y"], *rows])).rows == 27


def test_totals_over_bands_of_age_in_a_later_column():
    bands = {"15-19": 310, "20-24": 450, "25-29": 275}
    rows = [
        [year, sex, band, count + year * (3 if band == "All" else 1)]
        for year in (2022, 2023)
        for band, count in {"All": sum(bands.values()), **bands}.items()
        for sex in "FM"
    ]
    table = read_table(text_of([["year", "sex", "age", "people"], *rows]))
    assert cells_of(table) == as_text(row for row in rows if row[2] != "All")
