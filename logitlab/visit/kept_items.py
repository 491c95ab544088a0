"""Making a list's item from a view, describing it, and opening it on the files that are here."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any, TypeVar

from logitlab.catalog import PAGES, trained_form_of
from logitlab.features.one_row.picking import identifier_of
from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.page import Page
from logitlab.kit.samples import SAMPLES
from logitlab.kit.setting_types import Changes, Settings, SomeSettings
from logitlab.preparing.shaping import source_of
from logitlab.sharing.links import (
    DATA_PARAMETERS,
    FILE_PARAMETERS,
    MODEL_PARAMETERS,
    PINNED_PARAMETERS,
    Link,
    Parameters,
    query_of,
    read_link,
    unpacked,
    without_defaults,
)
from logitlab.sharing.playlist import Item
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences, strung, verbatim
from logitlab.visit.address import arrive, link_of
from logitlab.visit.kept_rows import (
    OF_NEW_FILE,
    ROW_ID,
    explained_row,
    is_of_new_file,
    same_row,
    without_identifier,
)
from logitlab.visit.lesson import OpenStop, link_to, open_stop, takes_any_file
from logitlab.visit.own_files import OwnData, OwnDataSets, OwnModel, OwnModels, id_of
from logitlab.visit.scene import Scene, scene_of
from logitlab.visit.uploading import BY_ROW_NUMBER, lacking_columns, not_applied, pin_without
from logitlab.visit.visit import Visit

Own = TypeVar("Own", OwnData, OwnModel)
ROW_KEYS = {each.key for each in (S.ROW, *BY_ROW_NUMBER)}
ANOTHER_FILE = say(
    "This view was kept from another file, so what its title and words say may no longer hold."
)


class OpenView:
    """A kept view of one of the lab's pages, and what its controls hold."""

    lost_row = NOTHING  # why the row that it is about cannot be shown

    def __init__(self, visit: Visit, page: Page[Any], link: Parameters) -> None:
        self.visit, self.page = visit, page
        arrive(visit, page, link)

    @property
    def notices(self) -> list[Message]:
        return self.visit.notices

    @property
    def data_visit(self) -> Visit:
        """The visit that holds its files, and the choices about them."""
        return self.visit

    def look(self) -> Scene:
        return self.visit.look(self.page)

    def link(self, scene: Scene, drawn: Changes) -> Parameters:
        return link_of(self.visit, scene, drawn)

    def kept_link(self, scene: Scene, drawn: Changes) -> Parameters:
        """The link as a list holds it."""
        return without_defaults(self.link(scene, drawn))

    def changes_from(self, kept: Parameters, scene: Scene, drawn: Changes) -> Parameters:
        """The settings in which the view differs from the kept link."""
        whole = self.link(scene, drawn)
        now, values = without_defaults(whole), unpacked(whole)[0]
        keys = (each.key for each in scene.page.settings if each.key in values)
        return {key: list(values[key]) for key in keys if now.get(key) != kept.get(key)}


Place = OpenStop | OpenView


def kept_item(visit: Visit, page: str, link: Parameters) -> Item:
    """The item for a link to what the visit shows. It includes only files that came in a link."""
    own, model, pinned = visit.own.get(visit.data), visit.models.shown, visit.models.pinned
    files = ((own, DATA_PARAMETERS), (model, MODEL_PARAMETERS), (pinned, PINNED_PARAMETERS))
    private = [kind for file, kind in files if not (file and file.came_in_link)]
    left_out = {name for kind in private for name in (kind.inline, kind.stored)}
    link = {key: texts for key, texts in link.items() if key not in left_out}
    item, table = Item(page, query_of(link)), visit.scene and visit.scene.table
    if own and table and (row_id := identifier_of(source_of(table), explained_row(item))):
        return Item(page, query_of(link | {ROW_ID: row_id}))
    return item


def linked_by(item: Item) -> Link:
    """What the item's link says of its files and, unless it is a lesson's stop, of its view."""
    return read_link(PAGES.get(item.page, DATASET), without_identifier(item).parameters)


def needs_files(item: Item) -> bool:
    link = linked_by(item)
    return link.chosen.get(S.DATA.key) == S.FILE or link.model is not None


def includes_files(item: Item) -> bool:
    return any(kind.has_content(item.parameters) for kind in FILE_PARAMETERS)


def usual_words(item: Item) -> tuple[Phrase, Message]:
    """The title and the words that the item has until its author gives it others."""
    if item.in_lesson:
        lesson, number = item.in_lesson
        stop = lesson.stops[number - 1]
        stop = stop.on_own_data if needs_files(item) else stop
        return stop.title, sentences(stop.idea, stop.task)
    link, page = linked_by(item), PAGES[item.page]
    page = (link.model and trained_form_of(page)) or page
    tab = page.tabs[link.chosen.get(S.TAB.key, page.tab.default)]
    return verbatim("{page}: {tab}", page=page.label, tab=tab.label), NOTHING


def title_of(item: Item) -> Phrase:
    return item.title.strip() or usual_words(item)[0]


