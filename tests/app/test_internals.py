"""What the app uses of Streamlit beyond its public interface."""

import asyncio
import socket
import sys
import time

import pytest
from starlette.requests import Request
from starlette.responses import Response
from streamlit import cache_resource
from streamlit.runtime import scriptrunner
from streamlit.testing.v1 import AppTest
from streamlit.web.bootstrap import _get_uvloop_loop_factory
from streamlit.web.server.starlette.starlette_server import _bind_socket

from logitlab.app import internals
from logitlab.app.server import sessions, uploads
from tests.app.asking import answer_of
from tests.app.test_pages import charts, opened, text, upload
from tests.helpers import csv_of, passengers


def sends_one_text():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from logitlab.app.internals import batching

    context, sent = get_script_run_ctx(), []
    send = context._enqueue
    context._enqueue = lambda message: (sent.append(message), send(message))
    with batching():
        st.text("held back")
        during = len(sent)
    st.session_state["sent"] = during, len(sent)


@pytest.mark.slow
def test_elements_can_still_be_held_back_for_one_batch():
    app = AppTest.from_function(sends_one_text, default_timeout=60).run()
    assert app.session_state["sent"] == (0, 1)
    assert app.text[0].value == "held back"


def reads_its_address_after_a_replaced_run_wrote_another():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from logitlab.app import browser

    with get_script_run_ctx().session_state.query_params() as shared:
        shared.populate_from_query_string("stop=4")
    st.session_state["read"] = st.query_params["stop"], browser.address()


def test_a_run_keeps_the_address_that_it_was_asked_for():
    app = AppTest.from_function(
        reads_its_address_after_a_replaced_run_wrote_another, default_timeout=60
    )
    app.query_params.update(stop="5", features=["a", ""], embed="true", lang="ko")
    assert app.run().session_state["read"] == ("4", {"stop": ["5"], "features": ["a", ""]})


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Streamlit's internals have changed")
@pytest.mark.parametrize("change", ["moved", "emptied"])
def test_without_the_internals_a_page_is_drawn_and_a_departed_visitor_let_go(monkeypatch, change):
    monkeypatch.setattr(sessions, "_records", {})
    if change == "moved":
        monkeypatch.delattr(scriptrunner, "get_script_run_ctx")
    else:
        monkeypatch.setattr(internals, "_run_context", object)
    monkeypatch.setattr(internals, "_runtime", object)
    app = opened("boosting", data="iris", n_estimators="7")
    assert charts(app)
    assert "after 7 rounds" in text(app)
    assert "data.csv: predicting" in text(upload(app, csv_of(passengers())))

    def hours_pass():
        for seconds in (0, 7200):
            sessions.drop_expired(time.monotonic() + seconds)
        return app.session_state["session"].lab.has_files

    assert hours_pass()
    cache_resource.clear()  # as Streamlit does for a session that disconnects
    assert not hours_pass()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no uvloop")
def test_the_loop_that_streamlit_picks_sends_without_delay():
    async def delay_option():
        accepted = asyncio.get_running_loop().create_future()

        def accept(_, writer):
            option = (socket.IPPROTO_TCP, socket.TCP_NODELAY)
            accepted.set_result(writer.get_extra_info("socket").getsockopt(*option))
            writer.close()

        listener = _bind_socket("127.0.0.1", 0, 1)
        async with await asyncio.start_server(accept, sock=listener):
            with socket.create_connection(listener.getsockname()):
                return await accepted

    with asyncio.Runner(loop_factory=_get_uvloop_loop_factory()) as runner:
        assert runner.run(delay_option())


def test_an_upload_stays_off_the_disk():
    async def says_where_it_is(scope, receive, send):
        async with Request(scope, receive).form() as form:
            where = f"{form['file'].size} in {type(form['file'].file._file).__name__}"
        await Response(where)(scope, receive, send)

    uploads.keep_off_disk()
    part = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    headers = {"content-type": "multipart/form-data; boundary=x"}
    body = part + bytes(5 * 10**6) + b"\r\n--x--\r\n"
    assert answer_of(says_where_it_is, "PUT", "/", headers, body).body == b"5000000 in BytesIO"
