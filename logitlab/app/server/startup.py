"""Preparing a new server before it answers, so that its first visit is like any other."""

import asyncio
import gc
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from threadpoolctl import threadpool_limits

from core.precompile import warm_up
from logitlab.app.pages import home, lab, learn  # noqa: F401  (they register their components)
from logitlab.app.server import routes, scripts, sessions, uploads
from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.kit.html.markup import html_of
from logitlab.limits import host, memory
from logitlab.limits.jobs import job
from logitlab.visit.scene import parts_of
from logitlab.visit.visit import Visit

FIRST_VISIT_SECONDS = 10  # compiling would slow whoever started the server and is waiting for it


@asynccontextmanager
async def serving() -> AsyncIterator[None]:
    """Prepares the app, and runs its background tasks for as long as the server does."""
    for mistake in host.mistakes():  # pages say it too, but the host may not be looking
        print(f"  {mistake}", file=sys.stderr)
    uploads.keep_off_disk()
    memory.save_memory_on_a_small_host()
    # Idle BLAS threads spin, at other visitors' cost. Folds and classes have their own threads.
    threadpool_limits(1, "blas")
    _draw_opening_views()
    scripts.compressed_plotly()
    gc.unfreeze()  # the import left garbage, which `import_app` froze too
    memory.give_back()
    gc.freeze()  # imported modules are no garbage, and scanning them slows every collection
    compiling = threading.Timer(FIRST_VISIT_SECONDS, warm_up)
    compiling.daemon = True
    compiling.start()
    cleaning = asyncio.create_task(sessions.clean_up_forever())
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an `st.App`
        threading.Thread(target=webbrowser.open, args=[_own_address()], daemon=True).start()
    print("  Ready.", flush=True)
    yield
    cleaning.cancel()


def _own_address() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    name = st.get_option("server.address")
    name = "localhost" if name in (None, "", "0.0.0.0", "::") else name
    return f"{scheme}://{name}:{st.get_option('browser.serverPort')}{routes.full_path()}"


def _draw_opening_views() -> None:
    """Fills the cache, and makes the imports that a first view would wait for."""
    for each in PAGES.values():
        # The host's limits may refuse even a sample.
        with job(waits_for_numba=False), suppress(DataError):
            if not (scene := Visit().look(each)).refusal:
                html_of(parts_of(scene)["picture"])
