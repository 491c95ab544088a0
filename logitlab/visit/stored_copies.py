"""The copies of data that this browser has put in the store, with the codes that delete them."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field

from logitlab.sharing.store import Receipt, Store
from logitlab.visit.visit import Visit


@dataclass(frozen=True)
class Copy:
    receipt: Receipt
    name: str
    stored: float  # when


@dataclass
class StoredCopies:
    live: dict[str, Copy] = field(default_factory=dict)  # by id in the store
    gone: set[str] = field(default_factory=set)

    def add(self, receipt: Receipt, name: str, stored: float = 0) -> None:
        self.live.setdefault(receipt.id, Copy(receipt, name, stored or time.time()))

    def records(self) -> dict[str, str | None]:
        """What the browser is to keep; None for what it is to drop."""
        kept = {
            entry: json.dumps(
                [copy.receipt.delete_code, copy.receipt.expires, copy.name, copy.stored]
            )
            for entry, copy in self.live.items()
        }
        return {**kept, **dict.fromkeys(self.gone)}

    def recall(self, records: list[str]) -> None:
        for record in records:
            with suppress(ValueError, TypeError, RecursionError):
                code, expires, name, stored = json.loads(record)
                self.add(Receipt(str(code), expires and float(expires)), str(name), float(stored))

    def lose(self, visit: Visit, entry: str) -> None:
        self.live.pop(entry, None)
        self.gone.add(entry)
        for own in (*visit.own.values(), *visit.models.known.values()):
            own.lose_stored_copy(entry)

    def check(self, visit: Visit, store: Store) -> bool:
        """Drops deleted or expired copies, and returns whether the view was using one of them."""
        in_use = (visit.own.get(visit.data), visit.models.shown, visit.models.pinned)
        shown = {own.included.reference.stored for own in in_use if own and own.included}
        lost = [entry for entry in {*self.live, *shown} if entry and not store.holds(entry)]
        for entry in lost:
            self.lose(visit, entry)
        return not shown.isdisjoint(lost)
