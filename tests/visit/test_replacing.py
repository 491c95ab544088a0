"""A file in use gives way only to one that can be read."""

import pytest

from logitlab.kit.files import File
from logitlab.visit import uploading
from tests.helpers import csv_of, passengers
from tests.visit.browsing import Tab

UNREADABLE = [b"", bytes(range(256)), b"%PDF-1.7\n"]


@pytest.mark.parametrize("content", UNREADABLE, ids=range(3))
def test_a_file_that_cannot_be_read_replaces_neither_the_data_nor_the_file_to_score(content):
    tab = Tab().upload(csv_of(passengers()), "people.csv").choose(lam=0.3)
    before = tab.address
    assert tab.upload(content, "bad.csv").address == before
    assert "“bad.csv” could not be read, so it has not replaced “people.csv”. " in tab.said

    uploading.upload_to_score(tab.visit, File("next.csv", csv_of(passengers(9))), tab.scene.study)
    assert not uploading.upload_to_score(tab.visit, File("bad", content), tab.choose().scene.study)
    assert "has not replaced “next.csv”" in tab.said
    assert tab.choose().scene.study.new_file.file.name == "next.csv"
