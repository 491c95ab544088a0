"""How a visit changes when data, a model or a file to score is uploaded or removed."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from logitlab.catalog import TRAINED
from logitlab.errors import DataError
from logitlab.features.pin.pin_view import PinAction
from logitlab.features.pin.two_models_tab import COMPARING_TAB
from logitlab.features.scoring.new_file import table_to_score
from logitlab.features.scoring.outcomes import seems_for_scoring
from logitlab.features.scoring.settings import LISTED
from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.files import File, NewFile, table_of
from logitlab.kit.page import Page
from logitlab.kit.setting_types import Changes, Settings, SomeSettings
from logitlab.kit.study import AnyStudy, Study, named_columns, usual_features
from logitlab.preparing.shaping import source_of
from logitlab.reading.table import Table
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import Message, say, sentences
from logitlab.visit.own_files import OwnData, Scoring, ScoringOffer, id_of
from logitlab.visit.scene import Scene, name_in_file, needed_columns, scene_of
from logitlab.visit.visit import Visit

# In another file, these would be other rows.
BY_ROW_NUMBER: SomeSettings = (S.WITHOUT_ROWS, S.EDITS, S.EDITED)
ANOTHER_MODEL = say(
    "This is not the model that the view was made from, so it opens with default settings."
)
HOW_TO_INSIST = say(
    "To set its format by hand, forget the earlier file under “Data”, and upload this one again."
)


def upload(visit: Visit, file: File) -> bool:
    """Takes an uploaded file, and returns whether it became the data.

    A model is shown instead. A file that seems meant for scoring replaces nothing until the visitor
    says so, and one that cannot be read does not replace the visitor's own.
    """
    if TRAINED and TRAINED.recognises(file.content):
        open_model(visit, file)
        return False
    new = id_of(OwnData.uploaded(file).linked)
    data = visit.data if visit.data in visit.own.held else next(iter(visit.own.held), visit.data)
    # A sample is not what a trained model is meant for.
    if data and data != new and (data in visit.own or not visit.models.shown):
        scene = visit.scene_on(DATASET, data)
        if isinstance(scene.study, Study) and seems_for_scoring(scene.study, file):
            visit.show(data)
            question = say(
                "{file} has the columns that the model of {data} uses, but no values of {target}.",
                file=quoted(file.name),
                data=quoted(scene.study.name),
                target=quoted(scene.study.target),
            )
            visit.notices, visit.scoring.offer = [], ScoringOffer(data, file, question)
            return False
        if scene.table and data in visit.own.held and new != visit.own.missing:
            reading = Settings(visit.chosen[new].values if new in visit.chosen else {})
            name = visit.own[data].title
            if not _can_replace(visit, name, file, partial(table_of, file, reading)):
                visit.notices.append(HOW_TO_INSIST)
                return False
    use_as_data(visit, file)
    return True


def upload_to_score(visit: Visit, file: File, study: AnyStudy) -> bool:
    """Starts scoring the file, and returns True; but an unreadable one replaces no other."""
    read = partial(table_to_score, study, file)
    if study.new_file and not _can_replace(visit, study.new_file.file.name, file, read):
        return False
    start_scoring(visit, file, study.page)
    return True


def _can_replace(visit: Visit, name: str, file: File, read: Callable[[], Table]) -> bool:
    """Returns whether the file can be read. If not, it tells the visitor why."""
    try:
        read()
    except DataError as error:
        kept = say(
            "{file} could not be read, so it has not replaced {earlier}.",
            file=quoted(file.name),
            earlier=quoted(name),
        )
        visit.notices = [kept, error.message]
        return False
    return True


def use_as_data(visit: Visit, file: File) -> None:
    was_asked = bool(visit.own.missing) and visit.data in (visit.own.missing, *visit.own.held)
    own = OwnData.uploaded(file)
    data = id_of(own.linked)
    for other in visit.own.held:
        if other != data:
            visit.own[other].remove()
    if not (data in visit.own and visit.own[data].upload):
        visit.own[data] = own
    visit.show(data)
    visit.drop_orphaned_scoring()
    visit.notices, visit.scoring.offer = [], None
    if data == visit.own.missing:
        visit.own.missing = ""
    elif visit.own.missing:
        _substitute_for_missing(visit, data, was_asked)
    elif visit.chosen[data].values:
        visit.notices = [say("This file has the settings that you chose for it earlier.")]
    elif visit.page:
        visit.tabs = {name: tab for name, tab in visit.tabs.items() if name == visit.page.name}
    else:
        visit.tabs = {}


def _substitute_for_missing(visit: Visit, data: str, was_asked: bool) -> None:
    """Gives this data the missing file's choices, if it has the columns for them."""
    missing, earlier = visit.own.missing, visit.chosen[visit.own.missing]
    if lacking := lacking_columns(visit.own[data], earlier.as_shown):
        if was_asked:
            visit.notices = [_wrong_file_sentence(lacking)]
        return
    visit.chosen[data] = earlier.for_another_file()
    if visit.own[missing].linked.fingerprint:
        visit.own.substitute = data
        visit.notices = [_other_file_sentence(visit.scene_on(DATASET, data))]
        visit.notices += not_applied(Settings(earlier.values), BY_ROW_NUMBER)
        chosen = visit.chosen[data]
        chosen.forget(BY_ROW_NUMBER)
        chosen.values[S.PIN.key] = pin_without(chosen.values.get(S.PIN.key, ()), BY_ROW_NUMBER)
    else:
        visit.own.missing = ""


