import io

import pandas as pd

from tests.features.scoring.test_engine import without
from tests.helpers import passengers


def test_from_next_months_file_to_a_ranked_list_and_one_explained_row(visitor, saved):
    new = passengers(50, seed=1) | {"PassengerId": [f"{i:04}" for i in range(50)]}
    visitor.open("logistic").upload(saved())
    before = visitor.page.url
    assert visitor.upload(saved(without(new, "Survived"), "next.csv")).page.url == before
    assert "of the 50 rows of “next.csv”" in visitor.press("Score it with the model").text
    ranked = pd.read_csv(io.BytesIO(visitor.download("Download the list")), dtype=str)
    assert ranked["P(Yes)"].astype(float).is_monotonic_decreasing
    for label, name in (
        ("With SHAP values", "next-logistic-predictions-reasons.csv"),
        ("Save as SVG", "people-logistic-predictions.svg"),
    ):
        with visitor.page.expect_download() as started:
            visitor.page.get_by_role("button", name=label).first.dispatch_event("click")
        assert started.value.suggested_filename == name
    visitor.page.locator("button.pick").first.click()
    assert f"Row {int(ranked['PassengerId'][0]) + 1} of the new file" in visitor.settle().text
    visitor.tab("Predictions").upload(saved(new, "known.csv"), uploader=1)
    assert "gives “Survived” for 50 rows" in visitor.text
    assert "Data: people.csv" in visitor.text
