import unicodedata

import pytest

from logitlab.text.escaping import named_after


@pytest.mark.parametrize(
    ("file", "stem"),
    [
        ("Telco churn (2).csv.gz", "Telco_churn_2-"),
        (unicodedata.normalize("NFD", "고객 명단.xlsx"), "고객_명단-"),
        ('../a\\b:"c"\r\n\N{RIGHT-TO-LEFT OVERRIDE}.csv', "a_b_c-"),
        ("v1.2.csv", "v1_2-"),
        ("x" * 300, "x" * 40 + "-"),
        ("???.csv", ""),
    ],
)
def test_a_download_is_named_after_its_file_with_nothing_unsafe(file, stem):
    assert named_after(file, "logistic", "", "report.html") == f"{stem}logistic-report.html"
