"""The visitor's own list of kept views. Their browser stores it, and all of its tabs share it."""

import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from logitlab.errors import DataError
from logitlab.sharing.playlist import Item, Playlist, read_playlist

MOST_UNDOS = 40


@dataclass
class OwnList:
    playlist: Playlist = field(default_factory=Playlist)
    edited: float = 0  # when; of the server's copy and the browser's, the later one counts
    has_recalled: bool = False  # whether the browser has ever handed its copy over
    earlier: deque[Playlist] = field(default_factory=lambda: deque(maxlen=MOST_UNDOS))

    def change(self, playlist: Playlist) -> None:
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

    def _set(self, playlist: Playlist) -> None:
        self.playlist, self.edited = playlist, max(time.time(), self.edited + 0.001)

    def record(self) -> dict[str, Any]:
        """What the browser is to store."""
        return {"edited": self.edited, "file": self.playlist.as_file.decode()}

    def recall(self, record: Any) -> None:
        """Takes the browser's copy, if that is the later. One that cannot be read is left there."""
        with suppress(DataError, ValueError, TypeError, LookupError):
            edited, was_edited = float(record["edited"]), self.edited
            is_first, self.has_recalled = not self.has_recalled, True
            self.edited = max(edited, was_edited)
            recalled = read_playlist(str(record["file"]).encode())
            if edited > was_edited:
                self.earlier.extend([self.playlist] if was_edited else [])
                self.playlist = recalled
            elif is_first:  # something was kept while the copy was on its way
                added = [each for each in self.playlist.items if each not in recalled.items]
                self.change(replace(recalled, items=(*recalled.items, *added)))
