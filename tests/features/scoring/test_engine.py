import csv
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit
from sklearn import metrics

from logitlab.errors import DataError
from logitlab.export.predictions import scored_csv, scored_frame, scoring_notes
from logitlab.export.spreadsheet import arrow_csv
from logitlab.features.scoring.new_file import table_to_score
from logitlab.kit.files import File, table_of
from logitlab.kit.setting_types import Settings
from logitlab.text.escaping import spreadsheet_safe
from tests.helpers import csv_of, models, passengers, study, workbook
from tests.treeshap import tree_shap

COLUMNS = passengers(120)
TRAINING = csv_of(COLUMNS)


def without(columns, *names):
    return {name: cells for name, cells in columns.items() if name not in names}


def scored(shown, content, **options):
    table = table_to_score(shown, File("new.csv", content))
    return scored_frame(shown, models(shown)[0], table, **options)


def chances(shown, content):
    return scored(shown, content).iloc[:, -len(shown.data.classes) :].to_numpy()


def notes(shown, content):
    table = table_to_score(shown, File("new.csv", content))
    return "\n".join(map(str, scoring_notes(shown, models(shown)[0], table)))


def own(shown):
    return models(shown)[0].probabilities(shown.data.values)


@pytest.mark.parametrize("page", ["logistic", "multiclass", "regularization", "boosting"])
def test_another_way_of_writing_the_same_rows_gives_the_same_numbers(page):
    shown = study(page, TRAINING)
    other = {
        name.upper(): [str(cell).replace(".", ",").swapcase() for cell in cells]
        for name, cells in reversed(without(COLUMNS, "Survived").items())
    }
    table = table_of(File("new", csv_of(other, "utf-16", delimiter=";")), Settings({}))
    frame = scored_frame(shown, models(shown)[0], table)
    assert list(frame) == [*other, "predicted", "P(No)", "P(Yes)"]
    assert frame[list(other)].to_dict("list") == other
    np.testing.assert_allclose(frame[["P(No)", "P(Yes)"]], own(shown), rtol=1e-12)


ODD = {
    "코드": ["01", "02", "10", "07"] * 10,
    "지역": ["서울", "부산", "광주", "-", "서울"] * 8,
    "grade": ["1", "-", "2", "B", "2", "1", "2", "-"] * 5,
    "income": [f"{1000 + 37 * i * i:,}" for i in range(40)],
    "age": ["" if i % 9 == 0 else str(20 + i * 7 % 31) for i in range(40)],
    "y": ["a" if i * i % 7 < 2 else "b" for i in range(40)],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "saving"),
    [
        (list(ODD)[:-1], {"encoding": "cp949"}),
        (["지역", "grade"], {"encoding": "cp949", "delimiter": "\t"}),
        (["income"], {}),
        (["지역"], {}),
    ],
)
def test_a_row_or_three_score_as_they_do_among_the_others(names, saving):
    shown = study("logistic", csv_of(ODD, **saving), target="y", features=tuple(names), lam=0.1)
    for rows in [[0], [1], [2], [3], [9], [0, 1, 2], [3, 4]]:
        few = csv_of({name: [ODD[name][row] for row in rows] for name in names}, **saving)
        np.testing.assert_allclose(chances(shown, few), own(shown)[rows], rtol=1e-12)


def test_an_ambiguous_number_means_what_it_meant_in_the_first_file():
    rows = "".join(f"{1 + i // 9}.{i * 37 % 900 + 100};{i},5;{i * i % 3 % 2}\n" for i in range(30))
    shown = study("logistic", f"pay;rate;y\n{rows}".encode())
    assert shown.data.values[0, 0] == 1100
    assert chances(shown, b"pay;rate\n1.234;3\n") == pytest.approx(
        chances(shown, b"pay,rate\n1234,3\n")
    )
    assert chances(shown, b"pay;rate\n1.234;3.5\n") == pytest.approx(
        chances(shown, b"pay,rate\n1.234,3.5\n")
    )


