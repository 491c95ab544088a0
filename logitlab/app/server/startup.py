"""A new server's start. It sends Streamlit's own files at once, while a thread imports the app."""

import asyncio
import os
import threading
import traceback
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st

from logitlab.app.server import static_files
from logitlab.app.server.routes import app_is_ready, full_path
from logitlab.errors import DataError
from logitlab.launch import import_app
from logitlab.limits import memory


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    with suppress(DataError):  # a mistyped budget, which `warm_up` and every page will name
        memory.save_memory_on_a_small_host()
    serving = asyncio.create_task(_prepare_and_serve())
    threading.Thread(target=static_files.compressed_plotly, daemon=True).start()
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an `st.App`
        threading.Thread(target=webbrowser.open, args=[_own_address()], daemon=True).start()
    yield
    serving.cancel()


async def _prepare_and_serve() -> None:
    try:
        await asyncio.to_thread(lambda: import_app("logitlab.app.server.warming_up").warm_up())
    except Exception:  # or the server would seem healthy, and never draw a page
        traceback.print_exc()
        os._exit(1)  # `sys.exit` would bury that traceback under the event loop's own
    from logitlab.app.server.sessions import clean_up_forever

    app_is_ready.set()
    await clean_up_forever()


def _own_address() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    name = st.get_option("server.address")
    name = "localhost" if name in (None, "", "0.0.0.0", "::") else name
    return f"{scheme}://{name}:{st.get_option('browser.serverPort')}{full_path()}"
