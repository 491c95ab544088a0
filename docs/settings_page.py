"""Writes docs/settings.md from the settings' declarations: `make settings`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from logitlab.api.options import OPTIONS
from logitlab.catalog import MODEL_PAGES, PAGES, SETTINGS
from logitlab.cli.flags import flag
from logitlab.kit.setting_types import Choice, Flag, Names, Number, Setting

PATH = Path(__file__).with_name("settings.md")
NO_BOUND = 1e9  # a bound this far out only keeps the arithmetic finite
INTRODUCTION = """\
<!-- Written by docs/settings_page.py. Change a setting's declaration, and run `make settings`. -->
# Settings

A setting has one key. `max_depth` is `max_depth=4` in [a link](links.md) and in
[Python](python.md), and `--max-depth 4` in a command. A key without a flag works only in links.

- A list repeats its parameter in a link, as in `features=age&features=sex`. In a command its values
  follow one flag, as in `--features age sex`.
- A switch is `1` or `0` in a link, `True` or `False` in Python, and `--balance` or `--no-balance`
  in a command.
- Where no default is given, the setting is off or the app chooses from the data. Samples can start
  from other values.
"""
TABLE_HEAD = "| Key, flag | On screen | Values | Default | Meaning |\n|---|---|---|---|---|"


def code(texts: Iterable[str]) -> str:
    return ", ".join(f"`{text}`" for text in texts if text)


def values_of(setting: Setting[Any]) -> str:
    match setting:
        case Choice():
            return code(setting.options)
        case Flag():
            return "switch"
        case Names():
            return "list"
        case Number() if setting.high < NO_BOUND:
            return f"{setting.low:,.10g} to {setting.high:,.10g}"
        case Number():
            return f"{setting.low:,.10g} or more" if setting.low > -NO_BOUND else "number"
    return "text"


def row_of(setting: Setting[Any]) -> str:
    names = code([setting.key, flag(setting.key)] if setting.key in OPTIONS else [setting.key])
    label, meaning = (re.sub(r"([|*<])", r"\\\1", str(t)) for t in (setting.label, setting.help))
    default = code(setting.format(setting.default))
    return f"| {names} | {label} | {values_of(setting)} | {default} | {meaning} |"


def heading_of(setting: Setting[Any]) -> str:
    """The pages that have the setting."""
    pages = [name for name, page in PAGES.items() if setting in page.settings]
    if pages == list(PAGES):
        return "The data, on every page"
    if pages == list(MODEL_PAGES):
        return "Every model page"
    return f"On {code(f'/{name}' for name in pages)}" if pages else "A trained model"


def settings_page() -> str:
    rows = defaultdict(list)
    for setting in SETTINGS.values():
        rows[heading_of(setting)].append(row_of(setting))
    sections = (
        "\n".join([f"## {heading}", "", TABLE_HEAD, *rows[heading], ""])
        for heading in sorted(rows, key=lambda heading: heading.startswith(("On ", "A ")))
    )
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    PATH.write_text(settings_page(), encoding="utf-8")
