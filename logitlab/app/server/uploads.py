"""Uploaders, and keeping their files within the host's limits and off its disk."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.formparsers import MultiPartParser
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event
from streamlit.typing import UploadedFile

from logitlab.app import internals
from logitlab.app.server.sessions import session_named_in
from logitlab.app.session import current_session
from logitlab.app.text import literal
from logitlab.errors import StoppedError
from logitlab.kit.files import File
from logitlab.limits import jobs, memory, sizes
from logitlab.text.message import Message, say

NO_ROOM, NO_COOKIE = 507, 403
MULTIPART_BYTES = 2**20  # what a request may hold beside its file
# By status. After a refusal browser.js asks for the page, which says why.
REFUSALS = {
    NO_ROOM: say(
        "The server has no room for that file just now, so the upload was refused; try again in a"
        " few minutes, or with a smaller file."
    ),
    NO_COOKIE: say("Uploads need a cookie that browsers block inside other sites."),
}


@dataclass
class Uploads:
    """The state of one session's uploaders."""

    unread: File | None = None  # the data that was uploaded last, until a run has read it
    last_id: str = ""  # of that data
    keys: set[str] = field(default_factory=set)  # of the uploaders that Streamlit knows
    shown_ids: set[str] = field(default_factory=set)  # of the files that uploaders show
    refused_with: int | None = None  # a status in `REFUSALS`, until the page has explained it
    generation: int = 0  # a part of each uploader's key, since only a new key empties one


def uploads() -> Uploads:
    return current_session().part(Uploads)


def uploader_key(name: str) -> str:
    return f"{name}-{uploads().generation}"


def empty_uploaders() -> None:
    uploads().generation += 1


def keep_off_disk() -> None:
    MultiPartParser.spool_max_size = sys.maxsize


def within_limits(app: ASGIApp) -> ASGIApp:
    """Middleware that refuses a file that is too large, or that there is no memory to read."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        # An upload's address names its session. A stranger's is Streamlit's to refuse.
        sender = session_named_in(scope["path"])
        request, megabytes = Request(scope, receive), sizes.MEGABYTES.value
        # Streamlit's uploader counts in the larger megabyte.
        limited = RequestBodyLimitMiddleware(app, megabytes * 2**20 + MULTIPART_BYTES)
        if sender is None:
            return await limited(scope, receive, send)

        async def send_noting_refusal(event: Event) -> None:
            if event.get("status") in REFUSALS:
                sender.part(Uploads).refused_with = event["status"]
                async for _ in request.stream():  # a browser reads no answer until it has sent all
                    pass
            await send(event)

        largest = megabytes * 10**6
        size = min(int(request.headers.get("content-length", largest)), largest)
        with jobs.job(keeps_claims=True):
            try:
                needed = sizes.READING_BYTES_PER_BYTE * size
                await run_in_threadpool(jobs.claim_memory, needed, memory.FOR_UPLOADS)
            except StoppedError:
                await PlainTextResponse("No room", NO_ROOM)(scope, receive, send_noting_refusal)
            else:
                await limited(scope, receive, send_noting_refusal)

    return middleware


def file_input(
    label: Message, key: str, on_change: Callable[[], None] | None = None
) -> UploadedFile | None:
    """Draws an uploader under an `uploader_key`, and returns its file.

    Any ending is let in: the content says what a file is, and a refusal what to do about it.
    """
    uploads().keys.add(key)
    upload = st.file_uploader(
        literal(label), key=key, on_change=on_change, max_upload_size=sizes.MEGABYTES.value
    )
    if upload is None and st.session_state[key] is not None:  # lost with an earlier session
        empty_uploaders()
        st.rerun()
    return upload


def report_refused_upload() -> None:
    if status := uploads().refused_with:
        uploads().refused_with = None
        text = literal(REFUSALS[status])
        if status == NO_COOKIE and st.context.url:
            label = literal(say("Open the app in its own tab"))
            text += f" [{label}](<{st.context.url}>)"
        st.toast(text, duration="infinite")


def drop_hidden_uploads() -> None:
    """Drops Streamlit's copies of files whose uploader has gone. The visit keeps what it needs."""
    state = uploads()
    values = {key: st.session_state[key] for key in state.keys if key in st.session_state}
    shown = {each.file_id for each in values.values() if isinstance(each, UploadedFile)}
    internals.remove_uploads(state.shown_ids - shown)
    state.keys, state.shown_ids = set(values), shown
