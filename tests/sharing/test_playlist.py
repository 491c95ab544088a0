import json
import zlib
from pathlib import Path

import pytest

from logitlab.errors import DataError
from logitlab.features.boosting.settings import LEARNING_RATE
from logitlab.sharing.links import parameters_of
from logitlab.sharing.playlist import Item, Playlist, is_playlist, read_playlist, unpack_playlist
from tests.visit.test_lists import Player

FIXTURES = Path(__file__).with_name("fixtures")
STOP = {"page": "learn", "link": "lesson=boosting&stop=8"}


def file_of(*items, **changed):
    return json.dumps({"logitlab_list": 1, "title": "", "items": items} | changed).encode()


def test_a_list_of_format_1_opens_whole_even_under_other_defaults(monkeypatch):
    monkeypatch.setitem(vars(LEARNING_RATE), "default", 0.05)
    content = (FIXTURES / "list-1.json").read_bytes()
    player = Player().go(parameters_of((FIXTURES / "list-1.txt").read_text().strip()))
    playlist = player.progress.playing.playlist
    assert is_playlist(content)
    assert playlist == read_playlist(content)
    assert (playlist.title, playlist.items[0].words) == ("3주차", "Raise γ.\n<b>Then</b> lower it.")
    expected = [
        {"data": "dosage", "gamma": 2, "learning_rate": 0.3, "max_depth": 2},
        {"data": "dosage", "gamma": 3},
        {"data": "iris", "lam": 0.3, "test_fraction": 0.25},
        {"data": "file", "target": "결과", "features": ("나이",)},
    ]
    for number, settings in enumerate(expected, 1):
        player.turn(number)
        assert ({key: player[key] for key in settings}, player.said) == (settings, "")
    assert player.scene.table.rows == 6


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (file_of(STOP)[:-3], "damaged"),
        (b"[" * 100_000, "damaged"),
        (file_of(STOP, title=3), "damaged"),
        (file_of("learn"), "damaged"),
        (file_of({"page": "logistic"}), "damaged"),
        (file_of(STOP | {"words": ["a"]}), "damaged"),
        (file_of(STOP | {"script": ""}), "damaged"),
        (file_of(logitlab_list=2), "newer version"),
        (file_of(STOP, {"page": "svm", "link": ""}), "its stop 2"),
        (file_of({"page": "learn", "link": "lesson=boosting&stop=0"}), "its stop 1"),
        (file_of(*[STOP] * 101), "100 stops"),
        (file_of(STOP | {"title": "a" * 121}), "120 characters"),
        (file_of(STOP | {"words": "a" * 2001}), "2,000"),
        (file_of({"page": "logistic", "link": "a" * 10**6}), "1 MB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_is_not_a_list_within_the_limits_is_refused(content, complaint):
    with pytest.raises(DataError, match=complaint):
        read_playlist(content)


def test_a_link_cannot_unpack_to_more_than_a_file_may_be():
    with pytest.raises(DataError):
        unpack_playlist(zlib.compress(file_of(STOP) + b" " * 2 * 10**6))


def test_the_largest_list_and_half_a_character_can_be_read_back():
    full = Playlist("가" * 120, (Item(**STOP, title="가" * 120, words="가" * 2000),) * 100)
    assert unpack_playlist(full.packed) == full
    assert read_playlist(file_of(title="a\ud800")).title == "a?"
