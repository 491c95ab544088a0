from urllib.parse import parse_qs, urlsplit

import pytest


def edits(visitor):
    texts = parse_qs(urlsplit(visitor.page.url).query).get("edits", [])
    return [text.split(",") for text in texts]


def test_a_point_is_added_dragged_and_removed(visitor):
    page = visitor.open("logistic?size=40").unfold("Edit the points").choose("pen", "B").page
    untouched = visitor.text
    ((row, label, *place),) = edits(visitor.click_chart(0.1, 0.2))
    assert (row, label) == ("41", "B")
    assert list(map(float, place)) == pytest.approx([0.1, 0.2], abs=0.03)

    added = visitor.charts
    page.mouse.down()
    page.mouse.move(*visitor.place_on_chart(1.2, 0.3), steps=3)
    page.wait_for_function("() => labLive.moving && !labLive.asking")
    dragged = visitor.charts
    assert dragged != added
    page.mouse.up()
    ((_, _, *place),) = edits(visitor.settle())
    assert list(map(float, place)) == pytest.approx([1.2, 0.3], abs=0.03)
    assert visitor.charts == dragged

    assert edits(visitor.click_chart(*map(float, place))) == []
    assert visitor.text == untouched


def test_the_dosage_rows_are_retyped_and_a_bad_table_is_refused(visitor):
    box = (
        visitor.open("boosting?data=dosage&tab=tree")
        .unfold("Edit the rows")
        .page.locator("textarea")
    )
    for text, said in (("2,0\n8,1\n12,1\n20,0", "dosage < 16"), ("2,0\n3,0", "no training row")):
        box.fill(text)
        box.press("Control+Enter")
        assert said in visitor.settle().text
    assert box.input_value() == "2,0\n3,0"
    assert "was not applied" in visitor.text
    assert "dosage < 16" in visitor.text
    assert "dosage < 15" in visitor.press("1 edited row").text
    assert "was not applied" not in visitor.text
