"""What a browser tab keeps of a visit, so that a reload loses no choice. It holds no upload."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from logitlab.catalog import PAGES, TRAINED, trained_form_of
from logitlab.kit.samples import SAMPLES
from logitlab.sharing.links import DataReference
from logitlab.visit.choices import ALL, ChosenSettings
from logitlab.visit.own_files import Absence, OwnData, OwnFile, id_of
from logitlab.visit.visit import Visit

MOST_DATA_SETS, MOST_ADDRESSES = 20, 200
KEPT = {each.key: each for each in ALL}


def snapshot_of(visit: Visit) -> str:
    changed = [data for data, chosen in visit.chosen.items() if chosen != ChosenSettings()]
    recent = changed[-MOST_DATA_SETS:]
    model = visit.models.shown
    in_use = {*recent, visit.followed, *visit.page_data.values()}
    return json.dumps(
        {
            "followed": visit.followed,
            "pinned": visit.page_data,
            "tabs": visit.tabs,
            "own": [_file_record(own) for data, own in visit.own.items() if data in in_use],
            "model": model and _file_record(model),
            "chosen": {data: _record_of(visit.chosen[data]) for data in recent},
            "written": visit.history.written[-MOST_ADDRESSES:],
        }
    )


def _file_record(own: OwnFile) -> dict[str, Any]:
    return {"name": own.name, "was_here": own.is_here, "linked": asdict(own.linked)}


def _record_of(chosen: ChosenSettings) -> dict[str, Any]:
    return {
        "values": _written(chosen.values),
        "shown": _written(chosen.shown),
        "put_by": [[*tie, _written(values)] for tie, values in chosen.set_aside.items()],
        "chosen_on": chosen.chosen_on,
        "without_back": chosen.without_back and _record_of(chosen.without_back),
        "origin": chosen.origin,
        "dismissed": sorted(chosen.dismissed),
    }


def _written(values: dict[str, Any]) -> dict[str, list[str]]:
    return {key: KEPT[key].format(value) for key, value in values.items()}


def _read(texts: dict[str, list[str]]) -> dict[str, Any]:
    """Parses stored values as strictly as a link's, since a browser can send anything."""
    return {key: KEPT[key].parse(list(map(str, each))) for key, each in texts.items()}


def restore(visit: Visit, snapshot: str, cause: Absence) -> None:
    """Fills in what the address could not say. A snapshot that cannot be read is ignored."""
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        kept = json.loads(snapshot)
        for record in kept["own"]:
            _restore_own(visit, record, cause)
        if record := kept.get("model"):
            _restore_model(visit, record, cause)
        known = {*SAMPLES, *visit.own}
        visit.history.written = [
            (int(identity), int(origin)) for identity, origin in kept["written"]
        ]
        for data in known & kept["chosen"].keys():
            _restore_choices(visit, data, kept["chosen"][data])
        _restore_pages(visit, kept, known)
        if own := visit.own.get(visit.data):
            visit.notices += filter(None, [own.why_excerpt])


def _reference_in(record: dict[str, Any]) -> DataReference:
    return DataReference(**{part: str(text) for part, text in record["linked"].items()})


def _restore_own(visit: Visit, record: dict[str, Any], cause: Absence) -> None:
    linked = _reference_in(record)
    own = visit.own.setdefault(id_of(linked), OwnData(linked))
    own.name = own.name or str(record["name"])
    if not (own.is_here or own.failure):
        own.fetch(linked)
    if own.name:
        own.absence = cause if record["was_here"] else Absence.REMOVED


def _restore_model(visit: Visit, record: dict[str, Any], cause: Absence) -> None:
    """Restores the trained model. On its own page, the address has said whether it is shown."""
    linked = _reference_in(record)
    if TRAINED and not trained_form_of(visit.page):
        visit.models.follow(linked, TRAINED)
    model = visit.models.known_as(linked)
    model.name = str(record["name"]) or model.name
    if model.name:
        model.absence = cause if record["was_here"] else Absence.REMOVED


def _choices_in(record: dict[str, Any]) -> ChosenSettings:
    without_back = record.get("without_back")
    return ChosenSettings(
        values=_read(record["values"]),
        shown=_read(record["shown"]),
        set_aside={(key, value): _read(texts) for key, value, texts in record["put_by"]},
        chosen_on={key: str(name) for key, name in record.get("chosen_on", {}).items()},
        origin=int(record["origin"]),
        dismissed=set(map(str, record["dismissed"])),
        without_back=_choices_in(without_back) if without_back else None,
    )


def _restore_choices(visit: Visit, data: str, record: dict[str, Any]) -> None:
    chosen, newer = _choices_in(record), visit.chosen[data]
    if visit.page and data == visit.data:
        origins = visit.history.origins_of(visit.history.seen)
        chosen.arrive(visit.as_shown(visit.page), data, newer.as_shown, origins)
    else:
        chosen.values |= newer.values
    visit.chosen[data] = chosen


def _restore_pages(visit: Visit, kept: dict[str, Any], known: set[str]) -> None:
    page_data = {name: data for name, data in kept["pinned"].items() if data in known}
    if visit.page:
        page_data[visit.page.name] = visit.data
    visit.page_data = page_data
    if kept["followed"] in known:
        visit.followed = kept["followed"]
    visit.tabs = {
        name: tab for name, tab in kept["tabs"].items() if tab in PAGES[name].tabs
    } | visit.tabs
    for data in (visit.followed, visit.data):
        if data in visit.own:
            visit.own.missing = "" if visit.own[data].is_here else data
