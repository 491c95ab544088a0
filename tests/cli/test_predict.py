import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import logit

from logitlab.cli.commands import predict
from tests.helpers import csv_of, passengers

NEW = "Fare;고객;Sex\n7,50;007;MALE\n120,25;008;female\n"
FIT = "--target Survived --features Sex Fare --test-fraction 0"


@pytest.fixture
def run(tmp_path, capsys):
    def run(new, arguments=FIT, train=None):
        (tmp_path / "new.csv").write_bytes(new)
        (tmp_path / "train.csv").write_bytes(csv_of(train or passengers()))
        files = [str(tmp_path / "new.csv"), "--train", str(tmp_path / "train.csv")]
        return predict([*files, *arguments.split()]), *capsys.readouterr()

    return run


def table(text):
    return pd.read_csv(io.StringIO(text.lstrip("\ufeff")), dtype={"고객": str, "Fare": str})


def test_a_file_written_another_way_gets_the_numbers_of_statsmodels(run):
    code, out, _ = run(NEW.encode("cp949"))
    train = pd.DataFrame(passengers()).assign(y=lambda rows: (rows.Survived == "Yes") * 1)
    fit = smf.logit("y ~ Sex + Fare", train).fit(disp=False)
    expected = fit.predict(pd.DataFrame({"Sex": ["male", "female"], "Fare": [7.5, 120.25]}))
    found = table(out)
    assert code == 0
    assert list(found) == ["Fare", "고객", "Sex", "predicted", "P(No)", "P(Yes)"]
    assert found.iloc[0, :4].tolist() == ["7,50", "007", "MALE", "No"]
    np.testing.assert_allclose(found["P(Yes)"], expected, atol=1e-8)


@pytest.mark.parametrize("model", ["logistic", "regularization", "boosting"])
def test_contributions_sum_to_the_log_odds(run, model):
    found = table(run(NEW.encode(), f"{FIT} --model {model} --contributions")[1])
    shares = found[["shap(Sex)", "shap(Fare)", "shap(base)"]]
    np.testing.assert_allclose(shares.sum(axis=1), logit(found["P(Yes)"]), atol=1e-5)


def test_notes_stay_out_of_the_table(run):
    _, out, said = run(b"Sex,Fare\nother,3\nmale,4\n")
    assert len(table(out)) == 2
    assert "“other” (1 row)" in said


def test_the_new_file_has_reading_flags_of_its_own(run):
    new = b"Sex,Fare\nmale,1.250\nmale,2.500\n"
    small, large = (
        table(run(new, f"{FIT} --new-decimal {mark}")[1]) for mark in ("point", "comma")
    )
    assert small["P(Yes)"].max() < 0.5 < large["P(Yes)"].min()


@pytest.mark.parametrize(
    ("new", "arguments", "cause"),
    [
        ("Sex,Age\nmale,3\n", FIT, "no column “Fare”"),
        (NEW, f"{FIT} --model compare", "such as --model boosting"),
        (NEW, f"{FIT} --squares Far", "did you mean “Fare”"),
        (NEW, f"{FIT} --units Far=10", "did you mean “Fare”"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, new, arguments, cause):
    code, out, said = run(new.encode(), arguments)
    assert (code, out, said.count("\n")) == (2, "", 1)
    assert cause in said
