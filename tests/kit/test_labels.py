import pytest

from logitlab.features.one_row.row_view import waterfall_figure
from logitlab.features.one_row.waterfall import Waterfall
from logitlab.kit.charts.bars import bar_figure
from logitlab.kit.charts.labels import in_two_lines
from logitlab.kit.charts.theme import figure
from tests.helpers import study

LONG = "PaymentMethod=Credit card (automatic)"


@pytest.mark.parametrize(
    ("text", "pixels", "shown"),
    [
        ("Month-to-month", 110, "Month-to-month"),
        ("Month-to-month", 70, "Month-<br>to-month"),
        (LONG, 190, "PaymentMethod=<br>Credit card (automatic)"),
        ("StreamingMovies", 70, "Streaming<br>Movies"),
        ("<b>50%</b> of it", 100, "&lt;b&gt;50&#37;&lt;/b&gt;<br>of it"),
    ],
)
def test_a_label_takes_a_second_line_before_it_is_cut(text, pixels, shown):
    assert in_two_lines(text, pixels) == shown


def test_a_label_that_two_lines_cannot_hold_keeps_both_ends():
    shown = in_two_lines(f"first {'x' * 500} last", 100)
    assert shown.startswith("first")
    assert shown.endswith("last")
    assert len(shown) < 40


def test_many_rows_keep_their_labels_whole_on_one_line():
    assert (
        bar_figure([LONG] * 25, [1.0] * 25, "x", "y").to_plotly().layout.yaxis.ticktext[0] == LONG
    )


def test_a_long_title_gets_room_for_its_second_line():
    short, long = (
        figure([], "x", "y", title).to_plotly().layout
        for title in ("a", f"{LONG} against the rest")
    )
    assert long.title.text.replace("<br>", " ").replace("= ", "=") == f"{LONG} against the rest"
    assert long.margin.t > short.margin.t


@pytest.mark.parametrize("sign", [1, -1])
def test_a_waterfall_that_runs_one_way_gives_its_labels_the_room(sign):
    waterfall = Waterfall("Start", sign * 1.0, [("a", sign * 1.5), ("b", sign * 0.5)])
    low, high = (
        waterfall_figure(study("logistic").data, 1, waterfall, "").to_plotly().layout.xaxis.range
    )
    assert low < 0 < high
    assert (max(sign * low, sign * high) - 3) / (high - low) > 0.3
