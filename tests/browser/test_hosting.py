"""The documented proxy, in front of two replicas that share a bucket."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
import s3fs

from tests.browser.driving import ROOT, app_server, free_port, listening
from tests.helpers import passengers

AROUND = """daemon off; master_process off; pid nginx.pid; error_log error.log info; events {}
http {
    access_log access.log;
    client_body_temp_path bodies; proxy_temp_path answers;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    include documented.conf;
}"""


@contextmanager
def documented_proxy(folder, replicas):
    if not (nginx := shutil.which("nginx")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No nginx on the path.")
    manual, port = (ROOT / "docs/hosting.md").read_text(encoding="utf-8"), free_port()
    text = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    for old, new in zip(("8501", "8502"), replicas, strict=True):
        text = text.replace(f"127.0.0.1:{old};", f"{new.removeprefix('http://')};")
    (folder / "documented.conf").write_text(text.replace("8080;", f"127.0.0.1:{port};"))
    (folder / "nginx.conf").write_text(AROUND)
    with listening([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"], port):
        # With nowhere to put them, nginx fails any request that it would write to disk.
        for name in ("bodies", "answers"):
            (folder / name).rmdir()
        yield f"http://127.0.0.1:{port}"


@contextmanager
def bucket_at(port):
    moto = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with listening(moto, port, stderr=subprocess.DEVNULL):
        s3fs.S3FileSystem(
            key="dummy",
            secret="dummy",
            endpoint_url=f"http://127.0.0.1:{port}",
            client_kwargs={"region_name": "us-east-1"},
        ).call_s3("create_bucket", Bucket="shared")
        yield


def cookie_of_the_idle_replica(proxy):
    for _ in range(40):
        with urlopen(f"{proxy}/_stcore/metrics?families=active_sessions") as answer:
            if "active_sessions 0" in answer.read().decode():
                return re.search(r"replica=(\w+)", str(answer.headers))[1]
    raise AssertionError("Forty newcomers from one address all reached the same replica.")


def test_two_replicas_behind_nginx_share_a_bucket_and_log_no_link(visit, saved, tmp_path):
    port = free_port()
    host = {
        "LOGITLAB_STORE": "s3://shared/logitlab",
        "STREAMLIT_SERVER_COOKIE_SECRET": "the same on both",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with ExitStack() as running:
        replicas = dict(running.enter_context(app_server(**host)) for _ in range(2))
        proxy = running.enter_context(documented_proxy(tmp_path, replicas))
        with bucket_at(port):
            sharer = visit(proxy).open("logistic").upload(saved(passengers(4000))).nudge("lam")
            link = sharer.press("Share").press("Include the data").page.url
            assert "store=" in link
            reader, other = visit(proxy), cookie_of_the_idle_replica(proxy)
            reader.context.add_cookies([{"name": "replica", "value": other, "url": proxy}])
            assert reader.open(link).charts == sharer.charts
            assert "store=" not in sharer.press("Delete it now").page.url
            assert "no longer in the store" in reader.open(link).text

        assert "cannot be reached" in reader.open(link).text
        assert "store=" in reader.page.url
        sharer.press("Include the data")
        assert "cannot be reached" in sharer.page.get_by_test_id("stPopoverBody").inner_text()
        assert sharer.charts

        longest = f"{proxy}/logistic?rows={'PRIVATE' * 1100}"
        with urlopen(Request(longest, headers={"Referer": longest})) as answer:
            assert answer.status == 200
        for process in replicas.values():
            process.kill()
            process.wait()
        with pytest.raises(HTTPError, match="502"):
            urlopen(longest)
    logged = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert "nginx/" in logged
    assert not re.search("PRIVATE|store=|Survived", logged)
