"""Preparing a new server before it answers, so that its first visit is like any other."""

import asyncio
import gc
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from streamlit.web.server.server_util import get_display_address, get_url
from threadpoolctl import threadpool_limits

from core.warming import warm_up
from logitlab.app.pages import home, lab, learn  # noqa: F401  (they register their components)
from logitlab.app.server import routes, scripts, sessions
from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.kit.html.markup import html_of
from logitlab.limits import host
from logitlab.limits.jobs import job
from logitlab.visit.scene import parts_of
from logitlab.visit.visit import Visit

FIRST_VISIT_SECONDS = 10  # compiling would slow whoever started the server and is waiting for it


@asynccontextmanager
async def serving(app: st.App) -> AsyncIterator[None]:
    for mistake in host.mistakes():  # pages say it too, but the host may not be looking
        print(f"  {mistake}", file=sys.stderr)
    routes.extend(app)
    # Idle BLAS threads spin, at other visitors' cost. Folds and classes have their own threads.
    threadpool_limits(1, "blas")
    _draw_opening_views()
    scripts.pack_the_largest()
    gc.freeze()  # imported modules are no garbage, and scanning them slows every collection
    compiling = threading.Timer(FIRST_VISIT_SECONDS, warm_up)
    compiling.daemon = True
    compiling.start()
    tidying = asyncio.create_task(sessions.keep_tidy())
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an `st.App`
        address = get_url(get_display_address(st.get_option("server.address") or "localhost"))
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    print("  Ready.", flush=True)
    yield
    tidying.cancel()


def _draw_opening_views() -> None:
    for each in PAGES.values():
        # The host's limits may refuse even a sample.
        with job(waits_for_numba=False), suppress(DataError):
            if not (scene := Visit().look(each)).refusal:
                html_of(parts_of(scene)["picture"])
