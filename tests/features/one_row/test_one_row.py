import re

import pytest

from logitlab.catalog import MODEL_PAGES, PAGES
from logitlab.errors import DataError
from logitlab.kit.blocks import charts_in
from logitlab.kit.controls import NumberBox
from tests.helpers import csv_of, passengers, study, view, words


@pytest.mark.parametrize("page", MODEL_PAGES)
def test_a_row_past_the_end_is_refused_and_stays_in_its_box(page):
    content = csv_of(passengers(60))
    assert "Row 60," in words(view(study(page, content, row=60), "row"))
    shown = study(page, content, row=61)
    with pytest.raises(DataError, match="There is no row 61; choose a row up to 60"):
        view(shown, "row")
    controls = PAGES[page].tabs["row"].controls(shown)
    (box,) = (each for each in controls if isinstance(each, NumberBox))
    assert box.bound.value == 61 < box.high


def totals(blocks):
    """Where each waterfall ends."""
    bars = [charts.figures[0].data[0] for charts in charts_in(blocks)[:2]]
    return [float(each["text"][-1].replace("−", "-")) for each in bars]


@pytest.mark.parametrize("page", ["boosting", "multiclass"])
@pytest.mark.parametrize("label", "ac")
def test_with_many_classes_the_logit_is_led_to_the_log_odds(page, label):
    blocks = view(study(page, csv_of(passengers(classes="abc")), shown_class=label), "row")
    worked = re.search(r"their logits: (\S+) − \(?(\S+?)\)? = (\S+)\.", words(blocks))
    own, other, total = (float(each.replace("−", "-")) for each in worked.groups())
    assert own - other == pytest.approx(total, abs=2e-3)
    assert totals(blocks) == ([total, own] if page == "boosting" else [total])
