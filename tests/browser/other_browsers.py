"""Driving Debian's WebKit and Firefox, which are not the builds that Playwright needs.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its own Marionette socket, since
Debian has no geckodriver to translate.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection

from tests.browser.driving import free_port, listening
from tests.browser.hosts import installed

TIMEOUT_SECONDS = 120
PATHS = {  # of the commands over HTTP, by Marionette's names
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "ElementSendKeys": "element/{id}/value",
}
CAPABILITIES = {"acceptInsecureCerts": True}


class Window:
    """A browser's window. `send(command, **parameters)` returns a WebDriver command's value."""

    def __init__(self, send):
        self.send = send

    def open(self, address):
        self.send("Navigate", url=address)

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def wait_for(self, expression):
        """The expression's value, once it is true."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (value := self.evaluate(expression)):
            assert time.monotonic() < deadline, (
                expression,
                self.evaluate("document.body.innerText"),
            )
            time.sleep(0.2)
        return value

    def wait_for_text(self, text):
        self.wait_for(f"document.body.innerText.includes({json.dumps(text)})")

    def upload(self, path):
        (element,) = self.wait_for("document.querySelector('input[type=file]')").values()
        self.send("ElementSendKeys", id=element, text=str(path))

    def point_at(self, element, share=0.5):
        """Moves the mouse to a share of the width of the element that an expression gives."""
        box = self.wait_for(f"{element}?.getBoundingClientRect().toJSON()")
        x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
        self.mouse("pointerMove", x=round(x), y=round(y))

    def mouse(self, kind, **details):
        action = {"type": kind, "button": 0, **details}
        self.send(
            "PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": [action]}]
        )

    def click(self):
        self.mouse("pointerDown")
        self.mouse("pointerUp")


@contextmanager
def virtual_screen():
    """Yields the name of an X display, since WebKit has no headless mode."""
    command = [installed("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextmanager
def webkit(home):
    port = free_port()
    command = [installed("WebKitWebDriver"), "--host=127.0.0.1", f"--port={port}"]

    def request(method, path, body):
        connection = HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
        connection.request(method, path, body and json.dumps(body))
        with connection.getresponse() as answer:
            value = json.load(answer)["value"]
        connection.close()
        assert answer.status == 200, value
        return value

    def send(name, **parameters):
        return request("POST", f"{session}/{PATHS[name].format(**parameters)}", parameters)

    # Without a GPU, and for a page that lives for seconds, compositing and optimising only cost.
    frugal = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "JSC_useDFGJIT": "0"}
    options = {"webkitgtk:browserOptions": {"args": ["--automation"]}}
    with virtual_screen() as display:
        environment = os.environ | frugal | {"DISPLAY": display, "HOME": str(home)}
        with listening(command, port, env=environment):
            wanted = {"capabilities": {"alwaysMatch": CAPABILITIES | options}}
            session = f"/session/{request('POST', '/session', wanted)['sessionId']}"
            try:
                yield Window(send)
            finally:
                request("DELETE", session, None)


@contextmanager
def firefox(home):
    port = free_port()
    preferences = {
        "marionette.port": port,
        "network.dns.disabled": True,  # so that it calls none of Mozilla's services
        # These spare the CPU: no optimising compiler, no spare processes, and fewer paintings.
        "javascript.options.ion": False,
        "fission.autostart": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "layout.frame_rate": 10,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
    (home / "user.js").write_text("\n".join(lines))
    command = [installed("firefox-esr"), "--headless", "--marionette", "--profile", home]

    def receive():
        length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
        return json.loads(stream.read(int(length)))

    def send(name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters])
        connection.sendall(f"{len(message)}:{message}".encode())
        *_, error, result = receive()
        assert not error, error
        return result.get("value")

    with (
        listening(command, port, env=os.environ | {"HOME": str(home)}),
        socket.create_connection(("127.0.0.1", port), TIMEOUT_SECONDS) as connection,
        connection.makefile("rb") as stream,
    ):
        receive()  # its greeting
        send("NewSession", **CAPABILITIES)
        yield Window(send)
