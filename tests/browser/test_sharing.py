import re
from urllib.parse import urlsplit

from tests.browser.driving import app_server
from tests.helpers import passengers


def path_of(url):
    return url.removeprefix(f"http://{urlsplit(url).netloc}/")


def test_a_link_draws_the_same_charts_on_a_fresh_server(visitor, visit, saved):
    visitor.open("boosting").upload(saved(passengers(150))).nudge("gamma", 3).tab(
        "The trees"
    ).nudge("round", 2)
    visitor.choose("node", re.compile("^1: "))
    private = visitor.page.url
    assert "&rows=" not in private
    visitor.press("Share").press("Include the data")
    link = visitor.page.locator("[data-testid=stPopoverBody] code").first.inner_text()
    assert link == visitor.page.url
    assert len(link) <= 8000
    with app_server() as (other, _):
        reader = visit(other).open(path_of(link))
        assert reader.charts == visitor.charts
        assert "Node 1:" in reader.text
        assert path_of(reader.page.url) == path_of(link)

        reader.open(path_of(private))
        assert "without its data" in reader.text
        assert not reader.charts
        assert reader.upload(saved(passengers(150))).charts == visitor.charts


def test_two_visitors_never_see_each_others_uploads(visitor, visit, address, saved):
    first, second = visitor, visit(address)
    first.open("dataset").upload(saved(passengers() | {"Secret": [1.5, 2.5, 4] * 100}))
    assert "Secret" in first.text
    second.open(first.page.url)
    assert "without its data" in second.text
    assert not second.charts
    second.open("dataset").upload(saved(passengers(200, "abc")))
    assert "Secret" not in second.page.inner_text("body")
    assert "(2 classes)" in first.tab("Preview").text
