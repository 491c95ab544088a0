"""What the app adds to Streamlit's server. `streamlit run` has no hook for any of it."""

import asyncio
import gc
import gzip
import sys
import threading
from contextlib import suppress
from contextvars import Context
from functools import cache
from typing import cast

import streamlit as st
from starlette.applications import Starlette
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from streamlit import runtime

from analysis.flights import shared
from ui import drawing, live, seats
from ui.drawing import PLOTLY_FOLDER
from ui.uploads import within_budget

LEAVING = "_logitlab/leaving/{token}"
PLOTLY = f"component/{drawing.__name__}.plotly/plotly.min.js"  # the name is longer when installed
FOR_A_YEAR = {"Cache-Control": "public, max-age=31536000"}  # its address names its version


_once = threading.Lock()


def extend_server() -> None:
    with _once:  # a class can arrive together
        _extend_once()


@cache
def _extend_once() -> None:
    for app in gc.get_objects():
        if type(app) is Starlette:
            _extend(app)


def _extend(app: Starlette) -> None:
    for route in app.router.routes:
        if isinstance(route, Route) and "upload_file" in route.path and route.methods == {"PUT"}:
            route.app = within_budget(route.app)
    MultiPartParser.spool_max_size = sys.maxsize  # or an upload would pass through the disk
    FileResponse.chunk_size = 2**20  # each chunk of a script costs a turn of the thread pool
    app.router.routes[:0] = [
        Route(_path(live.ROUTE), live.answer, methods=["POST"]),
        Route(_path(LEAVING), _leaving, methods=["POST"]),
        Route(_path(PLOTLY), _plotly),
    ]
    stopped = cast(asyncio.Future[None], runtime.get_instance().stopped)
    # In a context of its own, or it would hold the first visitor's results for ever.
    Context().run(asyncio.run_coroutine_threadsafe, seats.keep_tidy(), stopped.get_loop())


def _path(route: str) -> str:
    return "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/"), route])])


async def _leaving(request: Request) -> Response:
    with suppress(KeyError):
        seats.leave(request.path_params["token"])
    return Response(status_code=204)


def _plotly(request: Request) -> Response:
    """Streamlit would compress these five megabytes anew for every visitor."""
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(PLOTLY_FOLDER / "plotly.min.js", headers=FOR_A_YEAR)
    headers = FOR_A_YEAR | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(shared(PLOTLY, _packed_plotly), media_type="text/javascript", headers=headers)


@cache
def _packed_plotly() -> bytes:
    return gzip.compress((PLOTLY_FOLDER / "plotly.min.js").read_bytes(), 5)
