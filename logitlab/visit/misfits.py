"""What does not fit between a link and a file. What clicks leave unusable needs no word."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from logitlab.features.regularization.settings import MARKER
from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.files import Misfit
from logitlab.kit.setting_types import Changes, Setting, Settings
from logitlab.kit.study import named_columns, usual_features
from logitlab.preparing.shaping import source_of
from logitlab.text.lists import listed
from logitlab.text.message import Message, say, sentences, strung, verbatim
from logitlab.visit.own_files import OwnData
from logitlab.visit.scene import Scene, in_file, needed_columns, scene_of


def unused_values(asked: Mapping[str, Any], misfits: list[Misfit], drawn: Changes) -> list[Misfit]:
    """Those that the data lacks, and those that a control had to replace."""
    found = [
        (setting, text)
        for setting, text in misfits
        if setting.key in asked and text in setting.format(asked[setting.key])
    ]
    for setting, shown in drawn.items():
        value = asked.get(setting.key)
        # A row that gives way to another says so itself.
        is_row = setting in (S.ROW, S.NEW_ROW)
        if value is None or value == shown or isinstance(value, tuple) or is_row:
            continue
        if not (setting is MARKER and math.isclose(value, shown, rel_tol=0.1)):
            found.append((setting, setting.format(value)[0]))
    return found


def _misfit_sentence(misfits: list[Misfit]) -> Message:
    by_setting: dict[Setting[Any], list[str]] = defaultdict(list)
    for setting, text in dict.fromkeys(misfits):
        by_setting[setting].append(text)
    named = (
        verbatim("{setting} {values}", setting=each.label, values=listed(texts, 12))
        for each, texts in by_setting.items()
    )
    return say(
        "Part of the link does not fit this data or model, and was not used: {values}.",
        values=strung("; ", named),
    )


def _lacking_columns(own: OwnData, values: Mapping[str, Any]) -> list[str]:
    """None, if the file has the target and most of the columns that these choices name."""
    settings = Settings({**values, S.DATA.key: S.FILE})
    needed, table = needed_columns(settings), scene_of(DATASET, settings, own).table
    lacking = needed - source_of(table).columns.keys() if table else needed
    too_few = in_file(settings, settings[S.TARGET] or "") in lacking or 2 * len(lacking) >= len(
        needed
    )
    return sorted(lacking) if too_few else []


def _wrong_file_sentence(lacking: list[str]) -> Message:
    return say(
        "This file has no {columns}, so it opens with settings of its own. The earlier ones wait"
        " for a file that has those columns.",
        columns=listed(lacking),
    )


def _other_file_sentence(scene: Scene) -> Message:
    caution = say(
        "The settings were made for another file, so with this one the numbers may differ."
    )
    usual = usual_features(scene.table, scene.settings) if scene.table else ()
    if unused := [name for name in usual if name not in named_columns(scene.settings)]:
        return sentences(caution, say("They do not use {columns}.", columns=listed(unused)))
    return caution