def test_codes_still_match_after_excel_has_dropped_their_zeros():
    shown = study("logistic", csv_of(ODD), target="y", features=("코드", "age"), lam=0.1)
    book = workbook(cover=[["a", "b"]] + [[1, 2]] * 40, new=[["코드", "age"], [2, 27], [10, 34]])
    np.testing.assert_allclose(chances(shown, book), own(shown)[1:3])


def test_without_headers_the_columns_go_by_their_order():
    lines = [
        f"{i * i % 3 % 2},{i * 7 % 11}.5,{('red', 'blue', 'green')[i % 4 % 3]}" for i in range(40)
    ]
    shown = study("logistic", "\n".join(lines).encode(), target="column1")
    for new in (lines[1], lines[1][2:], lines[1][1:]):
        np.testing.assert_allclose(chances(shown, new.encode()), own(shown)[1:2])
    with pytest.raises(DataError, match="needs the same 3 columns"):
        chances(shown, b"1,2,3,red\n")


def test_the_choices_carry_over():
    coded = COLUMNS | {"Age": [age or "999" for age in COLUMNS["Age"]]}
    chosen = {"rename": ("Age=Years",), "missing": ("Years=999",), "positive": "No"}
    shown = study("logistic", csv_of(coded), threshold=0.3, **chosen)
    for new in (coded, without(coded, "Age") | {"Years": coded["Age"]}):
        frame = scored(shown, csv_of(new))
        np.testing.assert_allclose(frame["P(No)"], own(shown)[:, 1])
        assert ((frame["predicted"] == "No") == (frame["P(No)"] >= 0.3)).all()


def test_added_terms_hold_for_new_rows_and_a_log_has_a_floor():
    added = {"logs": ("Fare",), "splines": ("Age",), "interactions": ("Sex*Fare",)}
    shown = study("logistic", TRAINING, **added)
    np.testing.assert_allclose(chances(shown, TRAINING), own(shown), rtol=1e-12)
    floor, rows = min(COLUMNS["Fare"]) / 1000, "Sex,Age,Fare,Port\nmale,9,{},C\nmale,9,{},C"
    new = rows.format(0, -5000).encode()
    np.testing.assert_allclose(
        chances(shown, new), chances(shown, rows.format(floor, floor).encode())
    )
    assert "no logarithm, so 2 values under" in notes(shown, new)
    assert "used as it is" not in notes(shown, new)


def test_a_value_that_overflows_is_refused_by_its_row():
    tiny = COLUMNS | {"Fare": COLUMNS["Fare"] * 1e-19, "Age": COLUMNS["Fare"][::-1] * 1e-19}
    shown = study("logistic", csv_of(tiny), features=("Age", "Fare"), degree=6, lam=0.1)
    with pytest.raises(DataError, match="Row 2 has a value that is too large"):
        scored(shown, b"Age,Fare\n0,0\n3e38,3e38\n")


def test_a_misspelt_column_is_pointed_out_among_many():
    spare = {f"note {place}": COLUMNS["Port"] for place in range(12)}
    new = without(COLUMNS, "Fare") | spare | {"Fares": COLUMNS["Fare"]}
    with pytest.raises(DataError, match="The nearest name that it has is “Fares”"):
        scored(study("boosting", TRAINING), csv_of(new))


def test_every_missing_column_is_named():
    with pytest.raises(DataError, match="lacks the columns “Age” and “Port”"):
        scored(study("boosting", TRAINING), csv_of(without(COLUMNS, "Age", "Port")))


def test_the_notes_say_what_was_done_and_it_is_true():
    new = b"Sex,Age,Fare,Port\nother,30,9000,C\nmale,old,20,Z\nmale,,20,Z\n"
    shown = study("logistic", TRAINING, noise_columns=1)
    said = notes(shown, new)
    assert "“Port”: 2 rows have a category that the model never saw: “Z” (2 rows)" in said
    assert "“Age”: 1 cell (“old”) could not be read as a number" in said
    assert "“Age” is missing in 2 rows; it was imputed from the other predictors" in said
    assert "“Fare”: 1 value (9,000) lies far outside" in said
    assert "noise columns" in said
    for each in (shown, study("boosting", TRAINING)):
        level = notes(each, new).split("is scored as “")[1].split("”")[0]
        same = new.replace(b"other", level.encode())
        assert chances(each, new).tolist() == chances(each, same).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize("page", ["multiclass", "regularization", "boosting"])
