"""Where shared data that is too large for a link is kept: a folder, or any fsspec URL.

An entry is one line of JSON (format, checksum, expiry) and then the packed table. Its id is a hash
of the code that deletes it, so a reader of the link cannot delete it.
"""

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
from typing import Any

import fsspec
from platformdirs import user_data_path

from data.errors import DataError
from data.limits import host_number
from sharing.packing import DamagedError
from sharing.shared_table import NEWER
from text.message import say

FORMAT = 1
ID = re.compile(r"[0-9a-f]{32}")
UNFINISHED = re.compile(r"[0-9a-f]{32}\.(\d+)\.part")
ABANDONED_AFTER = 3600
DAY = 86_400
HEAD_BYTES = 400
# Left alone, boto would try a dead endpoint for minutes while the visitor waits.
S3_OPTIONS = {"config_kwargs": {"connect_timeout": 5, "retries": {"max_attempts": 1}}}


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
        with self._opened() as (disk, root):
            disk.makedirs(root, exist_ok=True)
            self._tidy(disk, root)
            self._check_room(disk, root, len(entry))
            unfinished = f"{root}/{receipt.id}.{time.time():.0f}.part"
            try:
                disk.pipe_file(unfinished, entry)
                self._check_room(disk, root, 0)  # another replica may have written meanwhile
                disk.mv(unfinished, f"{root}/{receipt.id}")
            except Exception:
                with suppress(Exception):
                    disk.rm_file(unfinished)
                raise
        return receipt

    def load(self, entry_id: str) -> tuple[bytes, float | None]:
        """The content, and when it expires."""
        if not ID.fullmatch(entry_id):
            raise DamagedError
        with self._opened() as (disk, root):
            try:
                line, _, content = disk.cat_file(f"{root}/{entry_id}").partition(b"\n")
            except FileNotFoundError:
                raise DataError(
                    say(
                        "The link's data is no longer in the store: it was deleted, or this host"
                        " did"
                        " not keep it."
                    )
                ) from None
        checksum, expires = _read_head(line)
        if expires is not None and expires < time.time():
            with suppress(DataError), self._opened() as (disk, root):
                _expire(disk, f"{root}/{entry_id}", expires)
            raise DataError(say("The link's data expired on {date}.", date=date_of(expires)))
        if hashlib.sha256(content).hexdigest() != checksum:
            raise DamagedError
        return content, expires

    def holds(self, entry_id: str) -> bool:
        with self._opened() as (disk, root):
            try:
                line = disk.cat_file(f"{root}/{entry_id}", start=0, end=HEAD_BYTES)
            except FileNotFoundError:
                return False
            _, expires = _read_head(line.partition(b"\n")[0])
        return expires is None or expires >= time.time()

    def delete(self, code: str) -> str:
        """Returns the id of what was deleted."""
        entry_id = _id_of(code.strip())
        with self._opened() as (disk, root):
            if entry_id not in _sizes(disk, root):
                raise DataError(say("Nothing is stored under that delete code."))
            disk.rm_file(f"{root}/{entry_id}")
        return entry_id

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, str]]:
        try:
            # Listings are never cached, because other replicas write too.
            options = S3_OPTIONS if self.url.startswith("s3://") else {}
            disk, root = fsspec.url_to_fs(self.url, use_listings_cache=False, **options)
            yield disk, root.rstrip("/")
        except DataError:
            raise
        except Exception as error:  # every backend has errors of its own
            logging.getLogger(__name__).warning("The store failed: %r", error)
            raise DataError(
                say(
                    "The store for shared data cannot be reached just now; nothing was lost, so try"
                    " again later."
                )
            ) from error

    def _check_room(self, disk: Any, root: str, adding: int) -> None:
        if sum(_sizes(disk, root).values()) + adding > self.quota:
            raise DataError(
                say(
                    "The store for shared data is full, so this data was not stored; share the link"
                    " without it, and send the file."
                )
            )

    def _tidy(self, disk: Any, root: str) -> None:
        for name in _sizes(disk, root):
            with suppress(FileNotFoundError, DamagedError, DataError):
                if started := UNFINISHED.fullmatch(name):
                    if int(started[1]) < time.time() - ABANDONED_AFTER:
                        disk.rm_file(f"{root}/{name}")
                elif self.days:
                    line, _, content = disk.cat_file(
                        f"{root}/{name}", start=0, end=HEAD_BYTES
                    ).partition(b"\n")
                    if content and (expires := _read_head(line)[1]) and expires < time.time():
                        _expire(disk, f"{root}/{name}", expires)


def host_store() -> Store | None:
    url = os.environ.get("LOGITLAB_STORE", "").strip() or str(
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


def _sizes(disk: Any, root: str) -> dict[str, int]:
    """Only the store's own entries: the folder may hold other things."""
    try:
        found = {
            each["name"].rpartition("/")[2]: each["size"] for each in disk.ls(root, detail=True)
        }
    except FileNotFoundError:
        return {}
    return {
        name: size
        for name, size in found.items()
        if ID.fullmatch(name) or UNFINISHED.fullmatch(name)
    }


def _head(content: bytes, expires: float | None) -> bytes:
    return (
        json.dumps(
            {"format": FORMAT, "sha256": hashlib.sha256(content).hexdigest(), "expires": expires}
        ).encode()
        + b"\n"
    )


def _read_head(line: bytes) -> tuple[str, float | None]:
    try:
        head = json.loads(line)
        if head["format"] <= FORMAT:
            return head["sha256"], None if head["expires"] is None else float(head["expires"])
    except (ValueError, TypeError, KeyError) as error:
        raise DamagedError from error
    raise DataError(NEWER)


def _expire(disk: Any, path: str, expires: float) -> None:
    """The data goes; the head stays, so that the link can say what happened."""
    disk.pipe_file(path, _head(b"", expires))
