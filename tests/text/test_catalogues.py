"""Each catalogue has every template and no other, with its placeholders. `make catalogues`."""

import ast
import re
from collections import defaultdict
from functools import cache
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from logitlab.text.languages import CATALOGUES, language_of, translations
from logitlab.text.message import speaking, spoken
from tests.text.test_templates import FILES, in_sense, messages_in, templates_of

# Each has two forms, one after a vowel and one after a consonant. 이고, 이며 and 인 have one.
PARTICLE = re.compile(
    r"\{(\w+)[^{}]*\}[”)*]*(?:[은는을를와과나로며였]|가(?!지)|라(?!운드)|으로|이(?![고며면므었지어기]))"
)


@cache
def calls_by_template():
    found = defaultdict(list)
    for call in (call for path in FILES for call in messages_in(path)):
        found[templates_of(call)[0]].append(call)
    return dict(found)


@cache
def catalogue_of(language):
    with CATALOGUES[language].open("rb") as source:
        return read_po(source, abort_invalid=True)


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def ids_of(entry):
    return tuple(in_sense(entry.context, each) for each in forms(entry.id))


def translated(language):
    """The last English form, which names every value, beside each form of the translation."""
    entries = (entry for entry in catalogue_of(language) if entry.id)
    return [(ids_of(each), text) for each in entries for text in forms(each.string) if text]


def placeholders(template):
    return {tuple(field) for _, *field in Formatter().parse(template) if field[0] is not None}


def guessed_particles(english, korean):
    """Every count ends in a vowel, so only after a count is the right particle known."""
    values = [each for call in calls_by_template().get(english, ()) for each in call.keywords]
    unknown = {each.arg for each in values if not ast.unparse(each.value).startswith("counts.")}
    counted = {each.arg for each in values} - unknown
    found = PARTICLE.finditer(korean)
    return [
        each[0] for each in found if each[1] not in counted or re.search("[은을과이으]", each[0])
    ]


@pytest.mark.parametrize("language", CATALOGUES)
def test_every_template_is_translated(language):
    entries = (each for each in catalogue_of(language) if not each.fuzzy)
    done = {ids_of(each)[0] for each in entries if all(forms(each.string))}
    assert sorted(calls_by_template().keys() - done) == []


@pytest.mark.parametrize("language", CATALOGUES)
def test_no_entry_is_stale(language):
    calls = (call for each in calls_by_template().values() for call in each)
    written = {tuple(templates_of(call)) for call in calls}
    catalogue = catalogue_of(language)
    assert [each.id for each in catalogue if each.id and ids_of(each) not in written] == []
    assert not catalogue.obsolete


@pytest.mark.parametrize("language", CATALOGUES)
def test_a_translation_keeps_its_placeholders_and_their_formats(language):
    pairs = translated(language)
    assert [text for ids, text in pairs if placeholders(text) != placeholders(ids[-1])] == []


def test_a_korean_particle_suits_the_term_before_it():
    after_vowel = (
        r"(?:분기|리프|트리|변수|범주|규제|우도|커버|클래스|데이터|노드)(?:[이은을과]|으로)"
    )
    after_consonant = r"(?:모델|결측값|검증|이득|확률)[가는를와]"
    wrong = re.compile(rf"(?:{after_vowel}|{after_consonant})(?!\w)")
    assert [text for _, text in translated("ko") if wrong.search(text)] == []


def test_no_korean_particle_depends_on_a_value():
    assert guessed_particles("Data: {name}", "{name}은 {name}입니다") == ["{name}은"]
    assert [text for ids, text in translated("ko") if guessed_particles(ids[0], text)] == []


@pytest.mark.parametrize("language", CATALOGUES)
def test_a_catalogue_names_its_own_language(language):
    with speaking(translations(language)):
        assert spoken() == language
    assert spoken() == "en"


def test_a_browsers_tag_gives_the_language():
    tags = ["ko-KR", "KO", "en-GB", "kok", "", "../ko"]
    assert list(map(language_of, tags)) == ["ko", "ko", "en", None, None, None]
