import asyncio

from logitlab.app.server import live


def test_a_busy_server_has_further_sliders_wait_for_their_release(monkeypatch):
    monkeypatch.setattr(live, "frame_of", lambda visit, *_: {"parts": visit, "slow": False})

    async def asking(*visits):
        frames = await asyncio.gather(
            *(live.frame_unless_busy(visit, {}, None) for visit in visits)
        )
        return [(frame["parts"], frame["slow"]) for frame in frames]

    assert asyncio.run(asking("a", "b", "c")) == [("a", False), ("b", False), (None, True)]
    assert asyncio.run(asking("c")) == [("c", False)]


def test_frames_give_way_to_pages_that_are_being_answered(monkeypatch):
    monkeypatch.setattr(live, "frame_of", lambda visit, *_: {"parts": visit, "slow": False})
    monkeypatch.setattr(live, "queue_length", lambda: 2)
    assert asyncio.run(live.frame_unless_busy("a", {}, None)) == live.NO_FRAME
