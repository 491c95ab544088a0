from gettext import NullTranslations

from logitlab.text import counts
from logitlab.text.languages import translations
from logitlab.text.lists import listed
from logitlab.text.message import NOTHING, say, say_as, sentences, speaking, verbatim


class Shouting(NullTranslations):
    def gettext(self, message):
        return {
            "{name} has {rows}.": "{rows}: {name}!",
            "{others} and {last}": "{others} & {last}",
        }[message]

    def ngettext(self, singular, plural, count):
        return "ROWS×{count}"


def test_one_message_is_drawn_in_the_language_of_whoever_draws_it():
    message = say("{name} has {rows}.", name=listed(["{a}", "row"]), rows=counts.rows(1200))
    assert str(message) == "“{a}” and “row” has 1,200 rows."
    with speaking(Shouting()):
        assert str(message) == "ROWS×1200: “{a}” & “row”!"
    assert str(counts.rows(1)) == "1 row"


def test_one_english_word_can_have_two_translations():
    plain, worth = say("Value"), say_as("gain or loss", "Value")
    assert str(plain) == str(worth) == "Value"
    with speaking(translations("ko")):
        assert (str(plain), str(worth)) == ("값", "손익")


def test_sentences_leave_out_what_is_empty():
    assert str(sentences(verbatim("a."), NOTHING, verbatim("{b}.", b="{c}"))) == "a. {c}."
    assert not sentences(NOTHING, NOTHING)


def test_a_long_list_is_cut():
    assert str(listed("abcde", most=3)) == "“a”, “b” and 3 more"
