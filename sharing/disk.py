"""The folder or bucket behind the store, and what its failures mean to a visitor."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import fsspec

from data.errors import DataError
from text.message import Message, say

# Left alone, boto and s3fs would each retry a dead endpoint, for minutes in all.
S3_PATIENCE = {"connect_timeout": 5, "read_timeout": 5, "retries": {"total_max_attempts": 1}}


@dataclass(frozen=True)
class Listed:
    size: int
    written: float  # 0 where a listing does not say


@dataclass(frozen=True)
class Disk:
    files: Any  # an fsspec file system
    root: str
    is_bucket: bool

    def make_folder(self) -> None:
        if not self.is_bucket:  # s3fs would create a bucket whose name was mistyped
            self.files.makedirs(self.root, exist_ok=True)

    def listing(self) -> dict[str, Listed]:
        with _absence_allowed():
            return {
                each["name"].rpartition("/")[2]: Listed(each["size"], _written(each))
                for each in self.files.ls(self.root, detail=True)
            }
        return {}

    def read(self, name: str, most: int | None = None) -> bytes | None:
        """None if there is no such file."""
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
def opened(url: str, *, writing: bool = False) -> Iterator[Disk]:
    try:
        is_bucket = url.startswith(("s3://", "s3a://"))
        options = {"config_kwargs": S3_PATIENCE} if is_bucket else {}
        # Listings are never cached, because other replicas write too.
        files, root = fsspec.url_to_fs(url, use_listings_cache=False, **options)
        if is_bucket:
            files.retries = 1  # s3fs counts attempts
        yield Disk(files, root.rstrip("/"), is_bucket)
    except DataError:
        raise
    except Exception as error:  # every backend has errors of its own
        logging.getLogger(__name__).warning("The store failed: %r", error)
        raise DataError(_meaning(error, writing)) from error


def _meaning(error: Exception, writing: bool) -> Message:
    if _lacks_bucket(error):
        return say(
            "The bucket that this host names for shared data does not exist; only the host can"
            " mend that."
        )
    if not isinstance(error, PermissionError) and getattr(error, "errno", 0) != errno.EROFS:
        return say(
            "The store for shared data cannot be reached just now; nothing was lost, so try again"
            " later."
        )
    if writing:
        return say(
            "This app is not allowed to change the store for shared data, so nothing was stored or"
            " deleted; only the host can mend that."
        )
    return say(
        "This app is not allowed to read the store for shared data; only the host can mend that."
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
