"""A page's table and study, as far as data and settings allow; and its open tab as HTML."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from logitlab.errors import DataError, StoppedError
from logitlab.features.pin.pin_view import with_pin
from logitlab.features.setup.offers_view import offers_before_target, offers_for, study_offers
from logitlab.kit import settings as S
from logitlab.kit.blocks import (
    Block,
    Charts,
    PickTable,
    Words,
    arithmetic_in,
    charts_in,
    picture_in,
)
from logitlab.kit.controls import Offer
from logitlab.kit.files import Misfit, resolve_shaping, sample_file, shaped, table_of
from logitlab.kit.html.markup import html_of
from logitlab.kit.page import Page, warnings_of
from logitlab.kit.pin import resolve_pin
from logitlab.kit.setting_types import Changes, Settings
from logitlab.kit.study import AnyStudy, Study, named_columns, resolve_settings, target_guess
from logitlab.preparing.conditions import column_of_condition
from logitlab.preparing.shaping import new_names
from logitlab.preparing.times import split_part
from logitlab.reading.table import Table
from logitlab.sharing.links import (
    MODEL_PARAMETERS,
    PINNED_PARAMETERS,
    DataReference,
    FileParameters,
)
from logitlab.sharing.privacy import in_use_only, link_settings
from logitlab.text.message import NOTHING, Message
from logitlab.visit.own_files import OwnData, OwnModel

Parts = dict[str, list[Block]]


@dataclass
class Scene:
    """What a page has to show. `study` and `table` are None if they could not be made."""

    page: Page[Any]
    settings: Settings
    table: Table | None = None
    study: AnyStudy | None = None
    refusal: DataError | None = None  # why there is no table, or no study
    misfits: list[Misfit] = field(default_factory=list)
    model: OwnModel | None = None  # a trained one, in place of the page's own
    pinned: OwnModel | None = None  # the trained one that it is compared with
    caution: Message = NOTHING  # why that model is not given all of the data
    waiting: Settings | None = None  # those asked for, while that model or its data is absent
    asks_for_target: bool = False  # the file leaves it in doubt, so there is no study yet
    is_excerpt: bool = False  # whether its table has only the columns that a link included

    def link_settings(self, drawn: Changes) -> Settings:
        """The settings for its link. `drawn` are the controls' values, which take precedence."""
        if (study := self.study) is None:
            return in_use_only((self.waiting or self.settings).changed(drawn), self.table)
        settings = self.waiting or link_settings(study).changed(drawn)
        return in_use_only(settings, self.table, study.whole, study.data)

    @property
    def model_references(self) -> tuple[DataReference | None, DataReference | None]:
        """Its model and the pinned one, for a link. A model that is both is not included twice."""
        model, pinned = self.model, self.pinned
        second = (pinned.private if pinned is model else pinned.reference) if pinned else None
        return model.reference if model else None, second

    @property
    def models(self) -> list[tuple[OwnModel, FileParameters]]:
        """Its trained models, each with the parameters that name it in a link."""
        second = None if self.pinned is self.model else self.pinned
        both = ((self.model, MODEL_PARAMETERS), (second, PINNED_PARAMETERS))
        return [(model, names) for model, names in both if model]

    @property
    def is_without_rows(self) -> bool:
        """Whether it has a trained model and no data, or is waiting for one of the two."""
        return self.waiting is not None or bool(self.study and not self.study.data.has_rows)


def name_in_file(settings: Settings, name: str) -> str:
    """What the file calls a column."""
    renamed = new_names(settings.names(S.RENAME))
    return next((old for old, new in renamed.items() if new == name), name)


def needed_columns(settings: Settings, present: Collection[str] = ()) -> frozenset[str]:
    """The named columns, as the file calls them. month(day) needs day, unless it is `present`."""
    names = (n if n in present else split_part(n)[1] or n for n in named_columns(settings))
    compared = (column_of_condition(text, present) for text in settings.names(S.WHERE))
    return frozenset(name_in_file(settings, name) for name in (*names, *compared) if name)


def named_table(settings: Settings, own: OwnData | None) -> tuple[str, Table | None]:
    if own is None:
        file = sample_file(settings)
        return file.name, table_of(file, settings)
    return own.title, own.table(settings)


