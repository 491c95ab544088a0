"""The browser's scripts, compressed once and kept in memory.

Streamlit reads each from disk for every visitor and sends it whole. When a class arrives together,
that takes longer than their pages do.
"""

import gzip
from functools import cache
from pathlib import Path

import plotly
import streamlit
from starlette.requests import Request
from starlette.responses import FileResponse, Response

ROUTE = "static/js/{name}"
PLOTLY = Path(plotly.__file__).with_name("package_data") / "plotly.min.js"  # no CDN is asked
PLOTLY_ADDRESS = f"{ROUTE.format(name=PLOTLY.name)}?v={plotly.__version__}"
FRONT_END = Path(streamlit.__file__).with_name("static")
SCRIPTS = {path.name: path for path in (PLOTLY, *FRONT_END.glob("static/js/*.js"))}
# Chromium then compiles Plotly on another thread, and not piece by piece while it draws a chart.
COMPILE_AT_ONCE = b"//# allFunctionsCalledOnLoad\n"
FOR_A_YEAR = {  # every address names its version
    "Cache-Control": "public, immutable, max-age=31536000",
    "Vary": "Accept-Encoding",
}


async def script(request: Request) -> Response:
    if (path := SCRIPTS.get(request.path_params["name"])) is None:
        return Response(status_code=404)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(path, headers=FOR_A_YEAR, media_type="text/javascript")
    headers = FOR_A_YEAR | {"Content-Encoding": "gzip"}
    return Response(_packed(path), headers=headers, media_type="text/javascript")


def pack_the_largest() -> None:
    for path in (PLOTLY, *FRONT_END.glob("static/js/index.*.js")):
        _packed(path)


@cache
def _packed(path: Path) -> bytes:
    hint = COMPILE_AT_ONCE if path == PLOTLY else b""
    return gzip.compress(hint + path.read_bytes(), 5)


async def page_with_charts(_: Request) -> Response:
    """Streamlit's own page, with word to fetch Plotly while the rest is still being drawn."""
    early = f"<{PLOTLY_ADDRESS}>; rel=preload; as=script; fetchpriority=low"
    return FileResponse(
        FRONT_END / "index.html", headers={"Cache-Control": "no-cache", "Link": early}
    )