def pin_without(pin: Iterable[str], dropped: SomeSettings) -> tuple[str, ...]:
    keys = {each.key for each in dropped}
    return tuple(entry for entry in pin if entry.partition("=")[0] not in keys)


def not_applied(settings: Settings, dropped: SomeSettings) -> list[Message]:
    """The sentence that names the dropped settings which either model had, if there are any."""
    pinned = S.PIN.by_key(settings)
    given = (s for s in dropped if settings[s] != s.default or any(pinned.get(s.key, ())))
    names = [quoted(each.label) for each in given]
    return [say("Not applied to this file: {settings}.", settings=joined(names))] if names else []


def lacking_columns(own: OwnData, values: Mapping[str, Any]) -> list[str]:
    """The needed columns that the file lacks, if they include the target or are half of all."""
    settings = Settings({**values, S.DATA.key: S.FILE})
    table = scene_of(DATASET, settings, own).table
    needed = needed_columns(settings, source_of(table).columns if table else ())
    lacking = needed - source_of(table).columns.keys() if table else needed
    lacks_target = name_in_file(settings, settings[S.TARGET] or "") in lacking
    return sorted(lacking) if lacks_target or 2 * len(lacking) >= len(needed) else []


def _wrong_file_sentence(lacking: list[str]) -> Message:
    return say(
        "This file has no {columns}, so it opens with settings of its own. The earlier settings"
        " will apply if you upload a file with those columns.",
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


def remove_upload(visit: Visit) -> None:
    """Forgets the visitor's data. Choices stay, and so does a link's request for its file."""
    for data in visit.own.held:
        visit.own[data].remove()
        visit.page_data = {name: shown for name, shown in visit.page_data.items() if shown != data}
        if visit.followed == data:
            visit.followed = visit.own.missing
    visit.notices = []
    visit.drop_orphaned_scoring()


def open_model(visit: Visit, file: File) -> None:
    """Shows an uploaded model. It keeps the view's choices only if the view was made from it."""
    assert TRAINED
    models, earlier = visit.models, visit.models.shown
    was_missing = earlier is not None and earlier.file is None
    models.offered += 1
    try:
        TRAINED.check(file)
    except DataError as error:
        visit.notices, models.leads_to_page = [error.message], visit.page is None
        return
    models.take(file)
    visit.notices, models.leads_to_page = [], True
    if models.shown is not earlier:
        # Models that are compared are given the same data.
        _forget_choices_for_model(visit, but=(S.GIVEN,) if models.pinned else ())
        visit.tabs[TRAINED.name] = COMPARING_TAB if models.pinned else TRAINED.tab.default
        if was_missing:
            visit.notices = [ANOTHER_MODEL]


def close_model(visit: Visit) -> None:
    visit.models.close()
    _forget_choices_for_model(visit)
    visit.notices = []


def change_pinned_model(visit: Visit, action: PinAction, changes: Changes) -> None:
    """Pins, swaps or unpins a trained model's file, together with the settings' changes."""
    models, earlier = visit.models, visit.models.pinned
    visit.choose(changes)
    pinned = None if action == "unpin" else models.shown
    if action == "swap":
        models.shown = earlier
    models.pin(pinned)


def _forget_choices_for_model(visit: Visit, but: SomeSettings = ()) -> None:
    for chosen in visit.chosen.values():
        chosen.forget({*TRAINED.of_one_model} - {*but} if TRAINED else ())
        chosen.unchecked = {}


def start_scoring(visit: Visit, file: File, page: Page[Any]) -> None:
    """Scores the file with the models of the data on screen. `page` will list its rows."""
    data = visit.data
    stop_scoring(visit)
    visit.scoring, visit.notices = Scoring(data, NewFile(file)), []
    visit.show(data)
    visit.chosen[data].forget([LISTED])  # so that reopening a page cannot restore the other list
    visit.chosen[data].values[LISTED.key] = "new"
    for name in (name for name, tab in page.tabs.items() if tab.takes_new_file):
        visit.page_data[page.name], visit.tabs[page.name] = data, name


def stop_scoring(visit: Visit) -> None:
    if visit.scoring.data:
        visit.chosen[visit.scoring.data].forget((LISTED, S.NEW_ROW))
    visit.scoring.data, visit.scoring.new = "", None
