import gzip
from urllib.parse import urljoin

import pytest
from starlette.applications import Starlette
from starlette.responses import Response

from logitlab.app.server import routes, scripts
from logitlab.app.server.page_paths import page_address
from tests.app.asking import answer_of


@pytest.mark.parametrize(
    ("path", "goal"),
    [
        ("learn/boosting", "learn?lesson=boosting"),
        ("learn/boosting/3/?lang=ko", "learn?lesson=boosting&stop=3&lang=ko"),
        ("learn/", "learn"),
        ("boosting/tree/more", "boosting?tab=tree"),
        ("logistic/a&lam=1", "logistic?tab=a%26lam%3D1"),
        ("nowhere/at/all", ""),
    ],
)
def test_a_path_below_a_page_leads_to_it_under_any_prefix(path, goal):
    parts, _, query = path.partition("?")
    found = page_address(*parts.split("/", 1), query)
    assert urljoin(f"/lab/{path}", found) == f"/lab/{goal}"


@pytest.mark.parametrize(
    ("path", "accepted", "is_ours"),
    [
        ("/learn/boosting", "text/html,*/*", True),
        ("/media/report.html", "text/html,*/*", False),
        ("/learn/_stcore/health", "text/html,*/*", False),
        ("/a-later-streamlits-folder/index.js", "*/*", False),
    ],
)
def test_streamlits_own_paths_are_left_to_it(path, accepted, is_ours):
    answer = answer_of(Starlette(routes=routes.routes()), "GET", path, {"accept": accepted})
    assert answer.status == (307 if is_ours else 404)


@pytest.mark.parametrize(
    ("control", "room", "times_asked"),
    [("immutable", 1e6, 1), ("no-cache", 1e6, 2), ("immutable", 0, 2)],
)
def test_only_an_immutable_script_is_kept(monkeypatch, control, room, times_asked):
    monkeypatch.setattr(scripts, "_cache", {})
    monkeypatch.setattr(scripts, "CACHE_BYTES", room)
    asked = []

    def origin(scope, receive, send):
        asked.append(scope["path"])
        return Response("go()", 200, {"cache-control": control}, "text/javascript")(
            scope, receive, send
        )

    app = scripts.caching_scripts(origin)
    for _ in range(2):
        answer = answer_of(app, "GET", "/a.js", {"accept-encoding": "gzip"})
        is_compressed = answer.headers.get("content-encoding") == "gzip"
        assert (gzip.decompress(answer.body) if is_compressed else answer.body) == b"go()"
    assert len(asked) == times_asked
    assert answer_of(app, "GET", "/a.js", {}).body == b"go()"
