"""Where the app's scripts and samples are, and starting its server."""

import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from runpy import run_module
from types import ModuleType

_PACKAGE = Path(__file__).resolve().parent
# It holds streamlit_app.py, pages/ and data/. The wheel puts them inside the package.
APP_FOLDER = _PACKAGE if (_PACKAGE / "streamlit_app.py").exists() else _PACKAGE.parent


def import_app(module: str) -> ModuleType:
    """Imports a module that brings in most of the app, with the garbage collector paused.

    Modules are no garbage, and scanning them slows the import and every later collection.
    """
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def start_app(arguments: list[str]) -> None:
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    for request in (signal.SIGINT, signal.SIGTERM):  # the server repeats one once it has stopped
        signal.signal(request, lambda *_: sys.exit())
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "streamlit_app.py"), *arguments]
    run_module("streamlit", run_name="__main__")
