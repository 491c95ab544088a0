"""How a visit changes when a file of data, or a model, is uploaded or removed."""

from dataclasses import replace

from analysis import settings as S
from analysis.files import File
from analysis.scoring.recognising import seems_for_scoring
from data.errors import DataError
from data.trained.document import looks_like_model
from text.message import say
from views.boosting.page import BOOSTING
from views.dataset.page import DATASET
from visit.misfits import (
    lacking_columns,
    other_file_sentence,
    wrong_file_sentence,
)
from visit.own_data import OwnData, id_of
from visit.scoring import ScoringOffer, Work
from visit.visit import Visit

ANOTHER_MODEL = say("This is not the model that the view was made from, so it opens afresh.")


def upload(visit: Visit, file: File) -> None:
    """One that seems meant for scoring replaces nothing until the visitor says so."""
    work = visit.scoring.just_removed or _work(visit)
    if looks_like_model(file.content):
        if work and work.own:
            _take_back(visit, work)
        open_model(visit, file)
        return
    if visit.opening.shown and work and not work.own:  # a sample is not what it is meant for
        work = None
    is_other = work and work.data != id_of(OwnData.uploaded(file).linked)
    if not (work and work.study and is_other and seems_for_scoring(work.study, file)):
        use_as_data(visit, file)
        return
    _take_back(visit, work)
    visit.notices, visit.scoring.offer = [], ScoringOffer.of(work.data, work.study, file)


def _take_back(visit: Visit, work: Work) -> None:
    if work.own:
        visit.own[work.data] = work.own
    visit.show(work.data)
    visit.let_go()


def _work(visit: Visit) -> Work | None:
    data = visit.data if visit.data in visit.held else next(iter(visit.held), visit.data)
    study = visit.scene_on(DATASET, data).study if data else None
    own = replace(visit.own[data]) if data in visit.own else None
    return Work(data=data, own=own, study=study) if data else None


def use_as_data(visit: Visit, file: File) -> None:
    was_asked = bool(visit.awaited) and visit.data == visit.awaited
    own = OwnData.uploaded(file)
    data = id_of(own.linked)
    for other in visit.held:
        if other != data:
            visit.own[other].remove()
    if not (data in visit.own and visit.own[data].upload):
        visit.own[data] = own
    visit.show(data)
    visit.let_go()
    visit.notices, visit.scoring.offer = [], None
    if data == visit.awaited:
        visit.awaited = ""
    elif visit.awaited:
        _stand_in_with(visit, data, was_asked)
    elif visit.chosen[data].values:
        visit.notices = [say("This file has the settings that you chose for it earlier.")]
    elif visit.page:
        visit.tabs = {name: tab for name, tab in visit.tabs.items() if name == visit.page.name}
    else:
        visit.tabs = {}


def _stand_in_with(visit: Visit, data: str, was_asked: bool) -> None:
    """Another file gets the awaited one's choices only if it has the columns for them."""
    awaited, earlier = visit.awaited, visit.chosen[visit.awaited]
    if lacking := lacking_columns(visit.own[data], earlier.as_shown):
        if was_asked:
            visit.notices = [wrong_file_sentence(lacking)]
        return
    visit.chosen[data] = earlier.for_another_file()
    if visit.own[awaited].linked.fingerprint:
        visit.stand_in = data
        visit.notices = [other_file_sentence(visit.scene_on(DATASET, data))]
    else:
        visit.awaited = ""


def remove_upload(visit: Visit) -> None:
    """Choices stay, and so does a link's request for its file."""
    if visit.held:  # an uploader may report the same removal twice
        visit.scoring.just_removed = _work(visit)
    for data in visit.held:
        visit.own[data].remove()
        visit.pinned = {name: shown for name, shown in visit.pinned.items() if shown != data}
        if visit.followed == data:
            visit.followed = visit.awaited
    visit.notices = []


def forget_upload(visit: Visit) -> None:
    remove_upload(visit)
    visit.let_go()


def open_model(visit: Visit, file: File) -> None:
    """The model that a view awaits gets that view's choices, and any other starts afresh."""
    opening, earlier = visit.opening, visit.opening.shown
    was_awaited = earlier is not None and earlier.file is None
    opening.offered += 1
    try:
        opening.take(file)
    except DataError as error:
        visit.notices, opening.leads_to_page = [error.message], visit.page is None
        return
    visit.notices, opening.leads_to_page = [], True
    if opening.shown is not earlier:
        _forget_choices_for_model(visit)
        visit.tabs[BOOSTING.name] = BOOSTING.tab.default
        if was_awaited:
            visit.notices = [ANOTHER_MODEL]


def close_model(visit: Visit) -> None:
    visit.opening.close()
    _forget_choices_for_model(visit)
    visit.notices = []


def _forget_choices_for_model(visit: Visit) -> None:
    for chosen in visit.chosen.values():
        chosen.forget(S.OF_ONE_MODEL)
        chosen.unchecked = {}
