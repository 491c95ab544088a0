"""Files that are separated by spaces, and comment lines."""

import pytest

from logitlab.errors import DataError
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect

X = [i + 0.5 for i in range(30)]


def read(lines, **dialect):
    return read_table("\n".join(lines).encode(), Dialect(**dialect))


def written(layout):
    return [layout.format(x=x, n=int(x) % 7 * 19, y="ab"[int(x) % 2]) for x in X]


@pytest.mark.parametrize(
    "lines",
    [
        ["x n y", *written("{x} {n} {y}")],
        ["     x    n  y ", "  ----  ---  -", *written("{x:6} {n:4}  {y} ")],
        ["x   n\ty", *written('{x}   {n}\t"{y} and more"')],
        ["x n y", *(line.replace(".", ",") for line in written("{x} {n} {y}"))],
        ["x\tn\ty", *written("{x}\t{n}\t{y}")[:20], *written("{x}\t\t{n}\t{y}")[20:]],
        ["Spring bird count", "x n y", *written("{x} {n} {y}")],
        ["# made with numpy", "# x n y", *written("{x:.18e} {n} {y}")],
        ["# one two three", "x n y", *written("{x} {n} {y}"), "# the end"],
    ],
)
def test_columns_separated_by_spaces(lines):
    table = read(lines)
    assert (table.dialect.separator, list(table.columns)) == ("space", ["x", "n", "y"])
    assert table.columns["x"].numbers.values.tolist() == X


@pytest.mark.parametrize(
    ("layout", "separator"),
    [
        ("{x}, {n}, {y}", "comma"),
        ("2024-01-05 10:00,{x},{n}", "comma"),
        ("New York\t{x}\t{y}", "tab"),
        ("{x} | {n} | {y}", "pipe"),
        ("1 234,5;{n};{y}", "semicolon"),
    ],
)
def test_spaces_inside_cells_separate_nothing(layout, separator):
    table = read(written(layout))
    assert (table.dialect.separator, len(table.columns)) == (separator, 3)


def test_a_list_of_full_names_is_one_column():
    with pytest.raises(DataError, match="only one column"):
        read(["name", *written("{y} Smith")])


@pytest.mark.parametrize(
    "comment",
    [
        "# noon",
        "#noon, dry, calm",
        '# a,"5 pipe',
        "% noon,,",
        "! noon",
        "// 1.5,2,a",
        "#1.5,2,a",
        '"# a, b",,',
    ],
)
def test_comments_anywhere(comment):
    rows = written("{x},{n},{y}")
    table = read([*[comment] * 400, "x,n,y", comment, *rows[:9], comment, *rows[9:], comment])
    assert table.columns["x"].numbers.values.tolist() == X
    assert table.dialect.header_row == 401
    assert ["403 comment lines" in str(note) for note in table.notes] == [True]


@pytest.mark.parametrize("name", ["#", "# of rooms", "% fat", "#id", "# visits"])
def test_a_name_may_begin_like_a_comment(name):
    for header_row in (None, 1):
        table = read([f"{name},x,y", *written("{n},{x},{y}")], header_row=header_row)
        assert (list(table.columns), table.notes) == ([name, "x", "y"], ())


@pytest.mark.parametrize(
    "rows",
    [
        written("#{n},{x},{y}"),
        written("# {n},{x},{y}"),
        ["#N/A,0.5,a", *written("{n},{x},{y}")[1:]],
        ["#blessed,0.5,a", '"#two\nlines",1.5,b', *written("post {n},{x},{y}")[2:]],
    ],
)
def test_data_may_begin_like_a_comment(rows):
    assert read(["tag,x,y", *rows]).columns["x"].numbers.values.tolist() == X
