import asyncio
import gzip
import sys
from urllib.parse import urljoin

import pytest
from starlette.applications import Starlette
from starlette.responses import Response

from logitlab.app.server import routes, static_files
from logitlab.app.server.page_paths import page_address
from tests.app.asking import answer_of, run_apart
from tests.browser.driving import app_server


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
def test_streamlits_own_paths_are_left_to_it(monkeypatch, path, accepted, is_ours):
    monkeypatch.setattr(routes, "app_is_ready", asyncio.Event())
    routes.app_is_ready.set()
    answer = answer_of(Starlette(routes=routes.routes()), "GET", path, {"accept": accepted})
    assert answer.status == (307 if is_ours else 404)


@pytest.mark.parametrize(
    ("scope", "waits"),
    [
        ({"type": "lifespan"}, False),
        ({"type": "http", "method": "GET"}, False),
        ({"type": "http", "method": "POST"}, True),
        ({"type": "websocket"}, True),
    ],
)
def test_until_the_app_is_ready_only_files_are_sent(monkeypatch, scope, waits):
    monkeypatch.setattr(routes, "app_is_ready", asyncio.Event())
    (middleware,), reached = routes.MIDDLEWARE, []

    async def streamlit(*_):
        reached.append(routes.app_is_ready.is_set())

    async def asking_early():
        request = middleware.cls(streamlit)(scope | {"path": "/", "headers": []}, None, None)
        asyncio.get_running_loop().call_soon(routes.app_is_ready.set)
        await request

    run_apart(asking_early())
    assert reached == [waits]


@pytest.mark.slow
def test_a_server_that_cannot_prepare_the_app_ends(capfd):
    breaking = "import sys; sys.modules['numba'] = None; import logitlab.__main__"
    with app_server([sys.executable, "-c", breaking], is_awaited=False) as (_, server):
        assert server.wait(60) == 1
    assert "import of numba halted" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("control", "room", "times_asked"),
    [("immutable", 1e6, 1), ("no-cache", 1e6, 2), ("immutable", 0, 2)],
)
def test_only_an_immutable_file_is_kept(monkeypatch, control, room, times_asked):
    monkeypatch.setattr(static_files, "_cache", {})
    monkeypatch.setattr(static_files, "CACHE_BYTES", room)
    asked = []

    def origin(scope, receive, send):
        asked.append(scope["path"])
        return Response("go()", 200, {"cache-control": control}, "text/css")(scope, receive, send)

    app = static_files.caching_files(origin)
    for _ in range(2):
        answer = answer_of(app, "GET", "/a.js", {"accept-encoding": "gzip"})
        is_compressed = answer.headers.get("content-encoding") == "gzip"
        assert (gzip.decompress(answer.body) if is_compressed else answer.body) == b"go()"
        assert answer.headers["content-type"] == "text/css; charset=utf-8"
    assert len(asked) == times_asked
    assert answer_of(app, "GET", "/a.js", {}).body == b"go()"


@pytest.mark.slow
def test_a_server_starts_with_a_mistyped_budget_and_names_it(capfd):
    with app_server(LOGITLAB_MEMORY_MB="1.5GB"):
        assert "LOGITLAB_MEMORY_MB must be a whole number" in capfd.readouterr().err
