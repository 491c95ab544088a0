"""Frames for a slider, or a point, that is still moving.

A run of the page costs the browser far more than the view costs the server. So a moving slider asks
a route of our own for the view alone. That changes nothing in the visit; letting go does.
"""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from logitlab.app.presenting import shown_parts
from logitlab.app.server import sessions
from logitlab.app.server.routes import FRAME_ROUTE
from logitlab.app.session import current_session
from logitlab.errors import DataError
from logitlab.kit.blocks import Words
from logitlab.kit.html.markup import html_of
from logitlab.kit.setting_types import Changes
from logitlab.limits.jobs import LongWorkError, job, queue_length
from logitlab.text.languages import translations
from logitlab.text.message import say, speaking
from logitlab.visit.scene import Scene, Shown
from logitlab.visit.visit import Visit

SLOWEST_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 2  # for a turn; by then the run of the page is as likely to answer
BUSY_RUNS = 2  # of pages; a frame would delay their answers
LONGEST_REQUEST = 1000
# What a slider says when it gets no more frames, by the answer's `wait`.
WAITING = {
    "busy": say("The server is busy, so the result updates when you release the slider."),
    "slow": say("This takes a while, so the result updates when you release the slider."),
    "unreachable": say(
        "Live updates are not getting through, so the result updates when you release the slider."
    ),
}

Showing = Callable[[Scene], dict[str, Shown]]
Frame = dict[str, Any]  # it may have the `parts` as HTML, and a reason to `wait` for the release

# More frames at once would only slow each other, and the pages that others are waiting for.
_drawing = asyncio.Semaphore(2)


class _TooSlowError(Exception):
    pass


@dataclass
class DraggableControls:
    """The sliders and points that can ask for frames."""

    changes: dict[str, Callable[[Any], Changes]] = field(default_factory=dict)  # by key
    applied: int = 0  # the stamp of the last move that was let go


def mover(key: str, changes: Callable[[Any], Changes]) -> dict[str, Any]:
    """Registers a slider or a point, and returns what live.js needs to ask for its frames.

    `changes` is called outside any run of the page, where no session is current.
    """
    session = current_session()
    draggable = session.part(DraggableControls)
    draggable.changes[key] = changes
    return {"key": key, "route": FRAME_ROUTE, "token": session.token, "applied": draggable.applied}


def acknowledge_move(stamp: int) -> None:
    draggable = current_session().part(DraggableControls)
    draggable.applied = max(draggable.applied, stamp)


async def answer_frame(request: Request) -> Response:
    try:
        if int(request.headers["content-length"]) > LONGEST_REQUEST:
            return Response(status_code=413)
        asked = json.loads(await request.body())
        session = sessions.session_with(asked["token"])
        changes = session.part(DraggableControls).changes[asked["key"]](asked["value"])
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError):
        return Response(status_code=400)
    with speaking(translations(session.language)):  # the pool's thread gets a copy of this context
        draw = partial(frame_of, session.visit, changes, partial(shown_parts, session))
        return JSONResponse(await in_turn(draw, is_last=asked.get("last") is True))


async def in_turn(draw: Callable[[], Frame], *, is_last: bool) -> Frame:
    """The frame; but a busy server draws only the last of a move.

    That one passes the queue of pages' runs, where the move's own may wait for seconds.
    """
    if not is_last and (_drawing.locked() or queue_length() >= BUSY_RUNS):
        return {"wait": "busy"}
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    async with _drawing:
        if time.monotonic() > deadline:
            return {"wait": "busy"}
        return await run_in_threadpool(draw)


def frame_of(visit: Visit, changes: Changes, shown: Showing) -> Frame:
    """The view's HTML under these changes, unless that takes too long."""
    deadline = time.monotonic() + SLOWEST_SECONDS

    def watcher(*_: object) -> None:
        if time.monotonic() > deadline:
            raise _TooSlowError

    try:
        with job(watcher=watcher, agreed_seconds=4 * SLOWEST_SECONDS, waits_for_numba=False):
            scene = visit.preview(changes)
            if scene.refusal:
                raise scene.refusal
            parts = shown(scene)
    except (_TooSlowError, LongWorkError, MemoryError):
        return {"wait": "slow"}
    except DataError as error:
        html = {"picture": html_of([Words(error.message, "warning")]), "rest": html_of([])}
        return {"parts": html}
    html = {name: part.html for name, part in parts.items()}
    return {"parts": html, "wait": "slow" if time.monotonic() > deadline else None}
