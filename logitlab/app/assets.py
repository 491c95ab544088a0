"""The scripts and styles in `web/`."""

from pathlib import Path


def asset(name: str) -> str:
    return (Path(__file__).with_name("web") / name).read_text(encoding="utf-8")


def styles(name: str) -> str:
    return f"<style>{asset(name)}</style>"
