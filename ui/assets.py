"""The scripts and styles that lie beside the modules of `ui`."""

from pathlib import Path


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def styles(name: str) -> str:
    return f"<style>{asset(name)}</style>"
