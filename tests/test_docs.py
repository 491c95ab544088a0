"""The manual's links, labels and lists are current, and its examples run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from docs import settings_page
from logitlab.catalog import PAGES
from logitlab.cli import commands
from logitlab.sharing.links import FILE_PARAMETERS
from tests.helpers import study

ROOT = Path(__file__).parents[1]
MANUAL = {
    page: page.read_text("utf-8") for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
FOR_USERS = {
    page.name: text
    for page, text in MANUAL.items()
    if page.parent.name == "docs"
    and page.stem not in ("architecture", "maintaining", "performance")
}
EXAMPLE = re.compile(r"```(sh|python)\n(.*?)```", re.DOTALL)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", MANUAL[page.resolve()], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([\w./-]*)#?([\w-]*)', MANUAL[page]):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target)


def test_bold_words_are_labels_on_the_screen():
    with (ROOT / "logitlab/text/catalogues/ko.po").open("rb") as catalogue:
        on_screen = {message.id for message in read_po(catalogue)}
    bold = re.findall(r"\*\*([^*`]+)\*\*", " ".join(" ".join(FOR_USERS.values()).split()))
    assert {label for path in bold for label in path.split(" → ")} - on_screen == set()


def test_the_table_of_settings_is_current():
    assert FOR_USERS["settings.md"] == settings_page.settings_page(), "run `make settings`"


def test_every_tab_and_every_parameter_for_a_file_is_listed():
    text = FOR_USERS["links.md"]
    assert [name for names in FILE_PARAMETERS for name in names if f"`{name}`" not in text] == []
    for name, page in PAGES.items():
        assert f"| `/{name}` | `{'`, `'.join(page.tabs)}` |" in text


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, text in FOR_USERS.items() if EXAMPLE.search(text)])
def test_the_examples_run(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data" / "samples", tmp_path / "data" / "samples")
    monkeypatch.chdir(tmp_path)
    for language, code in EXAMPLE.findall(FOR_USERS[name]):
        if language == "python":
            exec(code, {})
        else:
            for _, command, *arguments in map(shlex.split, code.splitlines()):
                assert getattr(commands, command)(arguments) == 0


def test_the_example_of_a_tab_runs():
    exec(EXAMPLE.search(MANUAL[ROOT / "docs/architecture.md"])[2], names := {})
    lead, _ = names["COUNTS_TAB"].view(study("logistic", data="election", test_fraction=0.0))
    assert str(lead.text) == "The model learns from 944 cases."
