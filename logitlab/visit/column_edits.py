"""Applying the edits that a browser reports from the Data page's table of columns."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from logitlab.errors import DataError
from logitlab.features.setup.columns_tab import Inspection, offers_by_column
from logitlab.features.setup.page import DATASET
from logitlab.features.setup.roles_view import (
    kind_changes,
    offered_roles,
    role_changes,
    tick_changes,
)
from logitlab.kit.setting_types import Changes
from logitlab.preparing.target import ContinuousTargetError
from logitlab.text.message import NOTHING, Message, sentences
from logitlab.visit.scene import subject_of
from logitlab.visit.visit import Visit

# As columns.js sends it: an `id` and an `action`, with `ticks`, or a `value` and its `column`.
Edit = Mapping[str, Any]


@dataclass
class ColumnEdits:
    """How far one browser's edits have been applied. It repeats each until it has heard so."""

    applied: int = 0  # the last one's id
    refusal: Message = NOTHING  # of those in the last message
    # A run that has been replaced may still be applying the earlier edits.
    lock: threading.Lock = field(default_factory=threading.Lock)

    def apply(self, visit: Visit, edits: Sequence[Edit]) -> None:
        """Applies the new edits in order, each to the settings that those before it left."""
        with self.lock:
            if not (new := [edit for edit in edits if edit["id"] > self.applied]):
                return
            # The browser shows a refusal once it hears of the edit, which it still repeats.
            refusals = [self.refusal] if len(new) < len(edits) else []
            for edit in _with_ticks_merged(new):
                try:
                    _apply(visit, edit)
                except DataError as error:
                    refusals.append(error.message)
            self.applied, self.refusal = new[-1]["id"], sentences(*refusals)


def _with_ticks_merged(edits: Sequence[Edit]) -> Iterator[Edit]:
    for action, run in groupby(edits, key=lambda edit: edit["action"]):
        if action == "tick":
            yield {"action": action, "ticks": [tick for edit in run for tick in edit["ticks"]]}
        else:
            yield from run


def _apply(visit: Visit, edit: Edit) -> None:
    """Raises DataError, and changes nothing, for a role that would leave no model to fit."""
    shown = subject_of(visit.look(DATASET)) if visit.page is DATASET else None
    if not (shown and (changes := _changes(shown, edit))):
        return
    if edit["action"] == "role" and shown.study:
        refusal = visit.preview(changes).refusal
        if refusal and not isinstance(refusal, ContinuousTargetError):  # the page offers a cut
            raise refusal
    visit.choose(changes)


def _changes(shown: Inspection, edit: Edit) -> Changes:
    """An edit's changes; none if its column or its offer has gone in the meantime."""
    table, settings = shown.table, shown.settings
    match edit:
        case {"action": "tick", "ticks": ticks}:
            return tick_changes(table, settings, dict(ticks))
        case {"action": "offer", "value": key}:
            offers = (offer for each in offers_by_column(shown).values() for offer in each)
            return next((offer.changes for offer in offers if offer.key == key), {})
        case {"action": "kind", "column": name, "value": kind} if name in table.columns:
            return kind_changes(table, settings, name, kind)
        case {"action": "role", "column": name, "value": role} if name in table.columns:
            is_offered = role in offered_roles(table.columns[name])
            return role_changes(table, settings, name, role) if is_offered else {}
    return {}
