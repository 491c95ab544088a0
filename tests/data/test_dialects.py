import csv
import io
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from data.errors import DataError
from data.reading import delimited
from data.reading.file import read_table

WORDS = {
    "latin": (
        ["Größe", "prix, net", "città", "résultat"],
        ["café", "thé; vert", 'dit "oui"'],
        ["Oui", "Non"],
    ),
    "hangul": (
        ["나이", "연봉(만원)", "지역", "합격 여부"],
        ["서울", "부산, 경남", "제주도"],
        ["합격", "불합격"],
    ),
}
ENCODINGS = [
    ("utf-8", "hangul"),
    ("utf-8-sig", "latin"),
    ("utf-16", "hangul"),
    ("cp949", "hangul"),
    ("cp1252", "latin"),
]


@settings(max_examples=400)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(12, 60),
    encoding=st.sampled_from(ENCODINGS),
    separator=st.sampled_from(",;\t"),
    decimal_comma=st.booleans(),
    grouped=st.booleans(),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    top=st.sampled_from(["header", "none", "title", "padded title"]),
    blank=st.sampled_from(["", "NA", "?"]),
    empty_edges=st.booleans(),
)
def test_a_table_reads_back_the_same_in_any_dialect(
    seed,
    rows,
    encoding,
    separator,
    decimal_comma,
    grouped,
    newline,
    quoting,
    top,
    blank,
    empty_edges,
):
    rng = np.random.default_rng(seed)
    names, places, outcomes = WORDS[encoding[1]]
    small, large = rng.normal(size=rows).round(2), rng.uniform(0, 3e6, rows).round(2)
    small[rng.integers(1, rows)] = np.nan
    place, outcome = rng.choice(places, rows).tolist(), rng.choice(outcomes, rows).tolist()

    def written(value):
        text = blank if np.isnan(value) else format(value, ",.2f" if grouped else ".2f")
        return text.translate(str.maketrans(",.", ".,")) if decimal_comma else text

    lines = [
        list(row)
        for row in zip(map(written, small), map(written, large), place, outcome, strict=True)
    ]
    lines = [names] * (top != "none") + lines
    if empty_edges:
        lines = [[*line, ""] for line in [*lines, [""] * 4]]
    if "title" in top:
        lines = [
            ["Survey of 2024", *[""] * (len(lines[0]) - 1) * (top == "padded title")],
            [],
            *lines,
        ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting).writerows(lines)

    table = read_table(text.getvalue().encode(encoding[0]))
    assert list(table.columns) == (names if top != "none" else [f"column{i}" for i in (1, 2, 3, 4)])
    columns = list(table.columns.values())
    np.testing.assert_array_equal(columns[0].numbers.values, small)
    np.testing.assert_array_equal(columns[1].numbers.values, large)
    for column, labels in zip(columns[2:], (place, outcome), strict=True):
        assert [column.labels.names[code] for code in column.labels.codes] == labels


ODD_LINES = [
    "",
    ",,",
    "a,b,y",
    ",5,no",
    '1,"x, ""y""",no',
    '1,"two\nlines",no',
    '1,2,"no\n3,4,yes"',
    "1,2",
    "1,2,no,",
    "1,2,no\r3,4,yes",
    '1,2,"open',
    "Total,9,",
]


@settings(max_examples=200)
@given(
    oddities=st.dictionaries(st.integers(350, 1500), st.sampled_from(ODD_LINES), max_size=3),
    last=st.sampled_from(ODD_LINES),
    piece=st.integers(300, 2000),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_the_fast_way_through_regular_rows_changes_nothing(oddities, last, piece, newline):
    lines = ["a,b,y", *(oddities.get(i, f"{i % 97},{i % 7},no") for i in range(1500)), last, ""]

    def outcome(piece_bytes):
        with patch.object(delimited, "PIECE_BYTES", piece_bytes):
            try:
                table = read_table(newline.join(lines).encode())
            except DataError as error:
                return str(error)
        return (
            table.notes,
            table.placement.rows.tolist(),
            [column.text.to_pylist() for column in table.columns.values()],
        )

    assert outcome(piece) == outcome(10**9)
