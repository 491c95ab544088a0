import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from logitlab.catalog import MODEL_PAGES, PAGES
from logitlab.errors import DataError
from logitlab.export.downloads import model_downloads
from logitlab.export.predictions import listing_downloads, predictions_csv
from logitlab.features.scoring.settings import LISTED
from logitlab.kit.blocks import Click, PickTable
from logitlab.kit.files import File, NewFile
from logitlab.kit.html.markup import html_of
from logitlab.kit.page import models_of
from logitlab.text.numbers import percent
from tests.features.scoring.test_engine import COLUMNS, TRAINING, chances, without
from tests.helpers import awkward_names, csv_of, models, passengers, study, view, words, workbook

IDS = [f"{i:04}" for i in range(40)]
NEW = passengers(40, seed=3) | {"PassengerId": IDS, "Port": ["Z", "C"] * 20}
NEXT = csv_of(without(NEW, "Survived"))
GAPS = csv_of(COLUMNS | {"Survived": ["", "?", *COLUMNS["Survived"][2:]]})


def scoring(page, new=NEXT, content=TRAINING, **chosen):
    shown = study(page, content, n_estimators=5, **chosen)
    return replace(shown, new_file=NewFile(File("next.csv", new)))


def table_of(shown):
    return next(block for block in view(shown, "predictions") if isinstance(block, PickTable))


def changed(shown, changes):
    return replace(shown, settings=shown.settings.changed(changes))


def read(content):
    return pd.read_csv(io.BytesIO(content), dtype={"PassengerId": str})


@pytest.mark.slow
@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize("page", MODEL_PAGES)
def test_the_likeliest_new_row_heads_the_list_and_is_explained(page, classes):
    shown = scoring(page, content=csv_of(passengers(120, classes)))
    p = chances(shown, NEXT)[:, shown.shown_class]
    best, table = int(p.argmax()), table_of(shown)
    assert table.rows[0][:3] == (best + 1, IDS[best], percent(p[best]))
    changes = table.on_pick(best + 1)
    assert view(shown, "predictions")[1].on_click(Click(0, 0, best + 1)) == changes
    blocks = view(changed(shown, changes))
    assert f"Row {best + 1} of the new file." in words(blocks)
    assert f"\n{IDS[best]} | " in words(blocks)
    drawn = html_of(blocks).replace("&amp;#37;", "%")
    assert any(percent(p[best], digits) in drawn for digits in (1, 2))


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
def test_a_row_with_an_unseen_level_can_be_changed(page):
    shown = scoring(page, new_row=1, typed=("Age=5",), x="Port")
    assert "Row 1 of the new file, changed to Age = 5." in words(view(shown, "row"))
    assert "Port = an unseen category" in html_of(view(shown, "row"))
    *_, typing = (c for c in PAGES[page].tabs["row"].controls(shown) if hasattr(c, "content"))
    assert list(typing.content())[-1].bound.value is None


@pytest.mark.parametrize(
    ("page", "scorer"), [("multiclass", "One-vs-rest"), ("compare", "Boosted trees")]
)
def test_the_second_model_can_predict(page, scorer):
    shown = scoring(page, csv_of(COLUMNS), scorer=scorer, ranking="file", lam=0.1)
    wanted = models(shown)[1].probabilities(shown.data.values)[:100, 1]
    assert [row[2] for row in table_of(shown).rows] == list(map(percent, wanted))


def test_the_lead_counts_the_rows_at_the_threshold():
    shown = scoring("logistic", threshold=0.3)
    count = (chances(shown, NEXT)[:, 1] >= 0.3).sum()
    lead, charts, *_ = view(shown, "predictions")
    assert f"“Survived = Yes” for {count} of the 40 rows of “next.csv”" in str(lead.text)
    assert [sum(bars["y"]) for bars in charts.figures[1].data] == [40 - count, count]


@pytest.mark.parametrize("ranking", ["highest", "lowest", "file"])
def test_the_download_is_in_the_lists_order(ranking):
    shown = scoring("logistic", ranking=ranking)
    plain, reasons = (read(each.build()) for each in listing_downloads(shown, models(shown)[0]))
    p = chances(shown, NEXT)[:, 1]
    wanted = {"highest": np.sort(p)[::-1], "lowest": np.sort(p), "file": p}[ranking]
    np.testing.assert_allclose(plain["P(Yes)"], wanted)
    exports = {each.file_name: each for each in model_downloads(shown, models_of(shown)[0])}
    np.testing.assert_allclose(read(exports["scored.csv"].build())["P(Yes)"], p)
    assert list(plain["PassengerId"]) == [row[1] for row in table_of(shown).rows]
    np.testing.assert_allclose(
        reasons.filter(like="shap").sum(axis=1), np.log(wanted / (1 - wanted))
    )


