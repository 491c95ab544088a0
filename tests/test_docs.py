"""The manual's lists are complete, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from logitlab.catalog import PAGES
from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.kit.samples import SAMPLES
from logitlab.sharing.links import DATA_PARAMETERS, MODEL_PARAMETERS, PINNED_PARAMETERS
from tests.helpers import study

ROOT = Path(__file__).parents[1]
MANUAL = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([\w./]*)#?([\w-]*)\)", page.read_text("utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target)


def test_the_example_of_a_tab_runs():
    example = re.search(
        r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.S
    )
    exec(example[1], names := {})
    lead, _ = names["COUNTS_TAB"].view(study("logistic", data="election", test_fraction=0.0))
    assert str(lead.text) == "The model learns from 944 cases."


def test_the_reference_lists_every_link_parameter_sample_and_tab():
    text = (ROOT / "docs/reference.md").read_text("utf-8").partition("## Link parameters")[2]
    keys = {setting.key for page in (*PAGES.values(), TRAINED_PAGE) for setting in page.settings}
    names = {
        *keys,
        *SAMPLES,
        *DATA_PARAMETERS.values(),
        *MODEL_PARAMETERS.values(),
        *PINNED_PARAMETERS.values(),
    }
    assert names - set(re.findall(r"`(\w+)`", text)) == set()
    for name, page in PAGES.items():
        assert f"| `/{name}` | `{'`, `'.join(page.tabs)}` |" in text
