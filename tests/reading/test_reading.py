import datetime

import numpy as np
import pytest

from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.setting_types import UnreadableError
from logitlab.reading.column import LeftOut
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect
from tests.helpers import csv_of, workbook

nan = np.nan


def read(text, **dialect):
    return read_table(text.encode(), Dialect(**dialect))


def column_of(cells, name="a", **options):
    return read_table(
        csv_of(
            {name: cells, "y": ["no", "yes"] * (len(cells) // 2) + ["no"] * (len(cells) % 2)},
            **options,
        )
    ).columns[name]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "2,282", "0,5"], [1234.5, 2.282, 0.5]),
        (["12%", " 7.5 % ", "-3%"], [12, 7.5, -3]),
        (["$1,200", "-$3.50", "($4.25)"], [1200, -3.5, -4.25]),
        (["₩12,000", "3,500원", "\\700"], [12000, 3500, 700]),
        (["1 234,5 €", "1\u00a0000 €", "−2,5 €"], [1234.5, 1000, -2.5]),
        (["1e3", "+2", ".5", "007"], [1000, 2, 0.5, 7]),
        (["1", "", "NA", "?", "n/a", "-", "#DIV/0!", "2.5"], [1, *[nan] * 6, 2.5]),
        (["1.5", "inf", "-Infinity", "1e39", "2"], [1.5, nan, nan, nan, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    column = column_of(cells)
    assert column.kind == "number"
    np.testing.assert_array_equal(column.numbers.values, values)


def test_a_decimal_comma_elsewhere_in_the_file_settles_2_282():
    table = read("a;b;y\n2,282;0,5;0\n1,100;1,25;1\n")
    assert table.columns["a"].numbers.values.tolist() == [2.282, 1.1]
    assert not table.notes


def test_an_ambiguous_number_says_what_was_assumed_and_can_be_overridden():
    text = "a\ty\n2,282\t0\n1,100\t1\n"
    assert "assumed to mean 2282" in str(read(text).notes[0])
    assert read(text, decimal="comma").columns["a"].numbers.values.tolist() == [2.282, 1.1]


@pytest.mark.parametrize("units", ["kg,cm,", "(kg),-,", "-,-,", "[kg],,", "원,명,-"])
def test_a_row_of_units_is_skipped_and_named(units):
    rows = [f"{60 + i},{170 - i},{'ab'[i % 2]}" for i in range(12)]
    table = read("\n".join(["mass,height,y", units, *rows]))
    assert table.columns["mass"].numbers.values.tolist() == list(range(60, 72))
    assert "1 row of units" in str(table.notes[0])


def test_a_first_row_with_dashes_for_its_numbers_is_data():
    rows = [f"{60 + i},{170 - i},{'ab'[i % 2]}" for i in range(12)]
    table = read("\n".join(["mass,height,y", "-,-,a", *rows]))
    np.testing.assert_array_equal(table.columns["mass"].numbers.values, [nan, *range(60, 72)])


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["01420", "20750", "04880", ""], "category"),
        (["01", "02", "10", "110"], "category"),
        (["5", "9", "07", "12"], "number"),
        (["0", "10", "0.5", "05.5"], "number"),
        (["1", "1,3", "2,3", "2", "3"], "category"),
        (["1", "3,1", "1,2,10", "1,10"], "category"),
        (["1", "1;3", "2;3", "2"], "category"),
        (["1", "1, 3", "2, 3", "2"], "category"),
        (["1", "1,5", "2", "2,5", "3,5", "4", "5"], "number"),
        (["1", "1,3", "1,7", "2", "2,3", "3,3"], "number"),
        (["1,2", "2,4", "0,7", "1"], "number"),
    ],
)
@pytest.mark.parametrize("delimiter", ",;")
def test_digits_that_are_labels(cells, kind, delimiter):
    column = column_of(cells * 8, delimiter=delimiter)
    assert column.kind == kind
    if kind == "category":
        assert set(column.labels.names) == set(cells) - {""}
        assert "is read as categories" in str(column.labels.notes[0])


def test_ticked_options_do_not_decide_the_decimal_mark():
    table = read("pay,q,y\n" + '"1,200","1,3",a\n"2,100","2,4",b\n950,1,a\n' * 4)
    assert table.columns["pay"].numbers.values[:3].tolist() == [1200, 2100, 950]
    assert table.columns["q"].kind == "category"