def test_rows_without_a_target_are_listed_explained_and_exported():
    shown = study("logistic", GAPS, ranking="file", row=2)
    p = chances(shown, GAPS)[:, 1]
    assert [row[:3] for row in table_of(shown).rows] == [
        (n, str(n), percent(p[n - 1])) for n in (1, 2)
    ]
    assert percent(p[1], 2) in words(view(shown, "row"))
    sheet = read(predictions_csv(shown, models(shown)[0]))
    released = ["row", "part", "actual", "predicted", "P(No)", "P(Yes)"]
    held_out = ["fold", "held-out P(No)", "held-out P(Yes)"]
    assert list(sheet) == [*released, "PassengerId", "Name", *held_out]
    assert list(sheet["part"][:2]) == ["unlabelled"] * 2
    assert (
        list(sheet["PassengerId"]) == list(map(str, sheet["row"])) == list(map(str, range(1, 121)))
    )
    np.testing.assert_allclose(sheet["P(Yes)"], p)


def test_a_row_without_a_target_gets_its_notes():
    content = TRAINING + b"121,x,male,,-4,C,\r\n122,y,male,900,5,C,\r\n"
    said = words(view(study("logistic", content, logs=("Fare",)), "predictions"))
    for claim in ("“Age” is missing in 1 row", "no logarithm, so 1 value", "1 value (900) lies"):
        assert claim in said


def test_counted_and_edited_rows_are_exported_beside_those_without_a_target():
    content = b"row,x,y,n\n=1,1,a,2\nq,2,,5\nr,3,b,4\ns,4,a,1\nt,5,b,3\n"
    chosen = {"target": "y", "features": ("x",), "test_fraction": 0.0}
    counted = study("logistic", content, count="n", **chosen)
    edited = study("logistic", content, edits=("6,a,9",), edited=("x",), listed="used", **chosen)
    lines = [
        list(csv.reader(predictions_csv(each, models(each)[0]).decode("utf-8-sig").splitlines()))
        for each in (counted, edited)
    ]
    assert [line[-2:] for line in lines[0][:3]] == [["count", "row (2)"], ["2", "'=1"], ["", "q"]]
    assert (lines[1][-1][0], lines[1][-1][-1]) == ("6", "")
    assert next(row[-1] for row in table_of(edited).rows if row[0] == 6) == "9"


def test_a_new_file_with_the_target_is_evaluated():
    shown = scoring("boosting", csv_of(NEW))
    p, y = chances(shown, csv_of(NEW))[:, 1], NEW["Survived"] == "Yes"
    said = words(view(shown, "predictions"))
    assert f"{((p >= 0.5) == y).sum()} / 40 = " in said
    assert f"{metrics.log_loss(y, p):.4f}" in said
    assert "Here the test rows" not in words(view(scoring("boosting"), "predictions"))


def test_a_file_that_lacks_a_column_is_refused_and_leaves_the_other_tabs_alone():
    shown = scoring("logistic", csv_of(without(NEW, "Fare")), new_row=3, test_fraction=0.25)
    with pytest.raises(DataError, match="no column “Fare”"):
        view(shown, "predictions")
    assert list(PAGES["logistic"].tabs["predictions"].controls(shown))
    assert "No new file that this model can score is loaded" in words(view(shown, "row"))
    assert "test rows" in words(view(changed(shown, {LISTED: "test"}), "predictions"))


def test_another_sheet_can_be_scored():
    header = ["Sex", "Age", "Fare", "Port"]
    book = workbook(may=[header, ["male", 1, 2, "C"]], june=[header, *[["male", 3, 4, "C"]] * 2])
    for sheet, rows in (("may", 1), ("june", 2)):
        shown = replace(study("logistic", TRAINING), new_file=NewFile(File("a", book), sheet))
        assert len(table_of(shown).rows) == rows


def test_the_new_files_text_never_becomes_markup():
    columns = awkward_names()
    new = csv_of({"<u>id": [f"<b>x{i}" for i in range(120)]} | columns | {"www.a.b": ["<u>"] * 120})
    shown = scoring("logistic", new, csv_of(columns), target="**결과**")
    drawn = html_of(view(shown, "predictions")).replace("\\u003c", "<")
    assert "&lt;b&gt;x" in drawn
    assert "<b>x" not in drawn
    assert "<u>" not in drawn
