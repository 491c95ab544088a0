"""Workbooks, archives, Parquet and JSON, and the formats that are only named."""

import gzip
import io
import json
import re
import subprocess
import sys
import uuid
import zipfile
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlwt

from logitlab.api.frames import file_of
from logitlab.errors import DataError
from logitlab.reading.file import read_table
from logitlab.reading.rows import SheetError
from logitlab.reading.sheets import workbook as sheets
from logitlab.reading.table import Dialect
from tests.helpers import csv_of, workbook
from tests.reading.saving import ods, parquet, xls, xlsx, zipped

COLUMNS = {
    "plot": ["east", "west"] * 20,
    "mass": [i % 9 for i in range(40)],
    "share": [i / 50 for i in range(40)],
    "y": ["no", "no", "yes", "yes"] * 10,
}
ROWS = [list(COLUMNS), *map(list, zip(*COLUMNS.values(), strict=True))]
CSV = csv_of(COLUMNS)
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
SAVED = {
    "gzip": gzip.compress(CSV),
    "zip": zipped(**{"d/a.csv": CSV, "__MACOSX/d/._a.csv": "x", "README.txt": "words " * 900}),
    "zipped workbook": zipped(**{"a.xlsx": xlsx(ROWS)}),
    "parquet": parquet(COLUMNS),
    **{
        encoding: parquet(COLUMNS, use_dictionary=False, column_encoding={"y": encoding})
        for encoding in ("DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY")
    },
    "json": json.dumps(RECORDS, indent=1).encode("utf-8-sig"),
    "json lines": "\r\n".join(map(json.dumps, RECORDS)).encode(),
    "zipped json": zipped(**{"a.jsonl": "\n".join(map(json.dumps, RECORDS)), "x.md": "w " * 9000}),
    "xls": xls(ROWS),
    "ods": ods(ROWS),
}


def notes_of(table):
    return " ".join(map(str, table.notes))


@pytest.mark.parametrize("kind", SAVED)
def test_every_format_gives_the_same_table(kind):
    table = read_table(SAVED[kind])
    assert (list(table.columns), table.notes) == (list(COLUMNS), ())
    assert table.columns["share"].numbers.values.tolist() == COLUMNS["share"]
    assert table.columns["y"].text.to_pylist() == COLUMNS["y"]


