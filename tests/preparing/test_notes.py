import re
from gettext import NullTranslations

from logitlab.preparing.choices import Choices
from logitlab.preparing.prepare import prepare
from logitlab.preparing.roles import default_features
from logitlab.reading.file import read_table
from logitlab.text.message import speaking
from tests.helpers import csv_of


class Shouting(NullTranslations):
    """Changes every template's own words, and none of its values."""

    def gettext(self, message):
        return re.sub(
            r"{.*?}|(\w+)", lambda found: found[1].upper() if found[1] else found[0], message
        )

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


def test_no_word_of_a_note_escapes_translation():
    rows = [f"{i};{i % 7},5%;{'AB'[i % 2]};{i % 5}.25;{i % 2}" for i in range(24)]
    odd = ["24;NA;A ;1,5;0", "", "25;(2);B;1E39;1", "26;X;NA;2.5;", "TOTAL;3;;;"]
    content = "\n".join(["TITLE", "ID;P;K;K;Y", *rows, *odd]).encode()
    notes = prepare(read_table(content), Choices(drop_blanks=True)).notes
    assert len(notes) >= 15
    with speaking(Shouting()):
        assert [str(note) for note in notes if not str(note).isupper()] == []


def test_a_running_count_is_a_feature_only_when_it_is_the_only_one():
    columns = {"n": range(40), "y": [0, 1] * 20}
    assert default_features(read_table(csv_of(columns)), Choices(target="y")) == ["n"]
    assert default_features(
        read_table(csv_of(columns | {"x": [1, 5, 2, 2] * 10})), Choices(target="y")
    ) == ["x"]
