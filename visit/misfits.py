"""The values of a link that could not be used. What clicks leave unusable needs no word."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from analysis import settings as S
from analysis.settings.kinds import Changes, Setting
from analysis.study import Misfit
from text.lists import listed


def unused_values(asked: Mapping[str, Any], misfits: list[Misfit], drawn: Changes) -> list[Misfit]:
    """Those that the data lacks, and those that a control had to replace."""
    found = [
        (setting, text)
        for setting, text in misfits
        if setting.key in asked and text in setting.format(asked[setting.key])
    ]
    for setting, shown in drawn.items():
        value = asked.get(setting.key)
        if value is None or value == shown or isinstance(value, tuple):
            continue
        if not (setting is S.MARKER and math.isclose(value, shown, rel_tol=0.1)):
            found.append((setting, setting.format(value)[0]))
    return found


def misfit_sentence(misfits: list[Misfit]) -> str:
    by_setting: dict[Setting[Any], list[str]] = defaultdict(list)
    for setting, text in dict.fromkeys(misfits):
        by_setting[setting].append(text)
    named = "; ".join(f"{each.label} {listed(texts, 12)}" for each, texts in by_setting.items())
    return f"Part of the link does not fit this data or model, and was not used: {named}."
