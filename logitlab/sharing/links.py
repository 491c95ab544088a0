"""A view ↔ query parameters. Every released parameter keeps its name and meaning."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlencode

from logitlab.catalog import trained_form_of
from logitlab.features.regularization.settings import L1_RATIO
from logitlab.kit import settings as S
from logitlab.kit.page import Page
from logitlab.kit.setting_types import Setting, Settings, SomeSettings, UnreadableError
from logitlab.sharing.packing import DamagedError, from_text, inflate, to_text
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say

# What a short link means by leaving a setting out: the defaults, and each sample's starting values,
# of the release that introduced short links. The file never changes, so that the defaults can. A
# setting that it lacks is left out only when it is empty.
SHORT_LINK_DEFAULTS = Path(__file__).with_name("short_link_defaults.json")
_FROZEN = json.loads(SHORT_LINK_DEFAULTS.read_bytes())


VERSION = "1"
SHORT_VERSION = "2"  # what it leaves out has the value in SHORT_LINK_DEFAULTS
LONGEST_LINK = 8000
LONGEST_QUERY = LONGEST_LINK - 200  # the rest is for the host's name and the page's
LARGEST_PACKED_SETTINGS = 500_000
PACKED = "z"

Parameters = dict[str, list[str]]


# A tab whose numbers ignore these may still mention them, or draw them.
REMARKED_ON = (*S.ADDITIONS, S.BALANCE, S.THRESHOLD, L1_RATIO)


def _short_link_default(key: str, data: str) -> list[str]:
    value = _FROZEN["samples"].get(data, {}).get(key, _FROZEN["settings"].get(key, ""))
    return [value] if isinstance(value, str) else list(value)


@dataclass(frozen=True)
class DataReference:
    """A user's data or model in a link: a fingerprint, and perhaps its content or store id."""

    fingerprint: str = ""
    inline: str = ""
    stored: str = ""

    @property
    def has_content(self) -> bool:
        return bool(self.inline or self.stored)


class FileParameters(NamedTuple):
    """The names of the parameters that hold the parts of a `DataReference`."""

    fingerprint: str
    inline: str
    stored: str

    def write(self, reference: DataReference | None) -> Parameters:
        parts = astuple(reference or DataReference())
        return {name: [part] for name, part in zip(self, parts, strict=True) if part}

    def pop_from(self, given: dict[str, Sequence[str]]) -> DataReference | None:
        parts = [given.pop(name, [""])[0] for name in self]
        return DataReference(*parts) if any(parts) else None

    def has_content(self, link: Parameters) -> bool:
        return self.inline in link or self.stored in link


DATA_PARAMETERS = FileParameters("file", "rows", "store")
MODEL_PARAMETERS = FileParameters("trained", "trained_trees", "trained_store")
PINNED_PARAMETERS = FileParameters("pinned", "pinned_trees", "pinned_store")
FILE_PARAMETERS = (DATA_PARAMETERS, MODEL_PARAMETERS, PINNED_PARAMETERS)


@dataclass(frozen=True)
class Link:
    chosen: dict[str, Any] = field(default_factory=dict)
    data: DataReference = DataReference()
    problems: list[Message] = field(default_factory=list)
    model: DataReference | None = None  # that was trained elsewhere
    pinned: DataReference | None = None  # another such model, which that one is compared with


def query_of(parameters: Mapping[str, Sequence[str]]) -> str:
    return urlencode(parameters, doseq=True)


def identity_of(address: Parameters) -> int:
    """A hash of the address, the same in any order of its parameters and on any server."""
    return zlib.crc32(query_of(dict(sorted(address.items()))).encode())


def parameters_of(query: str) -> Parameters:
    return parse_qs(query, keep_blank_values=True)


def write_link(
    page: Page[Any],
    settings: Settings,
    data: DataReference,
    model: DataReference | None = None,
    pinned: DataReference | None = None,
) -> Parameters:
    """A view's parameters. Defaults are written too, so that a later release may change them."""
    outside = {"v": [VERSION], S.DATA.key: [settings[S.DATA]]}
    inside = {s.key: s.format(settings[s]) for s in page.settings if s is not S.DATA}
    named = DATA_PARAMETERS.write(data) if settings[S.DATA] == S.FILE else {}
    named |= MODEL_PARAMETERS.write(model) | PINNED_PARAMETERS.write(pinned)
    parameters = outside | inside | named
    if len(query_of(parameters)) <= LONGEST_QUERY:
        return parameters
    packed = outside | _packed(inside) | named
    is_too_long = len(query_of(packed)) > LONGEST_QUERY
    if is_too_long and pinned and pinned.inline:
        return write_link(page, settings, data, model, replace(pinned, inline=""))
    if is_too_long and data.inline:
        return write_link(page, settings, replace(data, inline=""), model, pinned)
    if is_too_long and model and model.inline:
        return write_link(page, settings, data, replace(model, inline=""), pinned)
    return packed


