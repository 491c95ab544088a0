"""Every page, in the order of the bar; and what is said of a study, whichever page it is on."""

from collections.abc import Callable
from typing import Any

from logitlab.features.boosting.page import BOOSTING
from logitlab.features.compare.page import COMPARE
from logitlab.features.logistic.page import LOGISTIC
from logitlab.features.multiclass.page import MULTICLASS
from logitlab.features.regularization.page import REGULARIZATION
from logitlab.features.setup.notes_view import notes_for
from logitlab.features.setup.offers_view import leak_offers, offers_for, with_flags
from logitlab.features.setup.page import DATASET
from logitlab.features.trained.matching_view import opened_offers
from logitlab.features.trained.page import OPENED, OPENED_WITH
from logitlab.kit.controls import Offer
from logitlab.kit.fitted import Fitted
from logitlab.kit.page import Page
from logitlab.kit.study import Study
from logitlab.text.message import Message

MODEL_PAGES: dict[str, Page[Study]] = {
    page.name: page for page in (LOGISTIC, MULTICLASS, REGULARIZATION, BOOSTING, COMPARE)
}
PAGES: dict[str, Page[Any]] = {DATASET.name: DATASET, **MODEL_PAGES}
SETTINGS = {
    setting.key: setting
    for page in (*PAGES.values(), OPENED)
    for setting in page.settings
    if setting is not page.tab
}


def usual_page(study: Study) -> Page[Study]:
    return LOGISTIC if len(study.whole.classes) == 2 else MULTICLASS


def page_of(study: Study) -> Page[Any]:
    return OPENED_WITH[study.data.given] if study.data.given else PAGES[study.page]


def models_of(study: Study) -> list[Fitted[Any]]:
    return page_of(study).models(study)


def warnings_of(study: Study, tab: str | None = None) -> list[Message]:
    """About the model that `tab` shows; with no tab, about the page's own models."""
    page = page_of(study)
    if own := (page.tabs[tab].warnings if tab else None) or page.warnings:
        return list(own(study))
    return list(dict.fromkeys(each for fitted in models_of(study) for each in fitted.warnings))


def offers_of(study: Study, worded: Callable[[Offer], Message] = with_flags) -> list[Message]:
    """What only the user can decide, with the flags that decide it."""
    found = opened_offers(study) if study.opened else offers_for(study.table, study.settings)
    return [worded(offer) for offer in (*leak_offers(study), *found)]


def notes_of(study: Study) -> list[Message]:
    """All that was done to the data on its way to the page's models."""
    of_file = study.opened.trained.notes if study.opened else ()
    return [*notes_for(study, [fitted.model.schema for fitted in models_of(study)]), *of_file]
