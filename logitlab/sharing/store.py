"""Where shared data that is too large for a link is kept: a folder, or any fsspec URL.

An entry is one line of JSON (format, checksum, expiry) and then the packed table. Its id is a hash
of the code that deletes it, so a reader of the link cannot delete it.
"""

import errno
import hashlib
import json
import logging
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import fsspec
from platformdirs import user_data_path

from logitlab.errors import DataError
from logitlab.limits.host import STORE, host_number
from logitlab.sharing.packing import DamagedError
from logitlab.sharing.shared_table import NEWER
from logitlab.text.message import Message, say

# Left alone, boto and s3fs would each retry a dead endpoint, for minutes in all.
S3_TIMEOUTS = {"connect_timeout": 5, "read_timeout": 5, "retries": {"total_max_attempts": 1}}
FORMAT = 1
ID = re.compile(r"[0-9a-f]{32}")
UNFINISHED = re.compile(r"(?P<id>[0-9a-f]{32})\.(?P<started>\d+)\.part")
ABANDONED_AFTER = 3600
DAY = 86_400
HEAD_BYTES = 400
WAITS_FOR_ROOM, WAIT_SECONDS = 25, 0.2
FULL = say(
    "The store for shared data is full, so this data was not stored; share the link without it,"
    " and send the file."
)

# By store and id: old entries that never expire or are already erased, so need no second look.
_settled: set[tuple[str, str]] = set()


@dataclass(frozen=True)
class FileInfo:
    size: int
    written: float  # 0 where a listing does not say


@dataclass(frozen=True)
class Folder:
    files: Any  # an fsspec file system
    root: str
    is_bucket: bool

    def entries(self) -> dict[str, FileInfo]:
        """The store's own files, by name. The folder may hold other things."""
        listed = []
        with _absence_allowed():
            listed = self.files.ls(self.root, detail=True)
        return {
            name: FileInfo(each["size"], _written(each))
            for each in listed
            if ID.fullmatch(name := each["name"].rpartition("/")[2]) or UNFINISHED.fullmatch(name)
        }

    def read(self, name: str, most: int | None = None) -> bytes | None:
        """A file's first `most` bytes; None if there is no such file."""
        with _absence_allowed():
            content: bytes = self.files.cat_file(f"{self.root}/{name}", end=most)
            return content
        return None

    def write(self, name: str, content: bytes) -> None:
        self.files.pipe_file(f"{self.root}/{name}", content)

    def rename(self, old: str, new: str) -> None:
        self.files.mv(f"{self.root}/{old}", f"{self.root}/{new}")

    def remove(self, name: str) -> None:
        with _absence_allowed():
            self.files.rm_file(f"{self.root}/{name}")


@contextmanager
def _connected(url: str, *, writing: bool = False) -> Iterator[Folder]:
    """Yields the store's folder, and turns any failure of its backend into a DataError."""
    try:
        is_bucket = url.startswith(("s3://", "s3a://"))
        options = {"config_kwargs": S3_TIMEOUTS} if is_bucket else {}
        # Listings are never cached, because other replicas write too.
        files, root = fsspec.url_to_fs(url, use_listings_cache=False, **options)
        if is_bucket:
            files.retries = 1  # s3fs counts attempts
        yield Folder(files, root.rstrip("/"), is_bucket)
    except DataError:
        raise
    except Exception as error:  # every backend has errors of its own
        logging.getLogger(__name__).warning("The store failed: %r", error)
        raise DataError(_failure_message(error, writing)) from error


def _failure_message(error: Exception, writing: bool) -> Message:
    if _lacks_bucket(error):
        return say(
            "The storage bucket for shared data does not exist; ask whoever runs this server to"
            " fix that."
        )
    if not isinstance(error, PermissionError) and getattr(error, "errno", 0) != errno.EROFS:
        return say(
            "The store for shared data cannot be reached just now; nothing was lost, so try again"
            " later."
        )
    if writing:
        return say(
            "This app is not allowed to change the store for shared data, so nothing was stored or"
            " deleted; ask whoever runs this server to fix that."
        )
    return say(
        "This app is not allowed to read the store for shared data; ask whoever runs this server"
        " to fix that."
    )


@contextmanager
def _absence_allowed() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        if _lacks_bucket(error):
            raise


def _lacks_bucket(error: Exception) -> bool:
    answer = getattr(error.__cause__, "response", None) or {}
    return bool(answer.get("Error", {}).get("Code") == "NoSuchBucket")


def _written(details: dict[str, Any]) -> float:
    moment = details.get("LastModified") or details.get("mtime")
    if isinstance(moment, datetime):
        return moment.timestamp()
    return moment if isinstance(moment, float) else 0.0


@dataclass(frozen=True)
class Receipt:
    delete_code: str
    expires: float | None

    @property
    def id(self) -> str:
        return _id_of(self.delete_code)


