"""Which of a page's models predicts, where it has two."""

from collections.abc import Callable, Iterator
from typing import Any

from analysis import settings as S
from analysis.study import Study
from views.controls import Control, Menu, bind
from views.fitted import Fitted

Models = Callable[[Study], list[Fitted[Any]]]


def scorer_of(study: Study, models: list[Fitted[Any]]) -> Fitted[Any]:
    return next((each for each in models if each.json_key == study.settings[S.SCORER]), models[0])


def scorer_menu(study: Study, models: list[Fitted[Any]]) -> Iterator[Control]:
    if len(models) > 1:
        titles = {each.json_key: each.title for each in models}
        bound = bind(S.SCORER, scorer_of(study, models).json_key)
        yield Menu(bound, list(titles), titles.__getitem__)
