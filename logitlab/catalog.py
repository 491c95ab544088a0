"""The list of the features that have a page, and what follows from it."""

from pkgutil import resolve_name
from typing import Any

from logitlab.kit.page import Page, Section
from logitlab.kit.study import AnyStudy
from logitlab.kit.trained_page import TrainedPage

# In the order of the navigation bar. Each names a declaration in `logitlab.features`.
FEATURES = (
    "setup.page:DATASET",
    "logistic.page:LOGISTIC",
    "multiclass.page:MULTICLASS",
    "regularization.page:REGULARIZATION",
    "boosting.page:BOOSTING",
    "trained.page:TRAINED_PAGE",
    "compare.page:COMPARE",
    "lessons.page:LEARN",
    "exercises.page:EXERCISES_PAGE",
)
_declared = [resolve_name(f"logitlab.features.{name}") for name in FEATURES]

PAGES: dict[str, Page[Any]] = {each.name: each for each in _declared if type(each) is Page}
MODEL_PAGES = {name: page for name, page in PAGES.items() if page.model_settings}
TRAINED = next((each for each in _declared if isinstance(each, TrainedPage)), None)
SECTIONS = {each.name: each for each in _declared if isinstance(each, Section)}
SETTINGS = {
    setting.key: setting
    for page in (*PAGES.values(), *filter(None, [TRAINED]))
    for setting in page.settings
    if setting is not page.tab
}


def usual_page(study: AnyStudy) -> Page[Any]:
    """The page that an upload opens on."""
    return PAGES["logistic" if len(study.whole.classes) == 2 else "multiclass"]


def trained_form_of(page: Page[Any] | None) -> TrainedPage | None:
    """What the page becomes while a trained model is open; None if it stays as it is."""
    return TRAINED if TRAINED and page and page.name == TRAINED.name else None
