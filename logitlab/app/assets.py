"""The scripts and styles in `web/`."""

from pathlib import Path

# `st.html` takes a style sheet as a path; given as text, it is scanned at length on every run.
WEB = Path(__file__).with_name("web")


def asset(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")
