from urllib.parse import parse_qs, urlsplit

import numpy as np

from tests.helpers import passengers


def test_quick_edits_of_the_columns_survive_a_slow_connection(visitor, saved):
    rng = np.random.default_rng(0)
    more = {f"x{k}": rng.normal(size=300).round(2) for k in range(8)}
    page = visitor.open("dataset").upload(saved(more | passengers())).slow_down().page

    def box(name):
        return page.get_by_label(f"Predictor: {name}", exact=True)

    page.get_by_role("button", name="None", exact=True).click()
    box("x1").click()
    box("x4").click(modifiers=["Shift"])
    box("x4").press("ArrowUp")
    page.keyboard.press("Space")
    page.get_by_label("Role: Fare").select_option("weight")
    page.get_by_placeholder("Find a column").fill("AGE")
    page.get_by_role("button", name="All", exact=True).click()
    page.get_by_placeholder("Find a column").fill("")
    page.get_by_label("Role: Port").select_option("time")
    text = visitor.settle().text

    link = parse_qs(urlsplit(page.url).query)
    assert (link["features"], link["weights"]) == (["x1", "x2", "x4", "Age"], ["Fare"])
    assert "4 ticked" in text
    assert page.get_by_label("Role: Port").input_value() == "left out"
    assert "A time must be a date or a number" in text
    assert "weighted by “Fare”" in visitor.tab("Table 1").text


def test_the_link_to_the_notes_opens_the_columns_whichever_tab_was_left(visitor, saved):
    visitor.open("dataset").upload(saved()).tab("Table 1").go("Logistic")
    visitor.page.get_by_role("link", name="the data →").click()
    visitor.page.wait_for_url("**/dataset?*")
    assert visitor.settle().link["tab"] == "columns"
