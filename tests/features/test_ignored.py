import pytest

from logitlab.catalog import PAGES
from logitlab.kit import settings as S
from logitlab.kit.html.markup import html_of
from tests.helpers import study, view

WITHOUT_THRESHOLD = [
    (page.name, name)
    for page in (PAGES["logistic"], PAGES["boosting"])
    for name, tab in page.tabs.items()
    if S.THRESHOLD in tab.ignores
]


@pytest.mark.parametrize(("page", "tab"), WITHOUT_THRESHOLD)
def test_a_tab_that_ignores_the_threshold_does_not_change_with_it(page, tab):
    quick = {"data": "tumour", "n_estimators": 3, "folds": 2}
    usual, low = (html_of(view(study(page, threshold=at, **quick), tab)) for at in (0.5, 0.2))
    assert usual == low