@pytest.mark.parametrize("kind", SAVED)
def test_a_file_that_was_cut_short_is_refused(kind):
    with pytest.raises(DataError, match="damaged"):
        read_table(SAVED[kind][: len(SAVED[kind]) // 3])


@pytest.mark.parametrize("kind", SAVED)
def test_the_limit_on_rows_holds_in_every_format(kind, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MAX_ROWS", "39")
    with pytest.raises(DataError, match="39 rows"):
        read_table(SAVED[kind])


def test_the_limit_on_size_holds_once_unpacked(monkeypatch):
    monkeypatch.setenv("LOGITLAB_MAX_MB", "1")
    text, long_cells = b"a,y\n" + b"1,0\n" * 300_000, {"a": ["x" * 5000] * 300, "y": [0] * 300}
    delta = parquet(long_cells, use_dictionary=False, column_encoding={"a": "DELTA_BYTE_ARRAY"})
    for content in (gzip.compress(text), zipped(a=text), parquet(long_cells), delta):
        with pytest.raises(DataError, match=r"Unpacked.*1 MB"):
            read_table(content)


def test_an_archives_tables_are_chosen_like_sheets():
    content = zipped(**{"test.csv": "p,q\n1,a\n2,b\n", "train.csv": CSV, "empty.csv": ""})
    assert read_table(content).dialect.sheet == "train.csv"
    assert list(read_table(content, Dialect(sheet="test.csv")).columns) == ["p", "q"]
    with pytest.raises(SheetError, match="is empty"):
        read_table(content, Dialect(sheet="empty.csv"))


def test_parquet_keeps_blanks_and_names_what_it_skips():
    table = read_table(parquet({"x": [1.5, None], "tags": [[1], [2]], "y": [True, False]}))
    assert [c.text.to_pylist() for c in table.columns.values()] == [["1.5", ""], ["true", "false"]]
    assert "Skipped “tags”" in notes_of(table)


@pytest.mark.slow
def test_periods_durations_and_uuids_keep_their_meaning(tmp_path):
    ids = [uuid.UUID(int=7), uuid.UUID(int=2**127), None]
    frame = pd.DataFrame(
        {
            "month": pd.PeriodIndex(["2024-01", "2024-11", None], freq="M"),
            "wait": pd.to_timedelta(["1 days", "1.5s", None]),
            "key": pd.array(
                pa.array([e and e.bytes for e in ids], pa.uuid()), pd.ArrowDtype(pa.uuid())
            ),
        }
    )
    expected = [["2024-01", "2024-11", ""], ["86400", "1.5", ""], [*map(str, ids[:2]), ""]]
    for content in (parquet(frame), file_of(frame).content):
        table = read_table(content)
        assert [column.text.to_pylist() for column in table.columns.values()] == expected
        assert table.columns["month"].kind == "date"
        assert "“wait”: durations are read as numbers of seconds" in notes_of(table)
    # A process in which pandas has not yet told Arrow what a period is.
    (path := tmp_path / "a.parquet").write_bytes(parquet(frame))
    script = (
        "import sys; from logitlab.reading.file import read_table;"
        " print(read_table(open(sys.argv[1], 'rb').read()).columns['month'].text[0])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path]).strip() == b"2024-01"


def test_json_keeps_spellings_opens_inner_records_and_names_what_it_skips():
    rows = """[{"x": 1.10, "who": {"age": 31, "city": "서울"}, "tags": [1], "y": true},
               {"y": false, "x": null, "who": null, "late": "\\ud800"}]"""
    table = read_table(f'{{"count": 2, "reply": {{"items": {rows}}}}}'.encode())
    assert {name: column.text.to_pylist() for name, column in table.columns.items()} == {
        "x": ["1.10", ""],
        "who.age": ["31", ""],
        "who.city": ["서울", ""],
        "y": ["true", "false"],
        "late": ["", "?"],
    }
    assert "under “reply.items”" in notes_of(table)
    assert "Skipped “tags”" in notes_of(table)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *(
            (pd.DataFrame(COLUMNS).to_json(orient=o), "list of records")
            for o in ("columns", "split")
        ),
        ('[1, 2, "a"]\n[3, 4, "b"]\n', "list of records"),
        ('```json\n{"a": 1, "b": 2}\n{"a": 1, "b": 2}\n```', "JSON file is damaged.* line 1"),
        ("[]", "list of records"),
        ("[" * 100_000, "list of records"),
        ('{"a": 1, "b": 2}\n{"a": 1, "b": 2}\n{"a": 1, b}\n', "damaged or cut short in line 3"),
        ('{"learner": {"attributes": {}, "trees": [{"a": 1, "b": 2}]}}', "XGBoost model"),
    ],
    ids=range(8),
)
def test_json_that_is_no_table_is_told_what_is_needed(content, cause):
    with pytest.raises(DataError, match=cause):
        read_table(content.encode())


@pytest.mark.parametrize("header", ["[id],[y]", "{a},{y}", "[1] first,[2] second", "%PDF,y"])
def test_names_may_begin_like_another_format(header):
    assert list(read_table(f"{header}\n1,a\n2,b\n".encode()).columns) == header.split(",")


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_what_a_sheet_hides_or_shows_otherwise_is_noted(save):
    rows = [*ROWS[:2], *([None, *row[1:]] for row in ROWS[2:4]), *ROWS[4:]]
    table = read_table(save(rows, styled=True))
    assert table.columns["plot"].text.to_pylist()[:4] == ["east", "east", "east", "west"]
    for said in ("1 row is hidden", "column “mass” is hidden"):
        assert said in notes_of(table)


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_a_percent_cell_means_what_it_does_in_a_csv(save):
    rows = [["plot", "mass", "share"], *(["a", 2, share] for share in (0.76, 0.07, 1, -0.125))]
    columns = read_table(save(rows, styled=True)).columns
    assert columns["share"].text.to_pylist() == ["76%", "7%", "100%", "-12.5%"]
    assert columns["share"].numbers.values.tolist() == [76, 7, 100, -12.5]
    assert columns["mass"].numbers.values.tolist() == [2] * 4


@pytest.mark.parametrize(
    "cover",
    [
        [["Report"], *[[]] * 12, ["Author", "Ann"]],
        [[f"Item {word}", i] for i, word in enumerate("abcdefghijklmn")],
        [["name", "meaning", "type"], *([f"v{i}", f"Question {i}", "number"] for i in range(90))],
        [["mass", "mean"], *([i, i / 3] for i in range(11))],
    ],
    ids=["cover", "facts", "codebook", "summary"],
)
def test_the_data_is_found_behind_another_sheet(cover):
    assert read_table(workbook(Sheet1=cover, Sheet2=ROWS)).dialect.sheet == "Sheet2"


def test_a_table_with_names_and_addresses_is_no_codebook():
    people = [["who", "mail", "x", "y"], *([f"p{i}", f"m{i}", i, i % 2] for i in range(40))]
    assert read_table(workbook(a=people, b=ROWS[:12])).dialect.sheet == "a"


def with_cell(sheet, cell, value, number_format="General"):
    book = openpyxl.load_workbook(io.BytesIO(workbook(other=[], data=ROWS)))
    book[sheet][cell] = value
    book[sheet][cell].number_format = number_format
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("oddity", "cause"),
    [
        (("XFD1048576", "x"), "row 1,048,576 and column XFD"),
        (("B7", 1e12, "[h]:mm:ss"), "Row 7 .* duration"),
        (("B7", -1e20, "yyyy-mm-dd"), "Row 7 .* date"),
    ],
)
def test_an_odd_cell_refuses_only_its_own_sheet(oddity, cause):
    assert read_table(with_cell("other", *oddity)).rows == 40
    with pytest.raises(SheetError, match=cause) as refusal:
        read_table(with_cell("data", *oddity))
    assert (refusal.value.sheet, refusal.value.sheets) == ("data", ("other", "data"))


def stata(version):
    pd.DataFrame(COLUMNS).to_stata(content := io.BytesIO(), version=version)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (stata(114), "Stata"),
        (zipped(a=stata(118)), "Stata"),
        (b"$FL2@(#) IBM SPSS STATISTICS" + bytes(200), "SPSS"),
        (b"% about\r\n\r\n@RELATION iris\r\n@ATTRIBUTE a REAL\r\n@DATA\r\n1,2\r\n", "ARFF"),
        (gzip.compress(b"X\n\0\0\0\3" + bytes(50)), "R data"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<< /Type /Catalog >>\n", "PDF"),
        (b"<html><table><tr><td>1,2</td>", "web page"),
    ],
    ids=range(7),
)
def test_other_formats_are_named_with_the_way_to_a_csv(content, name):
    with pytest.raises(DataError, match=f"{name}.*CSV"):
        read_table(content)


