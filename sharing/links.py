"""A view ↔ query parameters. Every released parameter keeps its name and meaning."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qs, urlencode

from analysis import settings as S
from analysis.pages import Page
from analysis.settings.kinds import Settings
from sharing.packing import DamagedError, from_text, inflate, to_text
from text.lists import listed, quoted

VERSION = "1"
LONGEST_LINK = 8000
LONGEST_QUERY = LONGEST_LINK - 200  # the rest is for the host's name and the page's
LARGEST_PACKED_SETTINGS = 500_000
PACKED = "z"
DATA_PARAMETERS = {"fingerprint": "file", "inline": "rows", "stored": "store"}

Parameters = dict[str, list[str]]


@dataclass(frozen=True)
class DataReference:
    """How a link speaks of the user's own data. The fingerprint only recognises the file."""

    fingerprint: str = ""
    inline: str = ""
    stored: str = ""


@dataclass(frozen=True)
class Link:
    chosen: dict[str, Any] = field(default_factory=dict)
    data: DataReference = DataReference()
    problems: list[str] = field(default_factory=list)


def query_of(parameters: Mapping[str, Sequence[str]]) -> str:
    return urlencode(parameters, doseq=True)


def parameters_of(query: str) -> Parameters:
    return parse_qs(query, keep_blank_values=True)


def write_link(page: Page, settings: Settings, data: DataReference) -> Parameters:
    """Defaults are written too, so that a later release may change them."""
    outside = {"v": [VERSION], S.DATA.key: [settings[S.DATA]]}
    inside = {s.key: s.format(settings[s]) for s in page.settings if s is not S.DATA}
    named = {
        name: [value] for part, name in DATA_PARAMETERS.items() if (value := getattr(data, part))
    }
    named = named if settings[S.DATA] == S.FILE else {}
    parameters = outside | inside | named
    if len(query_of(parameters)) > LONGEST_QUERY:
        parameters = (
            outside | {PACKED: [to_text(zlib.compress(query_of(inside).encode(), 9))]} | named
        )
    if len(query_of(parameters)) > LONGEST_QUERY and data.inline:
        return write_link(page, settings, replace(data, inline=""))
    return parameters


def read_link(page: Page, parameters: Mapping[str, Sequence[str]]) -> Link:
    """Whatever is wrong is named, and the rest applies."""
    given, problems = dict(parameters), []
    if (version := given.pop("v", [VERSION])[0]) != VERSION:
        problems.append(
            f"The link's version v is {quoted(version)}, but this app knows only {VERSION}; the"
            " view may differ."
        )
    if packed := given.pop(PACKED, None):
        try:
            given = {
                **parameters_of(
                    inflate(from_text(packed[0]), LARGEST_PACKED_SETTINGS).decode(errors="replace")
                ),
                **given,
            }
        except DamagedError:
            problems.append(
                f"The link's settings ({PACKED}) are damaged or cut short, so the defaults are"
                " used."
            )
    data = DataReference(
        **{part: given.pop(name, [""])[0] for part, name in DATA_PARAMETERS.items()}
    )

    chosen: dict[str, Any] = {} if data == DataReference() else {S.DATA.key: S.FILE}
    for setting in page.settings:
        if texts := given.pop(setting.key, None):
            try:
                chosen[setting.key] = setting.parse(texts)
            except ValueError as error:
                problems.append(
                    f"The link's {setting.key} = {listed(texts)} was ignored: it must be {error}."
                )
    if given:
        problems.append(
            f"Ignored in the link, because this page has no such setting: {listed(given, 12)}."
        )
    return Link(chosen, data, problems)
