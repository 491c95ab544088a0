"""A visit and its address: following a link, naming what does not fit, and writing one."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from logitlab.catalog import SETTINGS, trained_form_of
from logitlab.features.regularization.settings import MARKER
from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.files import Misfit
from logitlab.kit.page import Page
from logitlab.kit.samples import SAMPLES
from logitlab.kit.setting_types import Changes, Settings
from logitlab.kit.study import condition_columns, named_columns
from logitlab.preparing.shaping import file_column
from logitlab.reading.table import Table
from logitlab.sharing.links import (
    DataReference,
    Link,
    Parameters,
    identity_of,
    read_link,
    write_link,
)
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say, strung, verbatim
from logitlab.visit.own_files import OwnData, id_of
from logitlab.visit.scene import Scene, needed_columns
from logitlab.visit.visit import Visit


def arrive(
    visit: Visit, page: Page[Any] | None, address: Parameters, *, from_history: bool = False
) -> None:
    """Turns to the page, and follows its address. `from_history` says that Back led here.

    An address already seen since coming to this page is only a slow browser's echo, and is ignored.
    """
    if page is not visit.page:
        _turn_to(visit, page)
    if page and address and (identity := identity_of(address)) not in visit.history.seen:
        visit.history.seen.add(identity)
        origins = visit.history.origins_of([identity]) if from_history else []
        _follow(visit, page, read_link(page, address), origins)


def _turn_to(visit: Visit, page: Page[Any] | None) -> None:
    if page is DATASET and visit.page:
        visit.page_data[page.name] = visit.data
    if visit.page:  # what was said of an upload on the home page is shown where it opens
        visit.notices = []
    visit.page, visit.scene, visit.history.seen = page, None, set()
    visit.drop_orphaned_scoring()
    if page:
        visit.chosen[visit.data].reopen(page)
    if page and visit.followed and page.name not in visit.page_data and not visit.suits(page):
        chosen, instead = (quoted(SAMPLES[each].title) for each in (visit.followed, page.sample))
        visit.notices = [
            say(
                "{chosen} has only two classes, so this page opens on {instead}.",
                chosen=chosen,
                instead=instead,
            )
        ]


def _follow(visit: Visit, page: Page[Any], link: Link, origins: list[int]) -> None:
    visit.notices = list(link.problems)
    if not (link.chosen or link.model):
        return
    if trained := trained_form_of(page):
        visit.models.follow(link.model, trained)
        if link.model:
            visit.models.follow_pinned(link.pinned, trained)
    values = dict(link.chosen)
    data = values.pop(S.DATA.key, page.sample)
    if data == S.FILE:
        data = _fetch(visit, link, is_earlier=bool(origins))
    is_absent = data in visit.own and not visit.own[data].is_here
    if data == page.sample or (is_absent and visit.own.held):
        visit.page_data[page.name] = data
    elif data != visit.data_on(page):
        visit.show(data)
    visit.tabs[page.name] = values.pop(page.tab.key, page.tab.default)
    if not visit.chosen[data].arrive(visit.as_shown(page), data, values, origins):
        visit.chosen[data].unchecked = values


def _fetch(visit: Visit, link: Link, *, is_earlier: bool) -> str:
    data = id_of(link.data)
    own = visit.own.setdefault(data, OwnData(link.data))
    settings = Settings(visit.chosen[data].as_shown if is_earlier else link.chosen)
    if not own.upload and not _suffices(own.received, settings, any_rows=is_earlier):
        own.fetch(link.data)
        visit.notices += filter(None, [own.why_excerpt])
    if not own.is_here:
        visit.own.missing = data
    return data


def _suffices(received: Table | None, settings: Settings, *, any_rows: bool) -> bool:
    """Whether data from an earlier link has all the columns and rows that the settings need."""
    if received is None or not needed_columns(settings, received.columns) <= set(received.columns):
        return False
    applied = received.selection.conditions if received.selection else ()
    return any_rows or set(applied) <= set(settings.names(S.WHERE))


def check_link(visit: Visit, scene: Scene, drawn: Changes) -> None:
    """Names a link's values that could not be used, such as round 40 of 30 trees."""
    if scene.table is None or scene.waiting:
        return
    chosen = visit.chosen[visit.data]
    if misfits := unused_values(chosen.unchecked, scene.misfits, drawn):
        visit.notices.append(_misfit_sentence(misfits))
    chosen.unchecked = {}


def unused_values(asked: Mapping[str, Any], misfits: list[Misfit], drawn: Changes) -> list[Misfit]:
    """The asked values that the data lacks, and those that a control had to replace."""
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
    by_label: dict[Message, list[str]] = defaultdict(list)
    for setting, text in dict.fromkeys(misfits):
        key, _, value = text.partition("=")
        if setting is S.PIN and key in SETTINGS:
            by_label[say("{setting} (pinned model)", setting=SETTINGS[key].label)].append(value)
        else:
            by_label[setting.label].append(text)
    named = (
        verbatim("{setting} {values}", setting=label, values=listed(texts, 12))
        for label, texts in by_label.items()
    )
    return say(
        "Not used, because this data or model does not fit: {values}.", values=strung("; ", named)
    )


def link_of(visit: Visit, scene: Scene, drawn: Changes) -> Parameters:
    page, settings, chosen = scene.page, scene.link_settings(drawn), visit.chosen[visit.data]
    if chosen.is_spelt_out and not (scene.study or scene.settings[S.FEATURES]):
        settings = scene.settings  # until its file is here, nothing says what is in use
    if scene.waiting and visit.page:
        page = visit.as_shown(visit.page)
    elif scene.is_without_rows:  # it says nothing of data that it does not show
        unsaid: Changes = {each: each.default for each in S.READING}
        settings = settings.changed({**unsaid, S.DATA: page.sample})
    address = write_link(page, settings, data_reference(visit, scene), *scene.model_references)
    visit.history.seen.add(identity := identity_of(address))
    if (identity, chosen.origin) not in visit.history.written[-1:]:
        visit.history.written.append((identity, chosen.origin))
    return address


def data_reference(visit: Visit, scene: Scene) -> DataReference:
    if (own := visit.own.get(visit.data)) is None:
        return DataReference()
    features = named_columns(scene.settings, [S.FEATURES])
    if scene.model and scene.study and not scene.is_without_rows:
        return own.reference(scene.table, scene.study.columns_in_use, features)
    table = scene.table
    named = named_columns(scene.settings) | condition_columns(scene.settings, table)
    columns = frozenset(file_column(table, name) for name in named) if table else named
    return own.reference(table, columns, features)
