"""What the app adds to Streamlit's server."""

from contextlib import suppress
from pathlib import PurePath
from typing import cast
from urllib.parse import urlencode

import streamlit as st
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Match, Mount, Route
from starlette.types import Scope

from logitlab.app.server import live, scripts, sessions, uploads
from logitlab.catalog import PAGES, SECTIONS
from logitlab.features.lessons.page import LEARN

ROUTE = "{page}/{below:path}"
# The link parameters that a path's further parts stand for, by page.
PARTS = {
    **{name: section.parameters for name, section in SECTIONS.items()},
    **{name: (page.tab.key,) for name, page in PAGES.items()},
}


LEAVING = "_logitlab/leaving/{token}"
WITH_CHARTS = (LEARN.route, *(page.route for page in PAGES.values()))


class DeepRoute(Route):
    """Leaves Streamlit's own files and probes alone."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        is_ours = found and found["path_params"]["page"] != "static"
        return (match, found) if is_ours and "/_stcore/" not in scope["path"] else (Match.NONE, {})


async def redirect(request: Request) -> Response:
    return RedirectResponse(goal_of(**request.path_params, query=request.url.query))


def goal_of(page: str, below: str, query: str) -> str:
    """The page, or else Home. The address is relative, since a proxy may have cut the path."""
    named = urlencode(list(zip(PARTS.get(page, ()), filter(None, below.split("/")), strict=False)))
    query = "&".join(filter(None, [named, query]))
    return (
        "../" * (below.count("/") + 1) + (page if page in PARTS else "") + (query and f"?{query}")
    )


def extend(app: st.App) -> None:
    """`st.App` takes routes only before `ui` can be imported, and none in place of its own."""
    routes = cast(Starlette, app._starlette_app).router.routes
    for route in routes:
        if isinstance(route, Route) and "upload_file" in route.path and route.methods == {"PUT"}:
            route.app = uploads.within_budget(route.app)
    uploads.prepare()
    routes[:0] = [
        Route(_path(scripts.ROUTE), scripts.script),
        Route(_path(live.ROUTE), live.answer, methods=["POST"]),
        Route(_path(LEAVING), _leaving, methods=["POST"]),
        *(Route(_path(PurePath(each).stem), scripts.page_with_charts) for each in WITH_CHARTS),
    ]
    # Before the mount that serves Streamlit's page for any path.
    mount = next(place for place, route in enumerate(routes) if isinstance(route, Mount))
    routes.insert(mount, DeepRoute(_path(ROUTE), redirect))


def _path(route: str) -> str:
    return "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/"), route])])


async def _leaving(request: Request) -> Response:
    with suppress(KeyError):
        sessions.leave(request.path_params["token"])
    return Response(status_code=204)
