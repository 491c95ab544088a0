"""Answering pages one after another.

Python runs one thread at a time, so runs that share it all end late, and the switching is work too.
"""

import threading
from dataclasses import dataclass, field

LONGEST_SECONDS = 0.2  # that one run keeps the next waiting


@dataclass(eq=False)
class Turn:
    begun: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)


queue: list[Turn] = []  # the runs that are about to answer; long work is not among them
_lock = threading.Lock()


def wait_for_turn() -> Turn:
    with _lock:
        ahead = queue[-1] if queue else None
        queue.append(turn := Turn())
    if ahead:
        ahead.begun.wait()
        ahead.over.wait(LONGEST_SECONDS)
    turn.begun.set()
    return turn


def end(turn: Turn) -> None:
    with _lock:
        if turn in queue:
            queue.remove(turn)
    turn.over.set()
