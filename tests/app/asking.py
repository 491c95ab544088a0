"""Asking an ASGI application for one answer, without a server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from starlette.datastructures import Headers


def run_apart(coroutine):
    with ThreadPoolExecutor(1) as pool:  # Playwright may be using this thread's loop
        return pool.submit(asyncio.run, coroutine).result()


def answer_of(app, method, path, headers, body=b""):
    scope = {"type": "http", "method": method, "path": path, "headers": Headers(headers).raw}
    sent = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent.append(message)

    run_apart(app(scope | {"query_string": b""}, receive, send))
    start, *parts = sent
    content = b"".join(part["body"] for part in parts)
    return SimpleNamespace(status=start["status"], headers=Headers(scope=start), body=content)
