"""Every message in the source can be extracted, and gets the values that it names."""

import ast
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract

ROOT = Path(__file__).parents[2]
FOLDERS = "logitlab pages"
FILES = [ROOT / "streamlit_app.py"]
FILES += [path for folder in FOLDERS.split() for path in sorted((ROOT / folder).rglob("*.py"))]
TEMPLATES = {"say": 1, "say_count": 2, "say_as": 2}
KEYWORDS = {"say": None, "say_count": (1, 2), "say_as": ((1, "c"), 2)}


@cache
def messages_in(path):
    calls = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call))
    return [call for call in calls if getattr(call.func, "id", "") in TEMPLATES]


def templates_of(call):
    """A sense is joined to its template, as gettext does."""
    texts = [ast.literal_eval(each) for each in call.args[: TEMPLATES[call.func.id]]]
    return [in_sense(*texts)] if call.func.id == "say_as" else texts


def in_sense(sense, template):
    return f"{sense}\x04{template}" if sense else template


@pytest.mark.slow
def test_babel_finds_every_template():
    written, extracted = set(), set()
    for path in FILES:
        written |= {text for call in messages_in(path) for text in templates_of(call)}
        with path.open("rb") as source:
            for _, found, _, sense in extract("python", source, KEYWORDS):
                extracted |= {in_sense(sense, found)} if isinstance(found, str) else set(found)
    assert written == extracted
    assert "Also applied:" in extracted


@pytest.mark.parametrize("folder", FOLDERS.split())
def test_every_name_in_a_template_has_a_value(folder):
    for path in (path for path in FILES if path.is_relative_to(ROOT / folder)):
        for call in messages_in(path):
            given = {keyword.arg for keyword in call.keywords}
            given |= {"count"} if call.func.id == "say_count" else set()
            parts = (part for text in templates_of(call) for part in Formatter().parse(text))
            named = {name for _, name, *_ in parts if name is not None}
            assert None in given or named <= given, (path, call.lineno)
