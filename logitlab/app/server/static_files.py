"""Serving Plotly's script, and a cache of compressed files in front of Streamlit.

Streamlit reads each file from disk for every visitor and sends it whole. When a class arrives
together, that takes longer than their pages do.
"""

import gzip
from functools import cache

import plotly
from plotly.offline import get_plotlyjs
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PLOTLY_ROUTE = "_logitlab/plotly.min.js"
PLOTLY_ADDRESS = f"{PLOTLY_ROUTE}?v={plotly.__version__}"  # so a browser may keep it for a year
# Chromium then compiles Plotly on another thread, and not piece by piece while it draws a chart.
COMPILE_AT_ONCE = "//# allFunctionsCalledOnLoad\n"
HEADERS = {
    "Cache-Control": "public, immutable, max-age=31536000",
    "Vary": "Accept-Encoding",
}
GZIP_HEADERS = HEADERS | {"Content-Encoding": "gzip"}
GZIP_LEVEL = 5
CACHE_BYTES = 10e6  # a file can be asked for under any number of paths

_cache: dict[str, tuple[bytes, str]] = {}  # by path: the gzipped content, and its type


def plotly_script(request: Request) -> Response:
    if _accepts_gzip(request.scope):
        return Response(compressed_plotly(), headers=GZIP_HEADERS, media_type="text/javascript")
    return Response(get_plotlyjs(), headers=HEADERS, media_type="text/javascript")


@cache
def compressed_plotly() -> bytes:
    return gzip.compress((COMPILE_AT_ONCE + get_plotlyjs()).encode(), GZIP_LEVEL)


def caching_files(app: ASGIApp) -> ASGIApp:
    """Middleware that keeps, gzipped, each file that `app` sends as immutable."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        path, held = scope["path"], list[Message]()

        async def send_unless_immutable(message: Message) -> None:
            if held or _starts_immutable_file(message):
                held.append(message)
            else:
                await send(message)

        if scope["method"] != "GET" or not _accepts_gzip(scope):
            return await app(scope, receive, send)
        if path not in _cache:
            has_room = sum(len(content) for content, _ in _cache.values()) < CACHE_BYTES
            await app(scope, receive, send_unless_immutable if has_room else send)
            if not held:
                return None
            packed = gzip.compress(b"".join(part["body"] for part in held[1:]), GZIP_LEVEL)
            _cache[path] = packed, Headers(scope=held[0])["content-type"]
        content, kind = _cache[path]
        return await Response(content, headers=GZIP_HEADERS, media_type=kind)(scope, receive, send)

    return middleware


def _accepts_gzip(scope: Scope) -> bool:
    return "gzip" in Headers(scope=scope).get("accept-encoding", "")


def _starts_immutable_file(message: Message) -> bool:
    headers = Headers(raw=list(message.get("headers", ())))
    return (
        message.get("status") == 200
        and "content-type" in headers
        and "immutable" in headers.get("cache-control", "")
        and "content-encoding" not in headers
    )
