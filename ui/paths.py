"""Paths below a page, such as /learn/boosting. Streamlit would answer them with a blank page."""

from pathlib import PurePath
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from views.exercises.sheet import EXERCISES_ROUTE
from views.lessons.course import LEARN_ROUTE
from views.pages import PAGES
from visit.learning import LESSON
from visit.working import EXERCISE

ROUTE = "{page}/{below:path}"
# The link parameters that a path's further parts stand for, by page.
PARTS = {
    PurePath(LEARN_ROUTE).stem: (LESSON.key, "stop"),
    PurePath(EXERCISES_ROUTE).stem: (EXERCISE,),
    **{PurePath(page.route).stem: (page.tab.key,) for page in PAGES.values()},
}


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
