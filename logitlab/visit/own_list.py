"""The visitor's own list of kept views. Their browser stores it, and all of its tabs share it."""

import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from logitlab.errors import DataError
from logitlab.sharing.links import parameters_of, stored_in
from logitlab.sharing.playlist import Item, Playlist, read_playlist
from logitlab.text.message import say

MOST_UNDOS = 40
UNREADABLE = say(
    "This browser holds a list that this app cannot read. To keep other views, first remove it"
    " under Learn → My list, where you can also download it."
)


@dataclass
class OwnList:
    playlist: Playlist = field(default_factory=Playlist)
    edited: float = 0  # when; of the server's copy and the browser's, the later one counts
    has_recalled: bool = False  # whether the browser has ever handed its copy over
    earlier: deque[Playlist] = field(default_factory=lambda: deque(maxlen=MOST_UNDOS))
    unreadable: str = ""  # the browser's copy, if it cannot be read; nothing then replaces it
    # What was included at the visitor's word, so that it outlasts a reload: by each item's link,
    # the link with its files; and by the digest of the list as it was sent, its id in the store.
    sent: dict[str, str] = field(default_factory=dict)
    stored: dict[str, str] = field(default_factory=dict)

    def change(self, playlist: Playlist) -> None:
        if self.unreadable:
            raise DataError(UNREADABLE)
        if playlist != self.playlist:
            self.earlier.append(self.playlist)
            self._set(playlist)

    def add(self, *items: Item, title: str = "") -> None:
        """Puts the items at the end. Only a list that has no title takes the one given."""
        self.change(Playlist(self.playlist.title or title, (*self.playlist.items, *items)))

    def put(self, number: int, item: Item) -> None:
        items = self.playlist.items
        self.change(replace(self.playlist, items=(*items[: number - 1], item, *items[number:])))

    def undo(self) -> None:
        if self.earlier:
            self._set(self.earlier.pop())

    def remove_unreadable(self) -> None:
        self.unreadable = ""
        self._set(self.playlist)

    def note_sent(self, sent: dict[str, str], stored: dict[str, str]) -> None:
        if self.playlist.items and (sent, stored) != (self.sent, self.stored):
            self.sent, self.stored = sent, stored
            self._set(self.playlist)

    def forget_copies(self, gone: set[str]) -> None:
        """Forgets what is no longer in the store."""
        sent, stored = self.sent.items(), self.stored.items()
        self.note_sent(
            {key: link for key, link in sent if gone.isdisjoint(stored_in(parameters_of(link)))},
            {digest: entry for digest, entry in stored if entry not in gone},
        )

    def _set(self, playlist: Playlist) -> None:
        self.playlist, self.edited = playlist, max(time.time(), self.edited + 0.001)

    def record(self) -> dict[str, Any]:
        """What the browser is to store."""
        file = self.unreadable or self.playlist.as_file.decode()
        return {"edited": self.edited, "file": file, "sent": self.sent, "stored": self.stored}

    def recall(self, record: Any) -> None:
        """Takes the browser's copy, if that is the later. One that cannot be read is left there."""
        with suppress(DataError, ValueError, TypeError, LookupError, AttributeError):
            edited, was_edited = float(record["edited"]), self.edited
            is_first, self.has_recalled = not self.has_recalled, True
            if not (is_first or edited > was_edited):
                return
            self.edited, file = max(edited, was_edited), str(record.get("file"))
            try:
                recalled, self.unreadable = read_playlist(file.encode(errors="replace")), ""
            except DataError:
                self.playlist, self.unreadable = Playlist(), file
                self.earlier.clear()
                return
            self.sent, self.stored = (
                {key: str(text) for key, text in record.get(part, {}).items()}
                for part in ("sent", "stored")
            )
            if edited > was_edited:
                if was_edited and recalled != self.playlist:
                    self.earlier.append(self.playlist)
                self.playlist = recalled
            else:  # something was kept while the copy was on its way
                added = [each for each in self.playlist.items if each not in recalled.items]
                self.change(replace(recalled, items=(*recalled.items, *added)))
