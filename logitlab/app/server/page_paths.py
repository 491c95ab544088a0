"""What a page's path asks for: `learn/boosting/3` leads to a stop, and charts need Plotly."""

from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from logitlab.app.server.routes import full_path
from logitlab.app.server.static_files import PLOTLY_ADDRESS
from logitlab.catalog import PAGES, SECTIONS
from logitlab.features.lessons.page import LEARN

# The link parameters that a path's further parts stand for, by page.
PARTS = {
    **{name: section.parameters for name, section in SECTIONS.items()},
    **{name: (page.tab.key,) for name, page in PAGES.items()},
}
WITH_CHARTS = (LEARN.name, *PAGES)


def redirect_to_page(request: Request) -> Response:
    return RedirectResponse(page_address(**request.path_params, query=request.url.query))


def page_address(page: str, below: str, query: str) -> str:
    """The address of the page, or else of Home. It is relative, since a proxy may cut the path."""
    named = urlencode(list(zip(PARTS.get(page, ()), filter(None, below.split("/")), strict=False)))
    query = "&".join(filter(None, [named, query]))
    return (
        "../" * (below.count("/") + 1) + (page if page in PARTS else "") + (query and f"?{query}")
    )


def preloading_plotly(app: ASGIApp) -> ASGIApp:
    """Middleware that has a page with charts fetch Plotly while the rest is still being drawn."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_link(message: Message) -> None:
            if message["type"] == "http.response.start":
                link = f"<{PLOTLY_ADDRESS}>; rel=preload; as=script; fetchpriority=low"
                MutableHeaders(scope=message).append("Link", link)
            await send(message)

        has_charts = scope["path"] in map(full_path, WITH_CHARTS)
        await app(scope, receive, send_with_link if has_charts else send)

    return middleware
