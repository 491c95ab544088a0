"""The columns that a list needs and a refreshed file lacks, and using others in their place."""

from dataclasses import replace

from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Settings
from logitlab.preparing.shaping import new_names, source_of
from logitlab.sharing.links import query_of
from logitlab.sharing.playlist import Item, Playlist
from logitlab.visit.kept_items import linked_by, other_upload
from logitlab.visit.scene import needed_columns, scene_of
from logitlab.visit.visit import Visit


def possible_renames(playlist: Playlist, lab: Visit) -> dict[str, list[str]]:
    """Each column that the upload lacks → its columns that no view uses, if there are any."""
    lacking, used, present = set[str](), set[str](), list[str]()
    for item in playlist.items:
        upload, settings = other_upload(item, lab), Settings(linked_by(item).chosen)
        if upload and (table := scene_of(DATASET, settings, upload).table):
            present = list(source_of(table).columns)
            needed = needed_columns(settings, present)
            used |= needed
            if 2 * len(absent := needed - {*present}) <= len(needed):  # or it is unrelated
                lacking |= absent
    spare = [name for name in present if name not in used]
    return dict.fromkeys(sorted(lacking), spare) if spare else {}


def with_renamed_column(playlist: Playlist, old: str, new: str) -> Playlist:
    """The list whose views read the file's column `new` wherever they read `old`."""

    def repaired(item: Item) -> Item:
        settings = Settings(linked_by(item).chosen)
        if settings[S.DATA] != S.FILE or old not in needed_columns(settings):
            return item
        names = new_names(settings.names(S.RENAME))
        names[new] = names.pop(old, old)
        texts = [f"{in_file}={name}" for in_file, name in names.items() if in_file != name]
        return replace(item, link=query_of(item.parameters | {S.RENAME.key: texts or [""]}))

    return replace(playlist, items=tuple(map(repaired, playlist.items)))
