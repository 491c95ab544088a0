"""Our styles and scripts ask no more than Streamlit's own do, which is Safari 16.4."""

import re

import pytest

from tests.browser.driving import ROOT

# Patterns for what came later, or has yet to come, by MDN's browser-compat-data.
NEWER_STYLES = [
    r"light-dark\(|\b(rgb|hsl|oklch)\(from\b",
    r"@(starting-style|scope|view-transition)|(?<!&)&\s*[.:>\[]",  # the last is nesting
    r":(open|popover-open|user-(in)?valid|details-content)\b",
    r"\b(text-wrap|field-sizing|content-visibility|contain-intrinsic-size|interpolate-size)",
    r"\b(anchor-name|scrollbar-gutter|transition-behavior|view-transition-name)|: safe ",
    r"(?<!-webkit-)line-clamp",
]
NEWER_SCRIPTS = [
    r"\.(groupBy|withResolvers|canParse|fromBase64|getOrInsert\w*|union|intersection|difference)\(",
    r"\b(Promise\.try|AbortSignal\.any|URL\.parse|RegExp\.escape|Iterator\.|Float16Array)",
    r"\.(keys|values|entries)\(\)\.(map|filter|find|some|every|forEach|toArray)\(",
    r"\b(requestIdleCallback|checkVisibility|showPopover|startViewTransition|moveBefore)\b",
    r"\b(setHTMLUnsafe|responseStatus|scrollend)\b",
]
NEEDS_A_PREFIX = ("backdrop-filter", "user-select")


def newer_features(source):
    found = [each[0] for each in re.finditer("|".join(NEWER_STYLES + NEWER_SCRIPTS), source)]
    return found + [
        name for name in NEEDS_A_PREFIX if source.count(name) > 2 * source.count(f"-webkit-{name}")
    ]


@pytest.mark.parametrize("ending", ["css", "js", "jinja"])
def test_nothing_is_newer_than_the_oldest_safari(ending):
    files = (ROOT / "logitlab").rglob(f"*.{ending}")
    found = {path.name: newer_features(path.read_text("utf-8")) for path in files}
    assert found
    assert {name: features for name, features in found.items() if features} == {}


def test_what_is_newer_is_found():
    styles = "p { color: light-dark(red, pink); backdrop-filter: blur(1px); & > b { top: 0 } }"
    assert newer_features(styles) == ["light-dark(", "& >", "backdrop-filter"]
    assert newer_features("Object.groupBy(rows, kind) && [1]") == [".groupBy("]
