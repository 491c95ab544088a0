"""The menu of encodings."""

from encodings.aliases import aliases
from functools import cache

from analysis import settings as S
from analysis.settings.kinds import Settings
from data.reading.decoding import is_text_codec
from text.message import Phrase, say
from views.controls import Menu, bind

COMMON: dict[str, Phrase] = {
    **S.AUTO,
    "utf-8": "utf-8",
    "utf-16": "utf-16",
    "cp949": say("cp949, Korean"),
    "cp1252": say("cp1252, Western European"),
    "cp1250": say("cp1250, Central European"),
    "cp932": say("cp932, Japanese (Shift JIS)"),
    "gb18030": say("gb18030, Simplified Chinese"),
    "cp950": say("cp950, Traditional Chinese"),
    "cp1251": say("cp1251, Cyrillic"),
    "cp1253": say("cp1253, Greek"),
    "cp1254": say("cp1254, Turkish"),
    "cp1255": say("cp1255, Hebrew"),
    "cp1256": say("cp1256, Arabic"),
    "cp1257": say("cp1257, Baltic"),
    "cp1258": say("cp1258, Vietnamese"),
    "cp874": say("cp874, Thai"),
}


def encoding_menu(settings: Settings) -> Menu:
    """The common encodings by their language, then the others. Typing narrows the list."""
    chosen = settings[S.ENCODING]
    names = list(dict.fromkeys([*COMMON, *_codecs(), chosen]))
    return Menu(bind(S.ENCODING, chosen), names, lambda name: COMMON.get(name, name))


@cache
def _codecs() -> list[str]:
    names = {name.replace("_", "-") for name in aliases.values()}
    return sorted(filter(is_text_codec, names))
