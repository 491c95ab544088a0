"""The scene of a trained model, with as much of the data as fits it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.files import shaped
from logitlab.kit.pin import resolve_pin
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import AnyStudy, resolve_settings
from logitlab.kit.trained_page import TrainedPage
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import say, sentences
from logitlab.visit.own_files import OwnData, OwnModel
from logitlab.visit.scene import Scene, named_table

TINY_BYTES = 10_000


Open = Callable[[Table | None, Settings], AnyStudy]


def trained_scene(
    page: TrainedPage,
    settings: Settings,
    own: OwnData | None,
    model: OwnModel,
    pinned: OwnModel | None,
) -> Scene:
    """The model's scene. A sample is not its data unless it was chosen for that."""
    if own is None and S.GIVEN.key not in settings.values:
        settings = settings.changed({S.GIVEN: "nothing"})
    # The positive class that another page was given says nothing of this model.
    settings = settings.changed({S.POSITIVE: None})
    scene = Scene(page, settings, model=model, pinned=pinned)
    wants_data = own is not None or settings[S.GIVEN] != "nothing"
    try:
        name, scene.table = (
            _table_for_model(page, settings, own, model) if wants_data else ("", None)
        )
        if model.file is None or (wants_data and scene.table is None):
            scene.waiting = settings
        if model.file is None:
            return scene
        open_on = partial(page.open, model.file, name)
        study = _with_data(scene, open_on, name, scene.table) if scene.table else None
        study = replace(
            study or open_on(None, settings), pinned_file=pinned.file if pinned else None
        )
        scene.study, unfit = resolve_pin(study)
        scene.misfits += unfit
    except DataError as error:
        scene.refusal = error
        return scene
    scene.page, scene.table = scene.study.page, scene.table or scene.study.table
    tab = settings[S.TAB] if settings[S.TAB] in scene.page.tabs else scene.page.tab.default
    scene.study = replace(scene.study, settings=scene.study.settings.changed({S.TAB: tab}))
    # What does not fit stays in the controls, where it can be mended.
    scene.settings = scene.settings.changed({S.TAB: tab}) if scene.caution else scene.study.settings
    return scene


def _table_for_model(
    page: TrainedPage, settings: Settings, own: OwnData | None, model: OwnModel
) -> tuple[str, Table | None]:
    """The data's name and table. The model's column names help to read a very small file."""
    if not (own and own.upload and model.file):
        return named_table(settings, own)
    if len(own.upload.content) > TINY_BYTES:
        with suppress(DataError):  # a lone column is no table, but may be all that the model takes
            return named_table(settings, own)
    return own.name, page.read_table(model.file, own.upload, settings)


def _with_data(scene: Scene, open_on: Open, name: str, table: Table) -> AnyStudy | None:
    """A study with the target if that fits, or else without; `scene.caution` says why not."""
    asked = scene.settings
    fitted, scene.misfits = resolve_settings(table, asked.changed({S.FEATURES: None}))
    scene.table = table = shaped(table, fitted)
    features = tuple(each for each in asked.names(S.FEATURES) if each in table.columns)
    target, trouble = fitted[S.TARGET], None
    if asked[S.GIVEN] != "rows":
        others = tuple(each for each in features if each != target)
        try:
            return _with_target(scene, open_on, table, fitted.changed({S.FEATURES: others or None}))
        except DataError as error:
            trouble = error if asked[S.TARGET] == target else None  # a guess may well be wrong
    scene.settings = fitted.changed({S.FEATURES: features or None, S.TARGET: asked[S.TARGET]})
    try:
        study = open_on(table, scene.settings.changed({S.TARGET: None}))
    except DataError as error:
        alone = say("The model is shown alone, because {file} does not fit it.", file=quoted(name))
        scene.caution = sentences(alone, (trouble or error).message)
        return None
    if trouble:
        scene.caution = sentences(say("The rows are used without an outcome."), trouble.message)
    return study


def _with_target(scene: Scene, open_on: Open, table: Table, settings: Settings) -> AnyStudy:
    """A study with the target. An order of classes meant for another target is set aside."""
    if order := settings.names(S.CLASS_ORDER):
        with suppress(DataError):
            return open_on(table, settings)
        scene.misfits += [(S.CLASS_ORDER, each) for each in order]
    return open_on(table, settings.changed({S.CLASS_ORDER: ()}))
