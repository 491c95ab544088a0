"""How far a page's data and settings can be taken. A page goes on with whatever there is."""

from dataclasses import dataclass, field
from typing import Any

from analysis import settings as S
from analysis.files import sample_file, table_of
from analysis.naming import in_use_only, named_columns
from analysis.settings.kinds import Changes, Settings
from analysis.shaping import Misfit, shaped
from analysis.study import Study, fitted_to
from data.errors import DataError, StoppedError
from data.shaping import new_names
from data.table import Table
from sharing.links import DataReference
from text.message import NOTHING, Message
from views.declaring import Page
from visit.own_data import OwnData
from visit.own_model import OwnModel


@dataclass
class Scene:
    page: Page[Any]
    settings: Settings
    table: Table | None = None
    study: Study | None = None
    refusal: DataError | None = None  # why there is no table, or no study
    misfits: list[Misfit] = field(default_factory=list)
    model: OwnModel | None = None  # that was opened, in place of the page's own
    caution: Message = NOTHING  # why that model is not given all of the data
    waiting: Settings | None = None  # as they were asked for, until it and its data are both here
    is_excerpt: bool = False  # whether its table has only the columns that a link included

    def link_settings(self, drawn: Changes) -> Settings:
        """`drawn` holds what the controls show, which may be more definite than the settings."""
        if (study := self.study) is None:
            return in_use_only((self.waiting or self.settings).changed(drawn), self.table)
        settings = self.waiting or study.link_settings.changed(drawn)
        return in_use_only(settings, self.table, study.whole, study.data)

    @property
    def model_reference(self) -> DataReference | None:
        return self.model.reference if self.model else None

    @property
    def is_without_rows(self) -> bool:
        """Whether it has an opened model alone, or only awaits one."""
        return self.waiting is not None or bool(self.study and not self.study.data.has_rows)


def in_file(settings: Settings, name: str) -> str:
    """What the file calls a column."""
    renamed = new_names(settings.names(S.RENAME))
    return next((old for old, new in renamed.items() if new == name), name)


def needed_columns(settings: Settings) -> frozenset[str]:
    """The named columns, as the file calls them."""
    return frozenset(in_file(settings, name) for name in named_columns(settings))


def named_table(settings: Settings, own: OwnData | None) -> tuple[str, Table | None]:
    if own is None:
        file = sample_file(settings)
        return file.name, table_of(file, settings)
    return own.title, own.table(settings)


def scene_of(page: Page[Any], settings: Settings, own: OwnData | None) -> Scene:
    scene = Scene(page, settings)
    try:
        name, scene.table = named_table(settings, own)
        if scene.table is not None:
            scene.settings, scene.misfits = fitted_to(scene.table, settings)
            scene.table = shaped(scene.table, scene.settings)
            scene.study = _study(scene, name, scene.table)
            scene.settings = scene.study.settings
    except DataError as error:
        scene.refusal = error
    return scene


def _study(scene: Scene, name: str, table: Table) -> Study:
    """Edits that the data cannot take, as a link's may be, are set aside."""
    try:
        return scene.page.study(name, table, scene.settings)
    except DataError as error:
        if isinstance(error, StoppedError) or not (edits := scene.settings.names(S.EDITS)):
            raise
    scene.misfits += [(S.EDITS, text) for text in edits]
    return scene.page.study(name, table, scene.settings.changed({S.EDITS: ()}))
