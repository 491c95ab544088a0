import re

from tests.helpers import passengers


def test_another_visitor_sees_an_upload_only_once_its_link_includes_it(visitor, visit, saved):
    own = saved(passengers(150) | {"Secret": [1.5, 2.5, 4] * 50}, "own.csv")
    visitor.open("boosting?data=file&tab=tree").upload(own).nudge("gamma", 3).nudge("round", 2)
    private = visitor.choose("node", re.compile("^1: ")).page.url
    assert "&rows=" not in private

    reader = visit(visitor.address).open(private)
    assert "links leave out the data" in reader.text
    assert not reader.charts
    assert reader.upload(own).charts == visitor.charts
    reader.upload(saved(passengers(200, "abc")))
    assert "Secret" not in reader.page.inner_text("body")

    visitor.press("Share").slow_down(600).page.get_by_text("Include the data", exact=True).click()
    assert "(2 classes)" in visitor.press("Copy link").text  # before the new link has arrived
    link = visitor.page.locator(".st-key-address code").inner_text()
    assert visitor.pasted() == link == visitor.page.url
    assert len(link) <= 8000
    assert reader.open(link).charts == visitor.charts
    assert "Node 1:" in reader.text
    assert reader.page.url == link
