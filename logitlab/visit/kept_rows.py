"""The row that a kept view explains, and finding the same row in another file."""

from dataclasses import replace

from logitlab.catalog import PAGES, trained_form_of
from logitlab.features.one_row.picking import nearest_row, rows_with
from logitlab.kit import settings as S
from logitlab.preparing.shaping import source_of
from logitlab.sharing.links import MODEL_PARAMETERS, Parameters, query_of
from logitlab.sharing.playlist import Item, Playlist
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say
from logitlab.visit.scene import Scene

ROW_ID = "row_id"  # in an item's link: the column that identifies its row, and then the row's cell
NO_IDENTIFIER = say(
    "This view is about one row of another file, and the list has no identifier to find it by."
)
OF_NEW_FILE = say("This view is about a row of a file that was scored, which a list does not keep.")


def explained_row(item: Item) -> int:
    """The number of the row that the item is about; 0 if it is about none, or the typical row."""
    link = item.parameters
    tab, text = link.get(S.TAB.key, [""])[0], link.get(S.ROW.key, ["1"])[0]
    if page := PAGES.get(item.page):
        page = (MODEL_PARAMETERS.fingerprint in link and trained_form_of(page)) or page
        if tab not in page.tabs or S.ROW not in page.tabs[tab].settings:
            return 0
    # Other tabs, and lessons, start with row 1 as a mere example.
    is_chosen = tab == "row" or text != "1"
    return int(text[:10]) if is_chosen and text.isdecimal() else 0


def is_of_new_file(item: Item) -> bool:
    return any(item.parameters.get(S.NEW_ROW.key, ())) and explained_row(item) > 0


def same_row(item: Item, scene: Scene) -> tuple[Parameters, Message]:
    """The parameter that picks the item's row in another file's scene; or else why none does."""
    match item.parameters.get(ROW_ID), scene.table:
        case [name, cell], table if table:
            numbers = rows_with(source_of(table), name, cell)
        case _:
            return {}, NO_IDENTIFIER
    names = {"column": quoted(name), "cell": quoted(cell)}
    if len(numbers) > 1:
        return {}, say("This view is about {column} {cell}, which several rows now have.", **names)
    if not (numbers and _is_in_use(scene, numbers[0])):
        return {}, say(
            "This view is about {column} {cell}, which is not among this file's rows in use.",
            **names,
        )
    return {S.ROW.key: [str(numbers[0])]}, NOTHING


def _is_in_use(scene: Scene, number: int) -> bool:
    if (study := scene.study) is None:
        return scene.table is not None and number in scene.table.row_numbers
    settings = study.settings.changed({S.ROW: number})
    return nearest_row(replace(study, settings=settings)).number == number


def without_identifier(item: Item) -> Item:
    link = item.parameters
    return replace(item, link=query_of(link)) if link.pop(ROW_ID, None) else item


def without_identifiers(playlist: Playlist) -> Playlist:
    return replace(playlist, items=tuple(map(without_identifier, playlist.items)))
