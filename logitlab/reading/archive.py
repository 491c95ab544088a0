"""Unpacking a table from a ZIP archive or a gzip file."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from core import progress
from logitlab.errors import DataError
from logitlab.limits import sizes as limits
from logitlab.text.message import say

ZIP_SIGNATURE = b"PK\x03\x04"
GZIP_SIGNATURE = b"\x1f\x8b"
OFFICE_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".data", ".dat", ".xlsx", ".xls", ".ods", ".parquet"}
TEXT_SUFFIXES = {".txt", ".json", ".jsonl", ".ndjson"}  # which may also hold something else
ABOUT_THE_DATA = re.compile("^readme$|^license$|^datapackage$|metadata|schema")
ZIP_ENTRY, MOST_ENTRIES = b"PK\x01\x02", 50_000


class _StoppableBytes(io.BytesIO):
    """Packed bytes that check, at each read, whether the work has been stopped."""

    def read(self, size: int | None = -1, /) -> bytes:
        progress.checkpoint()
        return super().read(size)


def gunzip(raw: bytes) -> bytes:
    with _unpacking(), gzip.open(_StoppableBytes(raw)) as stream:
        return _within_limit(stream)


def is_archive(raw: bytes) -> bool:
    """Whether this is a ZIP archive other than a workbook, which is one too."""
    if not raw.startswith(ZIP_SIGNATURE):
        return False
    if raw.count(ZIP_ENTRY) > MOST_ENTRIES:  # listing them is one long call
        raise DataError(
            say(
                "This ZIP archive holds more than {limit:,} files; unpack it, and give only the"
                " table.",
                limit=MOST_ENTRIES,
            )
        )
    with _unpacking():
        return not OFFICE_PARTS & set(ZipFile(io.BytesIO(raw)).namelist())


def tables_in(raw: bytes) -> tuple[str, ...]:
    """The files that may be tables, the likeliest first: by their ending, then by their size."""
    sizes = {
        part.filename: part.file_size
        for part in ZipFile(io.BytesIO(raw)).infolist()
        if not part.is_dir() and not PurePosixPath(part.filename).name.startswith(".")
    }
    if not sizes:
        raise DataError(say("This ZIP archive holds no file."))

    def rank(name: str) -> tuple[bool, bool, int]:
        path = PurePosixPath(name.lower())
        is_text = path.suffix in TEXT_SUFFIXES and not ABOUT_THE_DATA.search(path.stem)
        return path.suffix in TABLE_SUFFIXES, is_text, sizes[name]

    names = sorted(sizes, key=rank, reverse=True)
    return tuple([name for name in names if rank(name) >= (False, True)] or names)


def unzip(raw: bytes, name: str) -> bytes:
    with _unpacking(), ZipFile(_StoppableBytes(raw)).open(name) as stream:
        return _within_limit(stream)


def _within_limit(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    content = stream.read(limits.MEGABYTES.value * 10**6 + 1)
    limits.check_unpacked_size(len(content))
    return content


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, UnicodeError):
        raise DataError(
            say(
                "This file is a damaged workbook or archive, or one with a password; unpack or save"
                " it again."
            )
        ) from None
