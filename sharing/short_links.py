"""A link that is short enough for a QR code, and opens the same view as the whole one."""

import zlib
from typing import Any

from analysis import settings as S
from sharing.links import PACKED, SHORT_VERSION, Parameters, query_of, unpacked
from sharing.packing import to_text
from sharing.unstated import unstated
from views.declaring import Page, SomeSettings

# A tab whose numbers ignore these may still mention them, or draw them.
REMARKED_ON = (*S.ADDITIONS, S.BALANCE, S.THRESHOLD, S.L1_RATIO)


def short_link(page: Page[Any], link: Parameters) -> Parameters:
    """Without the settings that the open tab does not use, or that need no stating."""
    whole = {key: list(texts) for key, texts in unpacked(link)[0].items()}
    known, data = {each.key for each in page.settings}, whole.pop(S.DATA.key)
    used = used_on(page, whole[S.TAB.key][0], data[0])
    outside = {"v": [SHORT_VERSION], S.DATA.key: data}
    references = {key: texts for key, texts in whole.items() if key not in known}
    inside = {
        each.key: whole[each.key] for each in used if whole[each.key] != unstated(each.key, data[0])
    }
    packed = {PACKED: [to_text(zlib.compress(query_of(inside).encode(), 9))]}
    return outside | min(inside, packed, key=lambda each: len(query_of(each))) | references


def used_on(page: Page[Any], name: str, data: str) -> SomeSettings:
    tab = page.tabs[name]
    of_tabs = {each for other in page.tabs.values() for each in other.settings}
    unused = {*(of_tabs - {*page.model_settings, *S.PREPARING}), *S.REPORTING}
    unused |= {*tab.ignores} - {*REMARKED_ON}
    unused -= {*tab.settings}
    if data == S.FILE:  # a file is not even opened without its target and features
        unused -= {*S.PREPARING}
    return tuple(each for each in page.settings if each not in unused and each is not S.DATA)