@pytest.mark.parametrize(
    ("cell", "limit"),
    [
        ("<2.00", 2),
        ("80+", 80),
        ("> 1,000", 1000),
        ("≤0.5", 0.5),
        ("65 or more", 65),
        ("80세 이상", 80),
    ],
)
def test_a_value_beyond_a_limit_is_read_at_the_limit(cell, limit):
    column = column_of([*[cell] * 30, *(f"{i}.5" for i in range(12))])
    assert (column.kind, column.missing, column.numbers.values[0]) == ("number", 0, limit)
    assert f"30 cells (“{cell}”) give only an upper or lower limit" in str(column.numbers.notes[0])


@pytest.mark.parametrize(
    "cells", [["0", "1", "2", "3", "3+"], ["<5", "≥5"], ["<18", "18-64", "65+"]]
)
def test_a_few_bands_stay_labels(cells):
    column = column_of(cells * 9)
    assert (column.kind, len(column.labels.names)) == ("category", len(cells))


def test_stray_words_are_named_and_the_column_stays_a_number():
    column = column_of([*map(str, np.arange(300) / 7), "unknown", "see note"])
    assert (column.kind, column.missing) == ("number", 2)
    assert "“unknown” and “see note”" in str(column.numbers.notes[0])


def test_labels_keep_their_spelling_and_merge_only_case_and_spaces():
    labels = column_of(["Yes", "yes ", "Yes", "None", "No", "NA"]).labels
    assert labels.names == ("No", "None", "Yes")
    assert labels.codes.tolist() == [2, 2, 2, 1, 0, -1]
    assert "“Yes” (also written “yes ”)" in str(labels.notes[0])
    assert column_of(["10", "2", "", "5"]).labels.names == ("2", "5", "10")


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%Y. %m. %d.",
        "%Y년 %m월 %d일",
        "%b %d, %Y",
        "%d-%b-%y",
        "%Y%m%d",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m",
    ],
)
def test_dates_are_left_out(spelling):
    days = [datetime.datetime(2021, 1, 5) + datetime.timedelta(days=17 * i) for i in range(30)]
    column = column_of([day.strftime(spelling) for day in days])
    assert (column.kind, column.left_out) == ("date", LeftOut.DATES)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("customerID", [i * 7919 % 1000 for i in range(40)], LeftOut.IDENTIFIER_NAME),
        ("n", range(101, 141), LeftOut.RUNNING_COUNT),
        ("ticket", [f"T-{i * 31}" for i in range(40)], LeftOut.ALL_DIFFERENT),
        ("remark", [f"said a few words {i}" for i in range(40)], LeftOut.FREE_TEXT),
        ("gap", ["NA"] * 40, LeftOut.EMPTY),
        ("dose", ["5", ""] * 20, LeftOut.CONSTANT_OR_BLANK),
        ("site", ["Seoul"] * 40, LeftOut.CONSTANT),
    ],
)
def test_useless_columns_have_a_reason(name, cells, reason):
    assert column_of(list(cells), name).left_out is reason


@pytest.mark.parametrize("name", ["paid", "humid", "income"])
def test_distinct_whole_measurements_are_no_identifiers(name):
    assert (
        column_of(np.random.default_rng(0).choice(90_000, 60, replace=False), name).left_out is None
    )


def test_titles_padding_and_bad_names_are_mended_with_notes():
    table = read(
        "Survey 2024,,,,\n,,,,\n score"
        " ,score,,,y\n1,2,3,,a\n,,,,\n4,5,6,,b\n7,8,1,,a\nTotal,12,,,\n"
    )
    assert list(table.columns) == ["score", "score (2)", "column3", "y"]
    assert (table.rows, table.dialect.header_row) == (3, 3)
    notes = " ".join(map(str, table.notes))
    assert all(
        said in notes
        for said in ("Survey 2024", "1 empty row", "Total", "repeated", "no name", "1 empty column")
    )


