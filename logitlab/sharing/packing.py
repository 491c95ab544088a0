"""Compressing what travels in links and in the store, with a cap on what may come out."""

import base64
import zlib


class DamagedError(ValueError):
    pass


def inflate(packed: bytes, most: int) -> bytes:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(packed, most)
    except zlib.error as error:
        raise DamagedError from error
    if not inflater.eof:  # cut short, or larger than the cap
        raise DamagedError
    return content


def to_text(packed: bytes) -> str:
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def from_text(text: str) -> bytes:
    try:
        return base64.urlsafe_b64decode(text + "===")
    except ValueError as error:
        raise DamagedError from error
