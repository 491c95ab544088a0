import asyncio

import pytest

from logitlab.app.server import live
from tests.app.asking import run_apart

FRAME, BUSY = {"parts": {}}, {"wait": "busy"}


@pytest.fixture(autouse=True)
def own_semaphore(monkeypatch):
    monkeypatch.setattr(live, "_drawing", asyncio.Semaphore(2))  # one belongs to one loop


def asked_together(*are_last):
    async def asking():
        return await asyncio.gather(
            *(live.in_turn(lambda: FRAME, is_last=is_last) for is_last in are_last)
        )

    return run_apart(asking())


def test_beyond_two_frames_at_once_only_the_last_of_a_move_is_drawn():
    assert asked_together(False, False, False, True) == [FRAME, FRAME, BUSY, FRAME]
    assert asked_together(False) == [FRAME]


def test_only_the_last_frame_passes_pages_that_are_being_answered(monkeypatch):
    monkeypatch.setattr(live, "queue_length", lambda: 2)
    assert asked_together(False, True) == [BUSY, FRAME]


def test_a_last_frame_that_has_waited_too_long_is_not_drawn(monkeypatch):
    monkeypatch.setattr(live, "LONGEST_WAIT_SECONDS", -1)
    assert asked_together(True) == [BUSY]