def test_the_header_row_can_be_overridden():
    text = "1,2\n3,4\n5,7\n"
    assert list(read(text).columns) == ["column1", "column2"]
    assert (list(read(text, header_row=1).columns), read(text, header_row=1).rows) == (
        ["1", "2"],
        2,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("late", "encoding", "expected"),
    [
        ('"a, ""b""",1.5', "utf-8", 'a, "b"'),
        ("서울,1.5", "cp949", "서울"),
        ("Zürich,1.5", "cp1252", "Zürich"),
        ('"two\nlines",1.5', "utf-8", "two\nlines"),
    ],
)
def test_an_oddity_after_20_000_clean_rows(late, encoding, expected):
    clean = "".join(f"town{i % 3},{i % 50}\n" for i in range(21_000))
    table = read_table(f"place,x\n{clean}{late}\n".encode(encoding))
    assert table.rows == 21_001
    assert table.columns["place"].text[-1].as_py() == expected
    assert table.columns["x"].numbers.values[-1] == 1.5


@pytest.mark.parametrize("word", ["남", "김철수", "ação", "€"])
def test_a_few_letters_among_english_ones(word):
    text = "place,x\n" + "town,1\nvillage,2\n" * 100 + f"{word},3\n"
    for encoding in ["utf-8", "cp949"] if word > "\uac00" else ["utf-8"]:
        assert read_table(text.encode(encoding)).columns["place"].text[-1].as_py() == word


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("°C", "cp1252"), ("půjčka", "windows-1250"), ("退職", "shift_jis"), ("город", "koi8-r")],
)
def test_a_file_that_is_not_unicode_shows_a_word_as_read_and_takes_any_codec(name, encoding):
    content = (f"{name},y\n" + "town,1\nvillage,2\n" * 100).encode(encoding)
    guessed = read_table(content)
    assert next(iter(guessed.columns)) in str(guessed.notes[0])
    assert "choose the encoding" in str(guessed.notes[0])
    chosen = read_table(content, Dialect(encoding=S.ENCODING.parse([encoding])))
    assert list(chosen.columns) == [name, "y"]
    assert not read_table(content.decode(encoding).encode()).notes


@pytest.mark.parametrize("name", ["klingon", "hex", "rot13", "punycode", "undefined", "a\0"])
def test_only_a_text_codec_is_an_encoding(name):
    with pytest.raises(UnreadableError):
        S.ENCODING.parse([name])


def test_a_workbook_skips_its_cover_sheet_and_keeps_whole_numbers_whole():
    rows = [["제목"], [], ["나이", "합격"], *([20.5 + i, i % 2] for i in range(12))]
    content = workbook(
        cover=[["About this file"]], data=rows, other=[["p", "q"], [1, "a"], [2, "b"]]
    )
    table = read_table(content)
    assert (table.dialect.sheet, table.rows) == ("data", 12)
    assert table.columns["합격"].labels.names == ("0", "1")
    assert list(read_table(content, Dialect(sheet="other")).columns) == ["p", "q"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \r\n\r\n", "is empty"),
        (b"a,b,y\n", "no rows of data"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)) * 4, "picture"),
        (b"a,b,y\n1,2,0\n3,4,1\n5,6,7,8\n1,2,0\n", "Row 4 has 4 values"),
        (b"a,b,y\n1,2,0\n3,4\n5,6,1\n", "Row 3 has 2 values"),
        (b'a,y\n1,0\n"2,1\n3,0\n', "never closed"),
        (b"a\n1\n2\n", "one column"),
        (b"PK\x03\x04 not a workbook", "damaged workbook"),
        (b"\xd0\xcf\x11\xe0 old", "damaged workbook"),
    ],
)
def test_unreadable_files_name_the_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read_table(content)


@pytest.mark.parametrize(
    ("variable", "content", "limit"),
    [
        ("LOGITLAB_MAX_MB", b"a,y\n" + b"1,0\n" * 600_000, "2 MB"),
        (
            "LOGITLAB_MAX_MB",
            workbook(s=[["a" * 30_000 + str(i), 1] for i in range(80)]),
            "Unpacked.*2 MB",
        ),
        ("LOGITLAB_MAX_ROWS", b"a,y\n1,0\n2,1\n4,0\n", "2 rows"),
        ("LOGITLAB_MAX_ROWS", workbook(s=[["a", "y"], [1, 0], [2, 1], [4, 0]]), "2 rows"),
        ("LOGITLAB_MAX_COLUMNS", b"a,b,y\n1,2,0\n", "2 columns"),
    ],
    ids=["size", "unpacked size", "rows", "workbook rows", "columns"],
)
def test_the_host_sets_the_limits(monkeypatch, variable, content, limit):
    monkeypatch.setenv(variable, "2")
    with pytest.raises(DataError, match=limit):
        read_table(content)
