from tests.browser.test_sliding import wait_for_frames


def test_a_pinned_boundary_stays_under_the_drag_and_can_be_swapped_back(visitor):
    before = visitor.open("logistic?data=moons").charts[0]["data"][1]
    visitor.press("Pin this model")
    (chart,), texts = wait_for_frames(visitor.drag("degree", 0.4))
    ghost = chart["data"][-1]
    assert (ghost["name"], ghost["x"], ghost["y"]) == ("pinned", before["x"], before["y"])
    assert "Polynomial degree 1 → 3. On the test rows: accuracy" in texts[0]
    visitor.page.mouse.up()
    visitor.settle().press("Swap")
    assert (visitor.link["degree"], visitor.link["pin"]) == ("1", "degree=3")
    assert "Pinned" not in visitor.press("Unpin").text
    assert not visitor.errors
