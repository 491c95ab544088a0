"""The app in a process of its own, handed its files through a pipe so that none is stored."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import IO, cast

from logitlab.errors import DataError
from logitlab.kit.files import File
from logitlab.launch import start_app
from logitlab.text.message import say
from logitlab.visit.own_files import PRELOADED

HOST, TIMEOUT_SECONDS = "127.0.0.1", 120


class Server:
    """The app's process. It ends when this Python does, which closes the pipe."""

    def __init__(self) -> None:
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.process = subprocess.Popen(
            [sys.executable, "-m", __name__, str(self.port)],
            cwd=Path(__file__).resolve().parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # interrupting a notebook's cell signals its whole group
        )
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not self._answers():
            if not self.is_running or time.monotonic() > deadline:
                self.process.kill()
                raise DataError(say("The app did not start; run logitlab to see why."))
            time.sleep(0.1)

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def _answers(self) -> bool:
        """Whether the app is ready. Its port is open some seconds before that."""
        with suppress(OSError), closing(HTTPConnection(HOST, self.port, TIMEOUT_SECONDS)) as app:
            app.request("GET", "/_logitlab/ready")
            return bool(app.getresponse())
        return False

    def hand_over(self, file: File) -> None:
        pipe = cast(IO[bytes], self.process.stdin)
        pipe.write(json.dumps([file.fingerprint, file.name, len(file.content)]).encode())
        pipe.write(b"\n" + file.content)
        pipe.flush()


_server: Server | None = None


def address_with(files: Iterable[File]) -> str:
    """Hands the files to this Python's one server, started if need be, and returns its address."""
    global _server
    if _server is None or not _server.is_running:
        _server = Server()
    for file in files:
        _server.hand_over(file)
    return f"http://{HOST}:{_server.port}"


def _receive(pipe: IO[bytes]) -> None:
    while line := pipe.readline():
        fingerprint, name, size = json.loads(line)
        PRELOADED[fingerprint] = File(name, pipe.read(size))
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_receive, args=[sys.stdin.buffer], daemon=True).start()
    start_app(
        [f"--server.port={sys.argv[1]}", f"--server.address={HOST}", "--server.headless=true"]
    )
