"""Servers that stand in front of the app: nginx, and a host that shows the app in a frame."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.browser.driving import free_port, listening

NGINX_SETTINGS = """daemon off; master_process off; pid nginx.pid; error_log error.log info;
events {}
http {
    access_log access.log;
    client_body_temp_path bodies; proxy_temp_path answers;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    include site.conf;
}"""
# Streamlit takes a host's messages only from the origins that `host-config` names.
FRAMING_SITE = """server {{
    listen 127.0.0.1:{port};
    location / {{
        root {folder};
        try_files /framing.html =404;
    }}
    location = /~/+/_stcore/host-config {{
        default_type application/json;
        return 200 '{{"allowedOrigins": ["http://$http_host"]}}';
    }}
    location /~/+/ {{
        proxy_pass {app}/;
        proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection upgrade;
        proxy_read_timeout 1h;
    }}
}}"""


def installed(program):
    """The program's path. Without it the test is skipped, or in CI fails."""
    if not (path := shutil.which(program)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {program} on the path.")
    return path


@contextmanager
def nginx(folder, site, port):
    """Runs nginx with its files in the folder. `site` is what goes inside `http`."""
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(NGINX_SETTINGS)
    with listening([installed("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"], port):
        yield


@contextmanager
def framing_host(folder, app):
    """Yields the address of an imitation of Community Cloud, in front of the app's address."""
    port = free_port()
    with nginx(folder, FRAMING_SITE.format(port=port, folder=Path(__file__).parent, app=app), port):
        yield f"http://127.0.0.1:{port}"


class FramedPage:
    """A Playwright page whose content is its frame's. The address, mouse and keys stay its own."""

    OF_THE_FRAME = ("locator", "get_by_", "evaluate", "wait_for_function")

    def __init__(self, outer):
        self.outer = outer

    def __getattr__(self, name):
        if name.startswith(self.OF_THE_FRAME):
            return getattr(self.outer.wait_for_selector("iframe").content_frame(), name)
        return getattr(self.outer, name)
