import csv
import gzip
import io
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from logitlab.errors import DataError
from logitlab.reading import delimited
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect
from tests.reading.saving import zipped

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
    "czech": (["věk", "příjem", "město", "půjčka"], ["Plzeň", "Ústí n. L.", "Brno"], ["ano", "ne"]),
    "japanese": (
        ["年齢", "年収", "部署", "退職"],
        ["営業", "総務, 人事", "開発"],
        ["はい", "いいえ"],
    ),
}
TOTALS = {"latin": "Total", "hangul": "합계", "czech": "Celkem", "japanese": "合計"}
NOT_DETECTED = ("cp1250", "cp932")
PACKINGS = {"plain": bytes, "gzip": gzip.compress, "zip": lambda content: zipped(table=content)}
ENCODINGS = [
    ("utf-8", "hangul"),
    ("utf-8-sig", "latin"),
    ("utf-16", "hangul"),
    ("cp949", "hangul"),
    ("cp1252", "latin"),
    ("cp1250", "czech"),
    ("cp932", "japanese"),
]


def with_header(top, names, lines):
    """The file's lines, and the names that its columns should get."""
    first, second, third, last = names
    if top == "none":
        return lines, [f"column{i}" for i in (1, 2, 3, 4)]
    if top == "questions":
        return [names, ["How much?", "How many?", "Where to?", "Did it work?"], *lines], names
    if top == "groups":
        header = [["2024", "", third, last], [first, second, "", ""]]
        return [*header, *lines], [f"2024 {first}", f"2024 {second}", third, last]
    if top == "row names":
        return [names, *([f"r{i}", *line] for i, line in enumerate(lines))], ["row id", *names]
    return [names, *lines], names


@pytest.mark.slow
@settings(max_examples=400)
@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(12, 60),
    encoding=st.sampled_from(ENCODINGS),
    separator=st.sampled_from(",;\t "),
    decimal_comma=st.booleans(),
    grouped=st.booleans(),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    top=st.sampled_from(
        ["header", "none", "title", "padded title", "questions", "groups", "row names"]
    ),
    comments=st.lists(st.integers(0, 60), max_size=3),
    packing=st.sampled_from(list(PACKINGS)),
    blank=st.sampled_from(["", "NA", "?"]),
    empty_edges=st.booleans(),
    total_at=st.none() | st.integers(0, 60),
    joined_at=st.none() | st.integers(3, 11),
    order=st.permutations(range(4)),
    suffix=st.sampled_from(["", "", "unit", "multiplier", "accounting"]),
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
    comments,
    packing,
    blank,
    empty_edges,
    total_at,
    joined_at,
    order,
    suffix,
):
    if separator == " ":  # an empty cell leaves no trace between spaces
        assume(blank and not empty_edges and top not in ("padded title", "groups"))
        assume(not suffix)  # and a space before a unit would part the cell
    assume(not (empty_edges and top == "row names"))
    rng = np.random.default_rng(seed)
    names, places, outcomes = WORDS[encoding[1]]
    small, large = rng.normal(size=rows).round(2), rng.uniform(0, 3e6, rows).round(2)
    small[rng.integers(1, rows)] = np.nan
    place, outcome = rng.choice(places, rows).tolist(), rng.choice(outcomes, rows).tolist()

    def written(value):
        text = blank if np.isnan(value) else format(value, ",.2f" if grouped else ".2f")
        return text.translate(str.maketrans(",.", ".,")) if decimal_comma else text

    def amount(value):
        is_hangul = encoding[1] == "hangul"
        if suffix == "unit":
            return written(value) + ("명" if is_hangul else " kg")
        if suffix == "multiplier" and value >= 1e6:
            return (
                f"{value // 1e4:.0f}만 {value % 1e4:.0f}"
                if is_hangul
                else f"{written(value / 1e6)}M"
            )
        if suffix == "accounting":
            return f" ${written(value)} " if value else " $-   "
        return written(value)

    if suffix:
        large = large.round(-4) * (np.arange(rows) != 3)
    lines = [
        list(row)
        for row in zip(map(written, small), map(amount, large), place, outcome, strict=True)
    ]
    if total_at is not None:
        sums = map(written, (np.nansum(small), large.sum()))
        lines.insert(total_at, [*sums, TOTALS[encoding[1]], blank])
    if joined_at and top in ("header", "title", "padded title"):
        second = [[line[at] for at in order] for line in [names, *lines[joined_at:]]]
        lines[joined_at:] = second
    lines, expected = with_header(top, names, lines)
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
    written_lines = text.getvalue().splitlines(keepends=True)
    for at in comments:  # not inside the header
        written_lines.insert(at and at + 2, f'# checked; "by hand, {at}{newline}')

    content = PACKINGS[packing]("".join(written_lines).encode(encoding[0]))
    table = read_table(
        content, Dialect(encoding=encoding[0]) if encoding[0] in NOT_DETECTED else None
    )
    assert list(table.columns) == expected
    columns = list(table.columns.values())[-4:]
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
    "Total,9,no",
    "y,A,b",
    "\ufeffa,b,y",
    "a,c,y",
    "p,q,r",
    "# a comment",
    "# as,wide,as the rows",
    '#1,"2,no',
]


@pytest.mark.slow
@settings(max_examples=200)
@given(
    oddities=st.dictionaries(st.integers(350, 1500), st.sampled_from(ODD_LINES), max_size=3),
    last=st.sampled_from(ODD_LINES),
    piece=st.integers(300, 2000),
    newline=st.sampled_from(["\n", "\r\n"]),
    separator=st.sampled_from([",", "  "]),
)
def test_the_fast_way_through_regular_rows_changes_nothing(
    oddities, last, piece, newline, separator
):
    lines = ["a,b,y", *(oddities.get(i, f"{i % 97},{i % 7},no") for i in range(1500)), last, ""]

    def outcome(piece_bytes):
        with patch.object(delimited, "PIECE_BYTES", piece_bytes):
            try:
                table = read_table(newline.join(lines).replace(",", separator).encode())
            except DataError as error:
                return str(error)
        return (
            table.notes,
            table.placement.rows.tolist(),
            [column.text.to_pylist() for column in table.columns.values()],
        )

    assert outcome(piece) == outcome(10**9)
