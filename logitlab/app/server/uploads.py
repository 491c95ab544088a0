"""Uploads within the memory's budget: Streamlit would take any number, and keep them all."""

import sys
from collections.abc import Callable
from contextlib import suppress

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import config
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import DeletedFile, UploadedFile

from logitlab.app.server.sessions import session_at
from logitlab.app.session import session
from logitlab.app.text import literal
from logitlab.errors import DataError, StoppedError
from logitlab.limits import jobs, memory, sizes
from logitlab.text.message import Message, say

LARGEST_UPLOAD = "server.maxUploadSize"
NO_ROOM = 507  # browser.js answers it by asking for the page, which says why
FULL = say(
    "The server has no room for that file just now, so it was not taken; try again in a few"
    " minutes, or with a smaller file."
)


def prepare() -> None:
    MultiPartParser.spool_max_size = sys.maxsize  # or an upload would pass through the disk
    with suppress(DataError):
        if not config.is_manually_set(LARGEST_UPLOAD):
            config.set_option(LARGEST_UPLOAD, sizes.MEGABYTES.value)


def within_budget(receive_file: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        request, largest = Request(scope, receive), sizes.MEGABYTES.value * 10**6
        size = min(int(request.headers.get("content-length", largest)), largest)
        now = session_at(request.path_params["session_id"])
        with jobs.job(keeps_claims=True):
            try:
                # With room to read it. A stranger's request is Streamlit's to refuse.
                needed = sizes.READING_BYTES_PER_BYTE * size if now else 0
                await run_in_threadpool(jobs.claim_memory, needed, memory.FOR_UPLOADS)
            except StoppedError:
                assert now
                now.upload_was_refused = True
                async for _ in request.stream():  # a browser reads no answer until it has sent all
                    pass
                await Response(status_code=NO_ROOM)(scope, receive, send)
            else:
                await receive_file(scope, receive, send)

    return guarded


def file_input(
    label: Message, key: str, on_change: Callable[[], None] | None = None
) -> UploadedFile | None:
    """Any ending is let in: the content says what a file is, and a refusal what to do about it.

    `key` must hold the session's `uploader_suffix`, because only a new key empties an uploader.
    """
    upload = st.file_uploader(
        literal(label), key=key, on_change=on_change, max_upload_size=sizes.MEGABYTES.value
    )
    if isinstance(st.session_state[key], DeletedFile):  # lost with an earlier session
        session().uploader_suffix += "-again"
        st.rerun()
    return upload


def forget_files_out_of_sight() -> None:
    """Streamlit's copies, when their uploader has gone. The visit keeps what it still needs."""
    now, context = session(), get_script_run_ctx()
    shown = {each.file_id for each in st.session_state.values() if isinstance(each, UploadedFile)}
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file_id in now.shown_uploads - shown:
            files.remove_file(context.session_id, file_id)
    now.shown_uploads = shown
