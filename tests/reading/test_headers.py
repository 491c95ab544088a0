import io

import openpyxl
import pytest

from logitlab.reading.column import LeftOut
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect

BODY = [f"{100 + i},{i % 5}.5,{i % 7},{i % 3}.25,{i % 4},{'ab'[i % 2]}" for i in range(20)]
SEASONS = ["Tag", "Spring weight", "Spring length", "Autumn weight", "Autumn length", "y"]
SHORT = ["id", "Q1", "Q2", "Q3", "Q4", "Finished"]
QUESTIONS = "Response ID,How old?,How tall?,How far?,How often?,Finished"
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{i}""}}"' for i in range(6))


def read(lines, **dialect):
    return read_table("\n".join(lines).encode(), Dialect(**dialect))


@pytest.mark.parametrize("title", [[], ["Field notes,,,,,"], ["Site:,North,,,,", ""]])
@pytest.mark.parametrize(
    ("header", "names"),
    [
        ([",".join(SHORT), QUESTIONS, IMPORT_IDS], SHORT),
        ([",".join(SHORT), QUESTIONS], SHORT),
        (["Tag,Spring,,Autumn,,y", ",weight,length,weight,length,"], SEASONS),
        ([",Spring,,Autumn,,", "Tag,weight,length,weight,length,y"], SEASONS),
        (["Tag,Spring,Spring,Autumn,Autumn,y", "Tag,weight,length,weight,length,y"], SEASONS),
        (["Tag,Spring,,Autumn,,y", ",weight,length,weight,length,", ",g,cm,g,cm,"], SEASONS),
        (
            [",Spring,Spring,Autumn,Autumn,y", ",weight,length,weight,length,", "Tag,,,,,"],
            SEASONS,
        ),
        (
            ["id,2020,2020,2021,2021,y", "id,men,women,men,women,y"],
            ["id", "2020 men", "2020 women", "2021 men", "2021 women", "y"],
        ),
        (
            ["id,Sales,,Cost,,y", ",2020,2021,2020,2021,"],
            ["id", "Sales 2020", "Sales 2021", "Cost 2020", "Cost 2021", "y"],
        ),
        (
            ["id,Trial,,,,y", ",1,2,3,4,"],
            ["id", "Trial 1", "Trial 2", "Trial 3", "Trial 4", "y"],
        ),
        (
            ["id,Eye,,,,y", ",left,,right,,", ",near,far,near,far,"],
            ["id", "Eye left near", "Eye left far", "Eye right near", "Eye right far", "y"],
        ),
        (
            [
                "Respondent ID,Age?,Rate,,,Again?",
                ",Open-Ended Response,Food,Staff,Music,Response",
            ],
            ["Respondent ID", "Age?", "Rate Food", "Rate Staff", "Rate Music", "Again?"],
        ),
    ],
)
def test_a_header_of_several_rows(title, header, names):
    for height in (None, len(header)):
        table = read([*title, *header, *BODY], header_rows=height)
        assert list(table.columns) == names
        assert (table.rows, table.dialect.header_rows) == (20, len(header))


def test_questions_describe_their_columns():
    table = read([",".join(SHORT), QUESTIONS, IMPORT_IDS, *BODY], header_row=1)
    described = [column.description for column in table.columns.values()]
    assert described == ["Response ID", "How old?", "How tall?", "How far?", "How often?", ""]


def test_tick_boxes_repeat_their_heading_in_every_answer():
    rows = [f"{900 + i},{'Bus' * (i % 2)},{'Car' * (i % 3 > 0)},{'ab'[i % 2]}" for i in range(20)]
    table = read(["Respondent ID,Travel,,Again?", ",Bus,Car,Response", *rows])
    assert list(table.columns) == ["Respondent ID", "Travel Bus", "Travel Car", "Again?"]


def test_numbered_names_stand_above_their_questions():
    table = read(["V1,V2,Q1,Q2,Q3,Q4", "ResponseID,Score,Age,Days,Pets,Agree?", *BODY])
    assert (table.columns["Q4"].description, table.rows) == ("Agree?", 20)


def test_blanks_that_happen_to_interlock_are_data():
    rows = [f"{i % 5},{i % 3},{'pq'[i % 2]},{'ab'[i % 2]}" for i in range(20)]
    assert read(["a,b,,y", ",3,p,", *rows]).rows == 21


def test_the_header_can_be_held_to_one_row():
    assert read(["id,a,b,c,d,y", "none,lost,lost,lost,lost,", *BODY], header_rows=1).rows == 21


@pytest.mark.parametrize("above", [",X1,X2,X3,X4,Y", ",Body,,Blood,,", "Printed,2024-03-01,,,,"])
def test_names_that_are_complete_need_no_row_above(above):
    table = read([above, "id,mass,age,iron,salt,ill", *BODY])
    assert list(table.columns) == ["id", "mass", "age", "iron", "salt", "ill"]


@pytest.mark.parametrize("first", [["Z,big", ",7"], ["A,7", "Z,big"]])
def test_rare_words_in_an_early_row_do_not_make_it_the_header(first):
    table = read(["grade,size", *first, *(f"{'AB'[i % 2]},{i}" for i in range(20))])
    assert (list(table.columns), table.rows) == (["grade", "size"], 22)


@pytest.mark.parametrize("title", [["Sign-ups, spring"], ["Site,Oslo", "Clerk,Ann"], ["By:,Ann"]])
def test_a_title_can_be_as_wide_as_two_columns(title):
    table = read([*title, "grade,size", *(f"{'AB'[i % 2]},{i}" for i in range(20))])
    assert (list(table.columns), table.rows) == (["grade", "size"], 20)


@pytest.mark.parametrize("prefix", ["", "S"])
def test_r_gives_its_row_names_no_heading(prefix):
    rows = [f'"{prefix}{i * 37 % 101}"\t{i % 7}.5\t"{"ab"[i % 2]}"' for i in range(20)]
    table = read(['"x"\t"y"', *rows])
    assert list(table.columns) == ["row id", "x", "y"]
    assert table.columns["row id"].left_out in (LeftOut.IDENTIFIER_NAME, LeftOut.ALL_DIFFERENT)
    assert table.columns["x"].numbers.values[:2].tolist() == [0.5, 1.5]


def test_merged_cells_say_how_far_a_name_or_a_value_reaches():
    book = openpyxl.Workbook()
    for row in [["plot", "Size", None, None], [None, "mass", "height", "y"]]:
        book.active.append(row)
    for i, plot in enumerate(["east", None, None, None, "west", None]):
        book.active.append([plot, i + 0.5, 7 - i, "ab"[i % 2]])
    for cells in ("A1:A2", "B1:C1", "A3:A5", "A7:A8"):
        book.active.merge_cells(cells)
    book.save(content := io.BytesIO())
    table = read_table(content.getvalue())
    assert list(table.columns) == ["plot", "Size mass", "Size height", "y"]
    assert table.columns["plot"].text.to_pylist() == ["east", "east", "east", "", "west", "west"]
    assert "Merged cells in “plot”" in str(table.notes[-1])