def test_a_missing_name_points_to_the_encoding():
    table = read_table(("věk,půjčka\n" + "1,0\n2,1\n" * 9).encode("cp1250"))
    with pytest.raises(DataError, match=r"no column “půjčka”.*choose the encoding"):
        table.column("půjčka")


def xlsx_sharing_its_text(rows):
    """As Excel saves it."""
    book, sheet = zipfile.ZipFile(io.BytesIO(xlsx(rows))), "xl/worksheets/sheet1.xml"
    parts = {name: book.read(name) for name in book.namelist()}
    inline = rb't="inlineStr"><is><t[^>]*>terms [^<]*</t></is>'
    parts[sheet] = re.sub(inline, b't="s"><v>0</v>', parts[sheet])
    return zipped(**parts | {"xl/sharedStrings.xml": f"<sst><si><t>{rows[1][1]}</t></si></sst>"})


@pytest.mark.parametrize("save", [xlsx_sharing_its_text, xls])
def test_text_that_a_workbook_stores_once_counts_in_every_cell(save, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MAX_MB", "1")
    rows = [["x", "terms"], *([row, "terms " * 5000] for row in range(100))]
    assert read_table(save(rows[:30])).rows == 29
    content = save(rows)
    assert len(content) < 100_000
    with pytest.raises(DataError, match="text would be 3 MB"):
        read_table(content)


def test_text_that_is_repeated_or_merged_counts_in_every_cell(monkeypatch):
    monkeypatch.setenv("LOGITLAB_MAX_MB", "1")
    parts = zipfile.ZipFile(io.BytesIO(ods([["x", "terms"], [1, "terms " * 5000]])))
    repeated = parts.read("content.xml").replace(
        b"<table:table-row>", b'<table:table-row table:number-rows-repeated="100">'
    )
    with pytest.raises(DataError, match="text would be 3 MB"):
        read_table(zipped(**{"mimetype": parts.read("mimetype"), "content.xml": repeated}))
    book = openpyxl.Workbook()
    for row in [["x", "terms"], [0, "terms " * 5000], *([row] for row in range(1, 100))]:
        book.active.append(row)
    book.active.merge_cells("B2:B101")
    book.save(merged := io.BytesIO())
    with pytest.raises(DataError, match="columns of long text"):
        read_table(merged.getvalue())


def with_stray(save, row, column):
    return save([*ROWS, *[[]] * (row - len(ROWS) - 1), [*[None] * (column - 1), "x"]])


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_a_far_cell_is_named_before_its_rectangle_is_loaded(save, monkeypatch):
    class Watched:
        def from_filelike(file):
            assert save is xlsx, "opening loads every sheet"
            return SimpleNamespace(sheets_metadata=opened(file).sheets_metadata)

    opened = sheets.CalamineWorkbook.from_filelike
    monkeypatch.setattr(sheets, "CalamineWorkbook", Watched)
    with pytest.raises(DataError, match="nearly empty, but reaches to row 9,000 and column IV"):
        read_table(with_stray(save, 9000, 256))


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_a_remark_some_way_below_the_table_is_no_stray(save):
    assert read_table(with_stray(save, 9000, 1)).rows == 40


def test_sheets_that_load_together_are_counted_together(monkeypatch):
    book = xlwt.Workbook()
    for name in "abcdefgh":
        book.add_sheet(name).write(7000, 255, "x")
    book.save(content := io.BytesIO())
    with pytest.raises(DataError, match=r"this workbook's sheets would be more than .* 100 MB"):
        read_table(content.getvalue())
    monkeypatch.setenv("LOGITLAB_MAX_MB", "200")
    monkeypatch.setenv("LOGITLAB_MEMORY_MB", "660")
    monkeypatch.setattr(sheets, "CalamineWorkbook", None)
    with pytest.raises(DataError, match=r"needs about 9\d\d MB of memory"):
        read_table(content.getvalue())
