import gc
import weakref
from types import SimpleNamespace

import pytest
from starlette.requests import Request
from starlette.responses import Response
from streamlit.testing.v1 import AppTest

from logitlab.app import internals
from logitlab.app.server import sessions, uploads
from logitlab.app.session import Session
from logitlab.catalog import PAGES
from logitlab.kit.files import File
from logitlab.limits import memory
from logitlab.visit import uploading
from logitlab.visit.address import arrive
from tests.app.asking import answer_of
from tests.browser.driving import ROOT
from tests.helpers import csv_of, passengers


@pytest.fixture
def server(monkeypatch):
    """In place of Streamlit's runtime, with one session, which is connected."""
    state = SimpleNamespace(connected={"one"}, closed=[])
    monkeypatch.setattr(internals, "is_connected", state.connected.__contains__)
    monkeypatch.setattr(internals, "close_session", state.closed.append)
    monkeypatch.setattr(sessions, "_watch", lambda token: None)
    monkeypatch.setattr(sessions, "_records", {})
    return state


def uploader():
    """Its token, and what tells whether its file and its study are still in memory."""
    session, file = Session(), File("people.csv", csv_of(passengers()))
    arrive(session.lab, PAGES["logistic"], {})
    uploading.upload(session.lab, file)
    sessions._records[session.token] = sessions._Record(session, "one")
    return session.token, weakref.ref(file), weakref.ref(session.lab.look(PAGES["logistic"]).study)


def after(*moments):
    for moment in moments:
        sessions.drop_expired(1 + moment)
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
        sessions.abandon(token)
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


async def takes_any_file(scope, receive, send):
    await Request(scope, receive).body()
    await Response(status_code=204)(scope, receive, send)


def status_of_upload(megabytes, headers):
    app, body = uploads.within_limits(takes_any_file), bytes(megabytes * 10**6)
    return answer_of(app, "PUT", "/_stcore/upload_file/one/file", headers, body).status


@pytest.mark.parametrize(("megabytes", "status"), [(4, 204), (6, uploads.NO_ROOM)])
def test_an_upload_is_taken_only_with_room_to_read_it(server, monkeypatch, megabytes, status):
    monkeypatch.setenv("LOGITLAB_MEMORY_MB", "1000")
    monkeypatch.setattr(memory, "in_use", lambda: 800e6)
    monkeypatch.setattr(memory, "give_back", lambda: None)
    sender = sessions.session_with(uploader()[0])
    assert status_of_upload(megabytes, {"content-length": str(megabytes * 10**6)}) == status
    assert sender.part(uploads.Uploads).refused_with == (None if status == 204 else status)
    assert sender.lab.has_files


def test_an_upload_past_the_hosts_limit_is_cut_off_though_it_hides_its_length(server, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MAX_MB", "2")
    uploader()
    assert [status_of_upload(megabytes, {}) for megabytes in (2, 4)] == [204, 413]
