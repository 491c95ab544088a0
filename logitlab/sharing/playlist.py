"""A list of kept views and stops, as a file and as a link's parameter. It is a stored format."""

import hashlib
import json
import zlib
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.features.lessons.page import COURSE, LEARN
from logitlab.features.lessons.stop import Lesson
from logitlab.sharing.links import Parameters, parameters_of
from logitlab.sharing.packing import DamagedError, inflate
from logitlab.text.message import say

FORMAT_KEY, FORMAT = "logitlab_list", 1
MOST_ITEMS, LONGEST_TITLE, LONGEST_WORDS, LARGEST_FILE = 100, 120, 2000, 1_000_000
DAMAGED = say("The list is damaged or cut short, so it was not opened.")
TOO_LARGE = say(
    "A list can have {items} stops, {title} characters in a title, {words:,} in a stop's words,"
    " and {megabytes:g} MB in all.",
    items=MOST_ITEMS,
    title=LONGEST_TITLE,
    words=LONGEST_WORDS,
    megabytes=LARGEST_FILE / 10**6,
)


@dataclass(frozen=True)
class Item:
    """A link to a view or to a lesson's stop. An empty title or words mean the app's own."""

    page: str  # the link's route
    link: str  # its query
    title: str = ""
    words: str = ""

    @property
    def parameters(self) -> Parameters:
        return parameters_of(self.link)

    @cached_property
    def in_lesson(self) -> tuple[Lesson, int] | None:
        """The lesson and the number of the stop that it leads to, if it leads to one."""
        match self.parameters:
            case {"lesson": [name], "stop": [number]} if self.page == LEARN.name and name in COURSE:
                numbers = map(str, range(1, len(COURSE[name].stops) + 1))
                return (COURSE[name], int(number)) if number in numbers else None
        return None


@dataclass(frozen=True)
class Playlist:
    """Items in the order in which they play. Making one past the limits raises DataError."""

    title: str = ""
    items: tuple[Item, ...] = ()

    def __post_init__(self) -> None:
        if (
            len(self.items) > MOST_ITEMS
            or len(self.title) > LONGEST_TITLE
            or any(len(each.title) > LONGEST_TITLE for each in self.items)
            or any(len(each.words) > LONGEST_WORDS for each in self.items)
            or len(self.as_file) > LARGEST_FILE
        ):
            raise DataError(TOO_LARGE)

    @cached_property
    def as_file(self) -> bytes:
        record = {FORMAT_KEY: FORMAT, **asdict(self)}
        # Half of a surrogate pair, which JSON and browsers allow, cannot be encoded.
        return json.dumps(record, ensure_ascii=False, indent=1).encode(errors="replace")

    @cached_property
    def packed(self) -> bytes:
        """What a link or the store holds."""
        return zlib.compress(self.as_file, 9)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.as_file).hexdigest()


def is_playlist(content: bytes) -> bool:
    """Whether an upload looks like a list's file, and not like a table or a model."""
    return f'"{FORMAT_KEY}":'.encode() in content[:LARGEST_FILE]


def unpack_playlist(packed: bytes) -> Playlist:
    try:
        return read_playlist(inflate(packed, LARGEST_FILE + 1))
    except DamagedError:
        raise DataError(DAMAGED) from None


def read_playlist(content: bytes) -> Playlist:
    """The list in a file. Its links' settings are checked as any link's are, when they open."""
    if len(content) > LARGEST_FILE:
        raise DataError(TOO_LARGE)
    try:
        record = json.loads(content)
        if record[FORMAT_KEY] > FORMAT:
            raise DataError(say("The list was made by a newer version of Logit Lab."))
        items = tuple(Item(**{key: _text(each[key]) for key in each}) for each in record["items"])
        playlist = Playlist(_text(record["title"]), items)
    except DataError:
        raise
    except (ValueError, TypeError, LookupError, RecursionError):
        raise DataError(DAMAGED) from None
    for number, item in enumerate(items, 1):
        if item.page not in PAGES and not item.in_lesson:
            raise DataError(
                say(
                    "The list was not opened, because this app lacks the page or the lesson of its"
                    " stop {number}.",
                    number=number,
                )
            )
    return playlist


def _text(value: Any) -> str:
    """The value as text that can be sent to a browser. Raises TypeError if it is not a string."""
    return str.encode(value, errors="replace").decode()