def scene_of(page: Page[Any], settings: Settings, own: OwnData | None) -> Scene:
    scene = Scene(page, settings)
    try:
        name, scene.table = named_table(settings, own)
        if own and scene.table and _asks_for_target(scene, scene.table):
            return scene
        if scene.table is not None:
            scene.settings, scene.misfits = resolve_settings(scene.table, settings)
            scene.table = shaped(scene.table, scene.settings)
            scene.study, unfit = resolve_pin(_study(scene, name, scene.table))
            scene.settings, scene.misfits = scene.study.settings, scene.misfits + unfit
    except DataError as error:
        scene.refusal = error
    return scene


def _asks_for_target(scene: Scene, table: Table) -> bool:
    """Whether no target is chosen and none is plain. If so, the scene stops at its table."""
    settings, misfits = resolve_shaping(table, scene.settings)
    table = shaped(table, settings)
    if settings[S.TARGET] in table.columns or target_guess(table, settings).is_plain:
        return False
    scene.table, scene.asks_for_target = table, True
    scene.misfits = misfits + [(S.TARGET, name) for name in settings.texts(S.TARGET)]
    scene.settings = settings.changed({S.TARGET: None})
    return True


def _study(scene: Scene, name: str, table: Table) -> Study:
    """The page's study. Edits that the data cannot take, as a link's may be, are set aside."""
    try:
        return scene.page.study(name, table, scene.settings)
    except DataError as error:
        if isinstance(error, StoppedError) or not (edits := scene.settings.names(S.EDITS)):
            raise
    scene.misfits += [(S.EDITS, text) for text in edits]
    return scene.page.study(name, table, scene.settings.changed({S.EDITS: ()}))


def offers_on(scene: Scene, dismissed: Collection[str]) -> list[Offer]:
    """The offers about the data that have not been dismissed. Most need no model."""
    found = study_offers(scene.study) if scene.study else []
    if scene.table and scene.asks_for_target:
        found = offers_before_target(scene.table, scene.settings)
    elif scene.table and not (scene.study or scene.model):
        found = offers_for(scene.table, scene.settings)
    return [offer for offer in found if offer.key not in dismissed]


def subject_of(scene: Scene) -> Any:
    """What the page's tabs are about; None if the data did not get that far."""
    if scene.table is None:
        return None
    return scene.page.subject(scene.table, scene.settings, scene.study)


def parts_of(scene: Scene) -> Parts:
    """The open tab's blocks: "picture", up to the first charts; and "rest", warnings first."""
    name = scene.settings[scene.page.tab]
    warnings = warnings_of(scene.study, name) if scene.study else []
    blocks = scene.page.tabs[name].view(subject_of(scene))
    blocks = with_pin(scene.study, name, blocks) if scene.study else blocks
    end = next((place + 1 for place, block in enumerate(blocks) if charts_in([block])), len(blocks))
    cautions = [Words(each, "warning") for each in warnings]
    return {"picture": blocks[:end], "rest": [*cautions, *blocks[end:]]}


def presented_parts_of(scene: Scene) -> Parts:
    parts = parts_of(scene)
    return {"picture": picture_in(parts["picture"]), "rest": arithmetic_in(parts["rest"])}


@dataclass(frozen=True)
class Shown:
    """A part as the browser gets it, and what answers a click on it."""

    html: str
    charts: list[Charts]  # without their figures
    tables: list[PickTable]


def shown(scene: Scene, parts: Parts) -> dict[str, Shown]:
    is_moving = bool(scene.study and scene.study.before_drag)
    return {
        name: Shown(
            html_of(blocks, _revision_of(scene), is_moving=is_moving),
            [replace(each, figures=[], offline=None) for each in charts_in(blocks)],
            [each for each in blocks if isinstance(each, PickTable)],
        )
        for name, blocks in parts.items()
    }


def _revision_of(scene: Scene) -> str:
    """A hash of the data. Charts keep their zoom for as long as it stays the same."""
    key = scene.study.whole.key if scene.study else ""
    return hashlib.sha256(key.encode()).hexdigest()[:8]
