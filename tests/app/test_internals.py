"""What the app uses of Streamlit beyond its public interface."""

import asyncio
import socket
import sys

import pytest
from starlette.requests import Request
from starlette.responses import Response
from streamlit.testing.v1 import AppTest
from streamlit.web.bootstrap import _get_uvloop_loop_factory
from streamlit.web.server.starlette.starlette_server import _bind_socket

from logitlab.app.server import uploads
from tests.app.asking import answer_of


def sends_one_text():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from logitlab.app.batching import in_one_burst

    context, sent = get_script_run_ctx(), []
    send = context._enqueue
    context._enqueue = lambda message: (sent.append(message), send(message))
    with in_one_burst():
        st.text("held back")
        during = len(sent)
    st.session_state["sent"] = during, len(sent)


def test_elements_can_still_be_held_back_for_one_burst():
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
