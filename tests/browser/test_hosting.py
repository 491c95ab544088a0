"""The documented proxy over HTTPS, before two replicas that share a bucket, in a blog's frame."""

import re
import ssl
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
import s3fs

from tests.browser.driving import ROOT, app_server, free_port, listening
from tests.browser.hosts import FramedPage, installed, nginx
from tests.helpers import passengers

MANUAL = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
# To a browser, localhost and 127.0.0.1 are two sites.
TLS_AND_BLOG = """listen 127.0.0.1:{port} ssl;
    ssl_certificate site.pem; ssl_certificate_key site.pem;
    location = /blog {{
        default_type text/html;
        return 200 '<iframe src="https://127.0.0.1:{port}/logistic" width=999 height=800></iframe>';
    }}"""


def documented(pattern):
    return re.search(pattern, MANUAL, re.DOTALL)[1]


@contextmanager
def documented_proxy(folder, replicas):
    """Yields the proxy's address, and a TLS context that trusts it."""
    port, certificate = free_port(), folder / "site.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=lab -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", certificate, "-out", certificate]
    subprocess.run([installed("openssl"), *request.split(), *files], check=True)
    site = documented(r"```nginx\n(.*?)```")
    site = site.replace("SameSite=Lax", documented(r"`SameSite=Lax` with `(.*?)`"))
    for old, new in zip(("8501", "8502"), replicas, strict=True):
        site = site.replace(f"127.0.0.1:{old};", f"{new.removeprefix('http://')};")
    with nginx(folder, site.replace("listen 8080;", TLS_AND_BLOG.format(port=port)), port):
        # With nowhere to put them, nginx fails any request that it would write to disk.
        for name in ("bodies", "answers"):
            (folder / name).rmdir()
        yield f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=certificate)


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


def cookie_of_the_idle_replica(proxy, tls):
    for _ in range(40):
        with urlopen(f"{proxy}/_stcore/metrics?families=active_sessions", context=tls) as answer:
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
    command = [
        sys.executable,
        "-m",
        "logitlab",
        *documented(r"`logitlab (--server.xsrf.*?)`").split(),
    ]
    with ExitStack() as running:
        replicas = dict(running.enter_context(app_server(command, **host)) for _ in range(2))
        proxy, tls = running.enter_context(documented_proxy(tmp_path, replicas))
        with bucket_at(port):
            sharer, reader = (visit(proxy, ignore_https_errors=True) for _ in range(2))
            sharer.page, blog = FramedPage(sharer.page), proxy.replace("127.0.0.1", "localhost")
            sharer.open(f"{blog}/blog").upload(saved(passengers(4000))).nudge("lam")
            sharer.requests = [url for url in sharer.requests if not url.startswith(blog)]
            shared = sharer.press("Share").press("Include the data").page.locator("code").first
            link = shared.inner_text()
            assert "store=" in link
            other = cookie_of_the_idle_replica(proxy, tls)
            reader.context.add_cookies([{"name": "replica", "value": other, "url": proxy}])
            assert reader.open(link).charts == sharer.charts
            sharer.press("Delete it now")
            assert "store=" not in shared.inner_text()
            assert "no longer in the store" in reader.open(link).text

        assert "cannot be reached" in reader.open(link).text
        assert "store=" in reader.page.url
        sharer.press("Include the data")
        assert "cannot be reached" in sharer.page.get_by_test_id("stPopoverBody").inner_text()
        assert sharer.charts

        longest = f"{proxy}/logistic?rows={'PRIVATE' * 1100}"
        with urlopen(Request(longest, headers={"Referer": longest}), context=tls) as answer:
            assert answer.status == 200
        for process in replicas.values():
            process.kill()
            process.wait()
        with pytest.raises(HTTPError, match="502"):
            urlopen(longest, context=tls)
    logged = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert "nginx/" in logged
    assert not re.search("PRIVATE|store=|Survived", logged)
