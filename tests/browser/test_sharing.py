import re
import subprocess
import sys
from urllib.parse import urlsplit

import s3fs

from tests.browser.driving import app_server, free_port, listening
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


def test_two_servers_share_one_s3_store(browser, visit, saved):
    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"
    host = {
        "LOGITLAB_STORE": "s3://shared/logitlab",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    moto = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with app_server(**host) as (one, _), app_server(**host) as (two, _):
        with listening(moto, port, stderr=subprocess.DEVNULL):
            bucket = s3fs.S3FileSystem(
                key="dummy",
                secret="dummy",
                endpoint_url=endpoint,
                client_kwargs={"region_name": "us-east-1"},
            )
            bucket.call_s3("create_bucket", Bucket="shared")
            sharer = visit(one).open("logistic").upload(saved(passengers(4000)))
            link = path_of(sharer.press("Share").press("Include the data").page.url)
            assert "store=" in link
            reader = visit(two).open(link)
            assert reader.charts == sharer.charts
            assert "store=" not in sharer.press("Delete it now").page.url
            assert "no longer in the store" in reader.open(link).text

        assert "cannot be reached" in reader.open(link).text
        assert "store=" in reader.page.url
        sharer.press("Include the data")
        assert "cannot be reached" in sharer.page.get_by_test_id("stPopoverBody").inner_text()
        assert sharer.charts
