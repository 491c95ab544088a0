"""The routes and middleware that `st.App` is given.

Each imports its handler when it is first called. The rest of the app cannot be imported until
Streamlit has a runtime for our components, and has put its secrets into the environment.
"""

import asyncio

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from logitlab.app.server import static_files

FRAME_ROUTE = "_logitlab/frame"
RESERVED_FOLDERS = {"_stcore", "app", "auth", "component", "media", "static"}  # Streamlit's

app_is_ready = asyncio.Event()  # until startup.py sets it, only files and the health check are sent


def routes() -> list[Route]:
    return [
        Route(full_path(static_files.PLOTLY_ROUTE), static_files.plotly_script),
        Route(full_path("_logitlab/ready"), _ready),
        Route(full_path(FRAME_ROUTE), _frame, methods=["POST"]),
        Route(full_path("_logitlab/leaving/{token}"), _leaving, methods=["POST"]),
        _BelowPageRoute(full_path("{page}/{below:path}"), _below_page),
    ]


def full_path(route: str = "") -> str:
    """The route's path beneath `server.baseUrlPath`, which Streamlit adds only to its own."""
    parts = (st.get_option("server.baseUrlPath").strip("/"), route)
    return "".join(f"/{part}" for part in parts if part)


async def _ready(_: Request) -> Response:
    await app_is_ready.wait()
    return Response("ok")


async def _frame(request: Request) -> Response:
    from logitlab.app.server.live import answer_frame

    return await answer_frame(request)


async def _leaving(request: Request) -> Response:
    from logitlab.app.server.sessions import abandon

    abandon(request.path_params["token"])
    return Response(status_code=204)


async def _below_page(request: Request) -> Response:
    await app_is_ready.wait()
    from logitlab.app.server.page_paths import redirect_to_page

    return redirect_to_page(request)


class _BelowPageRoute(Route):
    """Matches only a browser's request for a page, since our routes come before Streamlit's."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        is_page = (
            match is Match.FULL
            and "text/html" in Headers(scope=scope).get("accept", "")
            and found["path_params"]["page"] not in RESERVED_FOLDERS
            and "/_stcore/" not in scope["path"]
        )
        return (match, found) if is_page else (Match.NONE, {})


def _around_streamlit(app: ASGIApp) -> ASGIApp:
    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") in ("GET", "HEAD") and not app_is_ready.is_set():
            return await static_files.caching_files(app)(scope, receive, send)
        if scope["type"] != "lifespan":
            await app_is_ready.wait()
        if scope["type"] != "http":
            return await app(scope, receive, send)
        from logitlab.app.server.page_paths import preloading_plotly
        from logitlab.app.server.uploads import within_limits

        if scope["method"] == "PUT":
            return await within_limits(app)(scope, receive, send)
        return await static_files.caching_files(preloading_plotly(app))(scope, receive, send)

    return middleware


MIDDLEWARE = [Middleware(_around_streamlit)]