def origin_of(item: Item) -> Message:
    """Where the item was kept from: its lesson or its tab, and its data or model."""
    link, on = linked_by(item), NOTHING
    if link.model:
        on = say("a trained model")
    elif data := link.chosen.get(S.DATA.key):
        on = say("own data") if data == S.FILE else SAMPLES[data].title
    if not item.in_lesson:
        return strung(" · ", [usual_words(item)[0], on])
    lesson, number = item.in_lesson
    return strung(" · ", [say("{lesson}, stop {number}", lesson=lesson.title, number=number), on])


def _with_changes(item: Item, changes: Parameters) -> Item:
    """The item as it was left. A stop turned to the visitor's file loses the sample's values."""
    if item.in_lesson and takes_any_file(changes):
        return replace(item, link=query_of(link_to(*item.in_lesson) | changes))
    return replace(item, link=query_of(item.parameters | changes)) if changes else item


def open_item(
    item: Item, lab: Visit, changes: Parameters | None = None, *, as_sent: bool = False
) -> Place:
    """Opens the item in a visit of its own, on the visitor's upload if that has its columns.

    `changes` were made on the files that are here. `as_sent` prefers the files that it includes.
    """
    changes = changes or {}
    rows = {key: changes[key] for key in ROW_KEYS & changes.keys()}
    item = _with_changes(item, {key: changes[key] for key in changes if key not in rows})
    visit = _with_files_of(lab, item, as_sent)
    if item.in_lesson and takes_any_file(item.parameters):
        visit.chosen.update({data: deepcopy(lab.chosen[data]) for data in lab.own.held})
        return open_stop(visit, item.in_lesson[0], item.parameters | rows)
    link, notices, lost_row = _for_upload(item, visit)
    if item.in_lesson:
        place: Place = open_stop(visit, item.in_lesson[0], link | rows)
    else:
        place = OpenView(visit, PAGES[item.page], link | rows)
    place.data_visit.notices += notices
    if S.ROW.key not in rows:
        place.lost_row = OF_NEW_FILE if is_of_new_file(item) else lost_row
    return place


def other_upload(item: Item, lab: Visit) -> OwnData | None:
    """The visitor's upload, if the item needs data and was not kept from any that is here."""
    linked = linked_by(item)
    if id_of(linked.data) in lab.own.held or linked.chosen.get(S.DATA.key) != S.FILE:
        return None
    return next((each for each in lab.own.values() if each.upload), None)


def sent_form(item: Item, lab: Visit, sent: Mapping[str, str]) -> Item:
    """The item with the files that it was last sent with, unless another has been uploaded."""
    if item.link not in sent:
        return item
    with_files = replace(item, link=sent[item.link])
    return item if other_upload(with_files, lab) else with_files


def _with_files_of(lab: Visit, item: Item, as_sent: bool) -> Visit:
    """A new visit that has the lab's files. Being included in the lab's link does not carry over.

    A file that the item includes is left for the item to give, unless the visitor uploaded it.
    """
    link = linked_by(item)
    named = filter(None, (link.data, link.model, link.pinned))
    brought = {each.fingerprint for each in named if each.has_content}

    def lent(files: Mapping[str, Own]) -> dict[str, Own]:
        return {
            key: replace(each, linked=each.private, included=None)
            for key, each in files.items()
            if each.is_here
            and not ((as_sent or each.came_in_link) and each.linked.fingerprint in brought)
        }

    return Visit(own=OwnDataSets(lent(lab.own)), models=OwnModels(lent(lab.models.known)))


def _for_upload(item: Item, visit: Visit) -> tuple[Parameters, list[Message], Message]:
    """The item's link, turned to any other upload; what to say of that; and why its row is lost."""
    link, linked = without_identifier(item).parameters, linked_by(item)
    if (upload := other_upload(item, visit)) is None:
        return link, [], NOTHING
    settings, dropped = Settings(linked.chosen), BY_ROW_NUMBER
    if lacking := lacking_columns(upload, linked.chosen):
        # It may only have been saved in another way, or have another name for its sheet.
        dropped += S.READING
        unread = settings.changed({each: each.default for each in S.READING})
        if lacking_columns(upload, unread.values):
            return link, [_lacking_sentence(upload, lacking)], NOTHING
    link, notices = _without(link, dropped), [ANOTHER_FILE] if linked.data.fingerprint else []
    notices += not_applied(settings, dropped)
    link |= {DATA_PARAMETERS.fingerprint: [upload.linked.fingerprint]}
    if not (linked.data.fingerprint and explained_row(item)):
        return link, notices, NOTHING
    settings = settings.changed({each: each.default for each in (*dropped, S.PIN)})
    row, lost_row = same_row(item, scene_of(DATASET, settings, upload))
    return link | row, notices, lost_row


def _without(link: Parameters, settings: SomeSettings) -> Parameters:
    """The link without its data and these settings, which its pinned model loses too."""
    keys = {*DATA_PARAMETERS, *(each.key for each in settings)}
    pin = list(pin_without(link.get(S.PIN.key, ()), settings))
    return {key: pin if key == S.PIN.key else link[key] for key in link if key not in keys}


def _lacking_sentence(upload: OwnData, lacking: list[str]) -> Message:
    return say(
        "{file} has no {columns}, so it is not used for this view.",
        file=quoted(upload.name),
        columns=listed(lacking),
    )
