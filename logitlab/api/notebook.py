"""The one copy of Plotly that a Jupyter notebook holds for all of its views.

A kernel is not told when outputs are cleared. So the copy does not stay with the first view: it
moves to each view that is shown, and showing any view mends a notebook that has lost it.
"""

from functools import cache
from typing import Any

from IPython import get_ipython
from IPython.display import DisplayHandle, display

from logitlab.kit.html.markup import packed_plotly

EMPTY = {"text/html": ""}


def outputs_share_a_page() -> bool:
    """Whether this is Jupyter's own shell. Colab and others, which isolate outputs, subclass it."""
    return type(get_ipython()).__name__ == "ZMQInteractiveShell"


class SharedPlotly:
    """An unseen output before each view. The newest of them holds Plotly."""

    def __init__(self) -> None:
        self._outputs: list[tuple[str | None, DisplayHandle]] = []  # each with its cell's id
        get_ipython().events.register("pre_run_cell", self._forget_removed_outputs)

    def move_here(self) -> None:
        output = display(_holding_plotly(), raw=True, display_id=True)
        if self._outputs:
            self._outputs[-1][1].update(EMPTY, raw=True)
        self._outputs.append((_request().get("cellId"), output))

    def _forget_removed_outputs(self, _: object) -> None:
        """Hands Plotly back to an earlier view if its cell is being run again, or was deleted."""
        removed = {_request().get("cellId"), *_request().get("deletedCells", ())} - {None}
        kept = [(cell, output) for cell, output in self._outputs if cell not in removed]
        if kept and kept[-1] != self._outputs[-1]:
            kept[-1][1].update(_holding_plotly(), raw=True)
        self._outputs = kept


@cache
def shared_plotly() -> SharedPlotly:
    return SharedPlotly()


def _holding_plotly() -> dict[str, str]:
    return {"text/html": f'<script>window.logitlabPlotly = "{packed_plotly()}";</script>'}


def _request() -> dict[str, Any]:
    """What the front end said of the cell that is running."""
    return dict(get_ipython().parent_header.get("metadata", {}))
