"""The host's settings, which are environment variables, and its container's limit on memory."""

import math
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from logitlab.errors import DataError
from logitlab.text.message import Message, say

PREFIX, STORE = "LOGITLAB_", "LOGITLAB_STORE"  # all but the store are numbers
ROOT = Path("/")
# By a control group's controllers, which version 2 leaves empty.
MEMORY_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def host_number(variable: str, default: int) -> int:
    """Returns a whole-number setting from the environment. Raises `DataError` if it is mistyped."""
    text = os.environ.get(variable, "").strip()
    if text and not text.isdecimal():
        raise DataError(
            say("The host's setting {variable} must be a whole number.", variable=variable)
        )
    return int(text) if text else default


def mistakes() -> Iterator[Message]:
    """Yields a message for each of the host's settings that is mistyped."""
    for variable in os.environ:
        try:
            if variable.startswith(PREFIX) and variable != STORE:
                host_number(variable, 0)
        except DataError as error:
            yield error.message


def container_bytes() -> float:
    """Returns the lowest memory limit of this process's cgroup and those above it, or infinity.

    A container often sees its own group as the topmost, whatever path it is told.
    """
    lowest = math.inf
    for line in _text_of(ROOT / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if name := MEMORY_LIMIT_FILES.get(controllers):
            group = PurePosixPath(path.lstrip("/"))
            for folder in (group, *group.parents):
                limit = _text_of(ROOT / "sys/fs/cgroup" / controllers / folder / name)
                lowest = min(lowest, int(limit) if limit.isdecimal() else math.inf)
    return lowest


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
