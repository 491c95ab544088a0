"""The languages: English, in which the source is written, and one for each catalogue."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from logitlab.text.message import ENGLISH, SOURCE_LANGUAGE

KEY = "lang"  # the link parameter, the flag and the keyword
CATALOGUES = {path.stem: path for path in Path(__file__).with_name("catalogues").glob("*.po")}
LANGUAGES = (SOURCE_LANGUAGE, *sorted(CATALOGUES))


@cache
def translations(language: str) -> NullTranslations:
    """Returns a language's catalogue, compiled in memory so that no .mo file can go stale."""
    if language == SOURCE_LANGUAGE:
        return ENGLISH
    compiled = BytesIO()
    with CATALOGUES[language].open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


def language_of(tag: str) -> str | None:
    """Returns the language of a tag such as ko-KR, or None if it has no catalogue."""
    language = tag.partition("-")[0].lower()
    return language if language in LANGUAGES else None


@cache
def own_name(language: str) -> str:
    """Returns a language's name in that language."""
    return str(Locale(language).display_name)
