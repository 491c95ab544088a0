"""Preparing a new server for its first visit, so that this is like any other."""

import gc
import sys
import threading
from contextlib import suppress

from threadpoolctl import threadpool_limits

from core import precompile
from logitlab.app.pages import home, lab, learn  # noqa: F401  (they register their components)
from logitlab.app.server import uploads
from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.kit.html.markup import html_of
from logitlab.limits import host
from logitlab.limits.jobs import job
from logitlab.visit.scene import parts_of
from logitlab.visit.visit import Visit

FIRST_VISIT_SECONDS = 10  # compiling would slow whoever started the server and is waiting for it


def warm_up() -> None:
    """Applies the host's limits, draws the opening views, and has the kernels compiled later."""
    for mistake in host.mistakes():  # pages say it too, but the host may not be looking
        print(f"  {mistake}", file=sys.stderr)
    uploads.keep_off_disk()
    # Idle BLAS threads spin, at other visitors' cost. Folds and classes have their own threads.
    threadpool_limits(1, "blas")
    _draw_opening_views()
    gc.freeze()  # as `import_app` does, for the modules that the views have imported
    compiling = threading.Timer(FIRST_VISIT_SECONDS, precompile.warm_up)
    compiling.daemon = True
    compiling.start()


def _draw_opening_views() -> None:
    """Fills the cache, and makes the imports that a first view would wait for."""
    for each in PAGES.values():
        # The host's limits may refuse even a sample.
        with job(waits_for_numba=False), suppress(DataError):
            if not (scene := Visit().look(each)).refusal:
                html_of(parts_of(scene)["picture"])