def _packed(settings: Parameters) -> Parameters:
    return {PACKED: [to_text(zlib.compress(query_of(settings).encode(), 9))]}


def stored_in(link: Parameters) -> list[str]:
    """The ids in the store of the link's data and models."""
    return [entry for kind in FILE_PARAMETERS for entry in link.get(kind.stored, ())]


def read_link(page: Page[Any], parameters: Mapping[str, Sequence[str]]) -> Link:
    """Reads an address. What is wrong in it is named in `problems`, and the rest applies."""
    given, problems = unpacked(parameters)
    data, model, pinned = DATA_PARAMETERS.pop_from(given), None, None
    if (trained := trained_form_of(page)) and (model := MODEL_PARAMETERS.pop_from(given)):
        page, pinned = trained, PINNED_PARAMETERS.pop_from(given)
    chosen: dict[str, Any] = {S.DATA.key: S.FILE} if data else {}
    if SHORT_VERSION in parameters.get("v", ())[:1]:
        name = given.get(S.DATA.key, [""])[0]
        stated = (each for each in page.settings if each is not S.DATA)
        given = {each.key: _short_link_default(each.key, name) for each in stated} | given
    values, unread = _values(page.settings, given)
    return Link(chosen | values, data or DataReference(), problems + unread, model, pinned)


def read_settings(settings: Iterable[Setting[Any]], parameters: Parameters) -> Link:
    """As `read_link`, for an address that holds just these settings."""
    given, problems = unpacked(parameters)
    chosen, unread = _values(settings, given)
    return Link(chosen, problems=problems + unread)


def _values(
    settings: Iterable[Setting[Any]], given: dict[str, Sequence[str]]
) -> tuple[dict[str, Any], list[Message]]:
    chosen, problems = {}, []
    for setting in settings:
        if texts := given.pop(setting.key, None):
            try:
                chosen[setting.key] = setting.parse(texts)
            except UnreadableError as error:
                problems.append(
                    say(
                        "The link's {key} = {value} was ignored: it must be {expected}.",
                        key=setting.key,
                        value=listed(texts),
                        expected=error.expected,
                    )
                )
    if given:
        problems.append(
            say(
                "Ignored in the link, because this page has no such setting: {keys}.",
                keys=listed(given, 12),
            )
        )
    return chosen, problems


def unpacked(
    parameters: Mapping[str, Sequence[str]],
) -> tuple[dict[str, Sequence[str]], list[Message]]:
    """The parameters without the version and with packed settings spelt out; and any problems."""
    given, problems = dict(parameters), []
    if (version := given.pop("v", [VERSION])[0]) not in (VERSION, SHORT_VERSION):
        problems.append(
            say(
                "The link's version v is {version}, but this app knows only {known}; the view may"
                " differ.",
                version=quoted(version),
                known=", ".join([VERSION, SHORT_VERSION]),
            )
        )
    if packed := given.pop(PACKED, None):
        try:
            query = inflate(from_text(packed[0]), LARGEST_PACKED_SETTINGS).decode(errors="replace")
            given = {**parameters_of(query), **given}
        except DamagedError:
            problems.append(
                say(
                    "The link's settings ({key}) are damaged or cut short, so the defaults are"
                    " used.",
                    key=PACKED,
                )
            )
    return given, problems


def without_defaults(link: Parameters) -> Parameters:
    """The same view in version 2, which leaves out the values of SHORT_LINK_DEFAULTS."""
    whole = {key: list(texts) for key, texts in unpacked(link)[0].items()}
    data = whole[S.DATA.key][0]
    stated = {key: texts for key, texts in whole.items() if texts != _short_link_default(key, data)}
    return {"v": [SHORT_VERSION], **stated}


def short_link(page: Page[Any], link: Parameters) -> Parameters:
    """The link without the settings that its tab does not use, or that have their defaults."""
    stated, known = without_defaults(link), {each.key for each in page.settings}
    outside = {key: stated.pop(key) for key in ("v", S.DATA.key)}
    used = used_on(page, stated[S.TAB.key][0], outside[S.DATA.key][0])
    references = {key: texts for key, texts in stated.items() if key not in known}
    inside = {each.key: stated[each.key] for each in used if each.key in stated}
    return outside | min(inside, _packed(inside), key=lambda each: len(query_of(each))) | references


def used_on(page: Page[Any], name: str, data: str) -> SomeSettings:
    tab = page.tabs[name]
    of_tabs = {each for other in page.tabs.values() for each in other.settings}
    unused = {*(of_tabs - {*page.model_settings, *S.PREPARING}), *S.REPORTING}
    unused |= {*tab.ignores} - {*REMARKED_ON}
    unused -= {*tab.settings}
    if data == S.FILE:  # a file is not even opened without its target and features
        unused -= {*S.PREPARING}
    return tuple(each for each in page.settings if each not in unused and each is not S.DATA)
