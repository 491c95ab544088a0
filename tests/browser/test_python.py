import subprocess
import sys
from urllib.parse import urlsplit

import nbformat
import psutil
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from tests.browser.driving import ROOT

OPENING = """
import sys, webbrowser, logitlab, pandas
webbrowser.open = lambda address: print(address, flush=True)
people = pandas.read_csv(sys.argv[1])
logitlab.explore(people, "Survived", model="boosting", max_depth=5).open()
logitlab.explore(people.head(200), "Sex", features=["Age", "Fare"]).open()
input()
"""


def test_an_executed_notebook_draws_its_views_with_no_network(visit, saved, tmp_path):
    cells = [
        f"import logitlab; lab = logitlab.explore({str(saved())!r}, 'Survived', model='boosting')",
        "lab.view('tree', round=2)",
        "lab.view('effects', effect='Sex')",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    assert len(nbformat.writes(notebook)) < 2.5e6
    # The other templates fetch scripts of their own.
    html, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    (page := tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{html}", "utf-8")
    visitor = visit(page.as_uri(), offline=True)
    visitor.page.goto(page.as_uri())
    tree, effects = visitor.page.main_frame.child_frames
    for frame, drawn in ((tree, "Sex is"), (effects, "What matters most")):
        frame.locator("svg text").filter(has_text=drawn).first.wait_for()
        frame.wait_for_function("Math.abs(document.body.scrollHeight - innerHeight) < 3")
    assert "trust it" not in visitor.page.inner_text("body")
    del notebook.cells[-1]  # which holds Plotly
    page.write_text(HTMLExporter(template_name="basic").from_notebook_node(notebook)[0], "utf-8")
    visitor.page.reload()
    visitor.page.main_frame.child_frames[0].get_by_text("The charts cannot be drawn").wait_for()


def test_open_shows_the_app_with_the_frame_until_python_exits(visit, saved):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", OPENING, saved()], cwd=ROOT, **pipes) as python:
        trees, linear = (python.stdout.readline().strip() for _ in range(2))
        (server,) = psutil.Process(python.pid).children()
        listening = [each.laddr for each in server.net_connections() if each.status == "LISTEN"]
        assert listening == [("127.0.0.1", urlsplit(trees).port)]
        visitor = visit(f"http://{urlsplit(trees).netloc}").open(trees)
        assert "DataFrame: predicting “Survived”" in visitor.text
        assert visitor.page.locator(".st-key-max_depth input[type=text]").input_value() == "5"
        assert "“Sex” (2 classes) from 2 predictors; 200 rows." in visitor.open(linear).text
        visitor.page.reload()
        assert visitor.settle().charts
        python.communicate("\n")
    server.wait(30)
