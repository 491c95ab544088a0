import asyncio
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from starlette.responses import Response
from streamlit.testing.v1 import AppTest

from logitlab.app.server import sessions, uploads
from logitlab.app.session import Session
from logitlab.catalog import PAGES
from logitlab.kit.files import File
from logitlab.limits import memory
from logitlab.visit import uploading
from logitlab.visit.address import arrive
from tests.browser.driving import ROOT
from tests.helpers import csv_of, passengers


@pytest.fixture
def server(monkeypatch):
    state = SimpleNamespace(connected={"one"}, closed=[])
    state.is_active_session, state.close_session = state.connected.__contains__, state.closed.append
    state._session_mgr = SimpleNamespace(get_session_info={}.get)
    monkeypatch.setattr(sessions.runtime, "get_instance", lambda: state)
    monkeypatch.setattr(sessions, "_seats", {})
    return state


def uploader():
    """Its token, and what tells whether its file and its study are still in memory."""
    now, file = Session(), File("people.csv", csv_of(passengers()))
    arrive(now.lab, PAGES["logistic"], {})
    uploading.upload(now.lab, file)
    sessions._seats[now.token] = sessions.Seat(now, "one")
    return now.token, weakref.ref(file), weakref.ref(now.lab.look(PAGES["logistic"]).study)


def after(*moments):
    for moment in moments:
        sessions.tidy(1 + moment)
    gc.collect()


def test_a_sleeper_keeps_the_file_but_not_what_was_computed(server):
    token, file, study = uploader()
    after(0, 5000)
    assert not sessions.resume(Session(), token)
    assert study()
    server.connected.clear()
    after(6000, 6000 + 600)
    assert (server.closed, study()) == (["one"], None)
    assert not sessions.resume(Session(), "a guess")
    assert sessions.resume(awake := Session(), token)
    assert not sessions.resume(Session(), token)
    after(9000)
    assert awake.lab.own[awake.lab.data].upload is file() is not None


@pytest.mark.parametrize(("says_so", "seconds"), [(True, 0), (False, 15 * 60)])
def test_a_departed_visitors_file_is_let_go(server, says_so, seconds):
    token, file, _ = uploader()
    remembered = sessions.session_with(token)  # as Streamlit may
    server.connected.clear()
    if says_so:
        sessions.leave(token)
    after(0, seconds)
    assert (server.closed, file(), remembered.held) == (["one"], None, [])
    assert not sessions.resume(Session(), token)


def test_a_full_server_turns_newcomers_away_and_serves_those_at_work(monkeypatch):
    working, newcomer = (
        AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=120) for _ in range(2)
    )
    working.run()
    monkeypatch.setattr(memory, "give_back", lambda: None)
    with monkeypatch.context() as crowded:
        crowded.setattr(memory, "in_use", lambda: 0.97 * memory.budget())
        assert "server is full" in newcomer.run().warning[0].value
        for page in ("logistic", "learn", "exercises"):
            newcomer.switch_page(f"pages/{page}.py").run()
            assert "server is full" in newcomer.warning[0].value
        assert not working.switch_page("pages/logistic.py").run().warning
        assert working.tabs
    assert not newcomer.button[0].click().run().warning


def test_a_mistyped_budget_is_named(monkeypatch):
    monkeypatch.setenv("LOGITLAB_MEMORY_MB", "1.5GB")
    app = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=120).run()
    assert "MB must be a whole number" in app.error[0].value
    assert not app.exception


@pytest.mark.parametrize(("megabytes", "status"), [(4, 204), (6, uploads.NO_ROOM)])
def test_an_upload_is_taken_only_with_room_to_read_it(server, monkeypatch, megabytes, status):
    monkeypatch.setenv("LOGITLAB_MEMORY_MB", "1000")
    monkeypatch.setattr(memory, "in_use", lambda: 800e6)
    monkeypatch.setattr(memory, "give_back", lambda: None)
    token, sent = uploader()[0], []
    scope = {
        "type": "http",
        "headers": [(b"content-length", b"%d" % (megabytes * 10**6))],
        "path_params": {"session_id": "one"},
    }

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor(1) as pool:  # Playwright may be using this thread's loop
        taking = uploads.within_budget(Response(status_code=204))(scope, receive, send)
        pool.submit(asyncio.run, taking).result()
    assert sent[0]["status"] == status
    assert sessions.session_with(token).upload_was_refused == (status == uploads.NO_ROOM)
    assert sessions.session_with(token).lab.has_files