def test_contributions_add_up(page, classes):
    content = csv_of(passengers(120, classes))
    shown = study(page, content, degree=2 if page == "multiclass" else 1, n_estimators=5)
    table = table_to_score(shown, File("new", content))
    for model in models(shown):
        frame = scored_frame(shown, model, table, contributions=True)
        shap, p = frame.filter(like="shap("), frame.filter(like="P(").to_numpy()
        assert list(shap) == [f"shap({n})" for n in ("Sex", "Age", "Fare", "Port", "base")]
        X, best = model.schema.transform(shown.data.values), p.argmax(axis=1)
        if page == "boosting":
            logits = model.ensemble.log_odds(X)
            base, by_term = tree_shap(model.ensemble, X[0], model.output_of(best[0]))
            exact = [*np.bincount(model.schema.sources, by_term), base]
            np.testing.assert_allclose(shap.iloc[0], exact, atol=1e-6)
        else:
            logits = model.logits(shown.data.values)
        wanted = logit(p[:, 1]) if classes == "ab" else logits[best, np.arange(120)]
        np.testing.assert_allclose(shap.sum(axis=1), wanted, atol=1e-5)
        if classes == "ab" and page != "boosting":
            np.testing.assert_allclose(shap.iloc[shown.data.train, :-1].mean(), 0, atol=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chosen", "is_positive"),
    [
        ({"positive": "a"}, lambda new: new["Survived"] == "a"),
        ({"together": ("a", "c")}, lambda new: new["Survived"] != "b"),
        ({"target": "Fare", "cut": 20.0}, lambda new: new["Fare"] >= 20),
        ({"count": "n"}, lambda new: new["Survived"] == "c"),
    ],
)
def test_the_evaluation_agrees_with_scikit_learn(chosen, is_positive):
    old, new = (passengers(90, "abc", seed) | {"n": np.arange(90) % 4} for seed in (0, 1))
    shown = study("logistic", csv_of(old), features=("Sex", "Age"), **chosen)
    p, y = chances(shown, csv_of(new))[:, 1], is_positive(new)
    weights = new["n"] if "count" in chosen else None
    said = notes(shown, csv_of(new))
    assert f"log loss {metrics.log_loss(y, p, sample_weight=weights):.3f}" in said
    assert f"AUC is {metrics.roc_auc_score(y, p, sample_weight=weights):.3f}" in said


def test_rows_without_a_known_class_are_left_out_of_the_evaluation():
    new = b"Sex,Age,Fare,Port,Survived\n" + b"".join(
        b"male,30,9,C,%s\n" % each for each in (b"yes", b"", b"maybe", b"NO")
    )
    said = notes(study("logistic", TRAINING), new)
    assert "gives “Survived” for 2 rows. The model is right on 50%" in said
    assert "“Survived” is missing in 1 row" in said
    assert "“maybe” (1 row)" in said


def test_the_csv_keeps_a_column_that_has_an_added_name():
    shown, new = study("logistic", TRAINING), COLUMNS | {"predicted": ["=1+1"] * 120}
    table = table_to_score(shown, File("new", csv_of(new)))
    frame = pd.read_csv(io.BytesIO(scored_csv(shown, models(shown)[0], table)))
    assert set(frame["predicted"]) == {"'=1+1"}
    assert set(frame["predicted (2)"]) == {"No", "Yes"}
    np.testing.assert_allclose(frame["P(Yes)"], own(shown)[:, 1], rtol=1e-12)


@given(st.lists(st.text("=+-@＝'\"\t\r\n\u3000 ,.1a٣", max_size=4), min_size=1, max_size=6))
def test_arrows_csv_is_guarded_as_the_others_are(cells):
    text = arrow_csv(pa.table({"=a": cells, "b": cells})).decode("utf-8-sig")
    wanted = [["'=a", "b"], *([spreadsheet_safe(cell)] * 2 for cell in cells)]
    assert list(csv.reader(io.StringIO(text, newline=""))) == wanted
