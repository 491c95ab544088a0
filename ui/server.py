"""What the app adds to Streamlit's server."""

from contextlib import suppress
from pathlib import PurePath
from typing import cast

import streamlit as st
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route

from ui import live, paths, scripts, seats, uploads
from views.lessons.course import LEARN_ROUTE
from views.pages import PAGES

LEAVING = "_logitlab/leaving/{token}"
WITH_CHARTS = (LEARN_ROUTE, *(page.route for page in PAGES.values()))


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
    routes.insert(mount, paths.DeepRoute(_path(paths.ROUTE), paths.redirect))


def _path(route: str) -> str:
    return "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/"), route])])


async def _leaving(request: Request) -> Response:
    with suppress(KeyError):
        seats.leave(request.path_params["token"])
    return Response(status_code=204)