@dataclass(frozen=True)
class Store:
    url: str
    quota: int  # bytes
    days: int  # 0 keeps data until it is deleted

    def save(self, content: bytes) -> Receipt:
        code = secrets.token_hex(16)
        receipt = Receipt(code, time.time() + self.days * DAY if self.days else None)
        entry = _head(content, receipt.expires) + content
        with _connected(self.url, writing=True) as folder:
            if not folder.is_bucket:  # s3fs would create a bucket whose name was mistyped
                folder.files.makedirs(folder.root, exist_ok=True)
            self._tidy(folder)
            if sum(_sizes(folder).values()) + len(entry) > self.quota:
                raise DataError(FULL)
            unfinished = f"{receipt.id}.{time.time():.0f}.part"
            try:
                folder.write(unfinished, entry)
                self._wait_for_room(folder, unfinished)
                folder.rename(unfinished, receipt.id)
            except Exception:
                with suppress(Exception):
                    folder.remove(unfinished)
                raise
        return receipt

    def load(self, entry_id: str) -> tuple[bytes, float | None]:
        """The content, and when it expires."""
        if not ID.fullmatch(entry_id):
            raise DamagedError
        with _connected(self.url) as folder:
            entry = folder.read(entry_id)
        if entry is None:
            raise DataError(
                say(
                    "The link's data is no longer in the store: it was deleted, or this server did"
                    " not keep it."
                )
            )
        line, _, content = entry.partition(b"\n")
        checksum, expires = _read_head(line)
        if expires is not None and expires < time.time():
            with suppress(DataError), _connected(self.url, writing=True) as folder:
                _expire(folder, entry_id, expires)
            raise DataError(say("The link's data expired on {date}.", date=date_of(expires)))
        if hashlib.sha256(content).hexdigest() != checksum:
            raise DamagedError
        return content, expires

    def holds(self, entry_id: str) -> bool:
        with _connected(self.url) as folder:
            if (start := folder.read(entry_id, HEAD_BYTES)) is None:
                return False
            _, expires = _read_head(start.partition(b"\n")[0])
        return expires is None or expires >= time.time()

    def delete(self, code: str) -> str:
        """Deletes the entry that has this delete code, and returns its id."""
        entry_id = _id_of(code.strip())
        with _connected(self.url, writing=True) as folder:
            if folder.read(entry_id, 1) is None:
                raise DataError(say("Nothing is stored under that delete code."))
            folder.remove(entry_id)
        return entry_id

    def _wait_for_room(self, folder: Folder, unfinished: str) -> None:
        """Waits until the store is within its quota. If not all saves fit, later ones fail."""
        for _ in range(WAITS_FOR_ROOM):
            sizes = _sizes(folder)
            if sum(sizes.values()) <= self.quota:
                return
            ahead = (
                size
                for name, size in sizes.items()
                if _queue_position(name) <= _queue_position(unfinished)
            )
            if sum(ahead) > self.quota:
                break
            time.sleep(WAIT_SECONDS)
        raise DataError(FULL)

    def _tidy(self, folder: Folder) -> None:
        now = time.time()
        for name, listed in folder.entries().items():
            if unfinished := UNFINISHED.fullmatch(name):
                if int(unfinished["started"]) < now - ABANDONED_AFTER:
                    folder.remove(name)
            elif self.days and listed.written < now - self.days * DAY:
                with suppress(DamagedError, DataError):
                    self._erase_if_expired(folder, name)

    def _erase_if_expired(self, folder: Folder, name: str) -> None:
        if (self.url, name) in _settled or (start := folder.read(name, HEAD_BYTES)) is None:
            return
        line, _, content = start.partition(b"\n")
        if content and (expires := _read_head(line)[1]):
            if expires >= time.time():
                return
            _expire(folder, name, expires)
        _settled.add((self.url, name))


def host_store() -> Store | None:
    url = os.environ.get(STORE, "").strip() or str(
        user_data_path("logitlab", appauthor=False) / "shared"
    )
    if url.lower() == "off":
        return None
    return Store(
        url, host_number("LOGITLAB_STORE_MB", 1000) * 10**6, host_number("LOGITLAB_STORE_DAYS", 0)
    )


def date_of(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(moment))


def _id_of(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()[:32]


def _sizes(folder: Folder) -> dict[str, int]:
    """Each entry's size, once: a bucket renames by copying, so for a moment it lists two."""
    entries = folder.entries()
    return {
        name: listed.size
        for name, listed in entries.items()
        if not ((unfinished := UNFINISHED.fullmatch(name)) and unfinished["id"] in entries)
    }


def _queue_position(name: str) -> tuple[int, str]:
    """A sort key: finished entries first, and then the others by when they were started."""
    unfinished = UNFINISHED.fullmatch(name)
    return int(unfinished["started"]) if unfinished else 0, name


def _head(content: bytes, expires: float | None) -> bytes:
    head = {"format": FORMAT, "sha256": hashlib.sha256(content).hexdigest(), "expires": expires}
    return json.dumps(head).encode() + b"\n"


def _read_head(line: bytes) -> tuple[str, float | None]:
    try:
        head = json.loads(line)
        if head["format"] <= FORMAT:
            return head["sha256"], None if head["expires"] is None else float(head["expires"])
    except (ValueError, TypeError, KeyError) as error:
        raise DamagedError from error
    raise DataError(NEWER)


def _expire(folder: Folder, name: str, expires: float) -> None:
    """Erases an entry's data, and keeps its head so that the link can say what happened."""
    folder.write(name, _head(b"", expires))
