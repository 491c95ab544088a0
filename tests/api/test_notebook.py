"""Which outputs hold Plotly. tests/browser/test_python.py runs a real kernel."""

import pytest
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from logitlab.api.notebook import shared_plotly
from logitlab.api.view import View
from logitlab.text.message import say
from tests.helpers import study, view


class Notebook(DisplayPublisher):
    """Keeps each cell's outputs, as a front end does."""

    def run(self, cell, source, deleted=()):
        self.cells = {name: self.cells[name] for name in self.cells.keys() - {*deleted}}
        self.cells[cell] = self.running = {}
        self.shell.parent_header = {"metadata": {"cellId": cell, "deletedCells": deleted}}
        self.shell.run_cell(source).raise_error()
        return sorted(name for name, held in self.cells.items() if len(str(held)) > 1e6)

    def publish(self, data, transient=None, update=False, **_):
        name = (transient or {}).get("display_id", "view")
        for outputs in self.cells.values() if update else [self.running]:
            if name in outputs or not update:
                outputs[name] = data["text/html"]


@pytest.fixture
def notebook_of(tmp_path):
    def start(shell_name):
        shell = type(shell_name, (InteractiveShell,), {}).instance(
            config=Config(HistoryManager={"enabled": False}),
            ipython_dir=str(tmp_path),
            display_pub_class=Notebook,
            user_ns={"view": View(say("Model"), view(study("logistic")))},
        )
        shell.display_pub.cells = {}
        return shell.display_pub

    yield start
    shell = InteractiveShell.instance()
    shell.restore_sys_module_state()
    type(shell).clear_instance()
    shared_plotly.cache_clear()


def test_one_cell_holds_plotly_whatever_is_run_again_deleted_or_cleared(notebook_of):
    notebook = notebook_of("ZMQInteractiveShell")
    assert [notebook.run(cell, "view") for cell in "abcbb"] == [[cell] for cell in "abcbb"]
    assert notebook.run("b", "x = 1") == ["c"]
    assert notebook.run("d", "x = 2", deleted=["c"]) == ["a"]
    notebook.cells.clear()
    assert notebook.run("e", "view") == ["e"]
    assert notebook.run("f", "view.show(standalone=True)") == ["e", "f"]


def test_where_outputs_are_isolated_each_view_holds_its_own(notebook_of):
    notebook = notebook_of("DatabricksShell")
    notebook.run("a", "view")
    assert notebook.run("b", "view") == ["a", "b"]
