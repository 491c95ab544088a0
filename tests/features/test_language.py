"""In a language without Latin letters, any English that remains was not a message."""

import html
import json
import re
from gettext import NullTranslations

import numpy as np
import pytest

from logitlab.catalog import MODEL_PAGES
from logitlab.features.setup.notes_view import notes_of
from logitlab.kit.blocks import Beside, Charts, Folded
from logitlab.kit.html.markup import chart_json, html_of
from logitlab.kit.page import warnings_of
from logitlab.text.message import speaking
from tests.helpers import csv_of, passengers, study, view

FORMULA_WORDS = {"argmax", "exp", "log", "logit", "max"}
TEXT_KEYS = {"text", "name", "ticktext", "hovertext", "hovertemplate", "label", "captions"}


class Blotted(NullTranslations):
    def gettext(self, message):
        return re.sub(r"(\{[^}]*\})|[A-Za-z]", lambda found: found[1] or "■", message)

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)


def korean(classes):
    columns = passengers(150, classes)
    ports = np.char.translate(columns["Port"], str.maketrans("CQS", "갑을병"))
    sexes = np.where(columns["Sex"] == "male", "남", "여")
    named = {"성별": sexes, "나이": columns["Age"], "요금": columns["Fare"], "항구": ports}
    return csv_of(named | {"결과": columns["Survived"]})


def texts_in(item, key=""):
    if isinstance(item, dict):
        return [text for name, value in item.items() for text in texts_in(value, name)]
    if isinstance(item, list):
        return [text for value in item for text in texts_in(value, key)]
    return [item] if key in TEXT_KEYS and isinstance(item, str) else []


def drawn(block):
    if isinstance(block, Charts):
        return " ".join(texts_in(json.loads(chart_json(block))))
    if isinstance(block, Beside):
        return " ".join(drawn(each) for column in block.columns for each in column)
    if isinstance(block, Folded):
        return f"{block.title} {html_of(block.blocks)}"
    return html_of([block])


def english_in(text):
    bare = html.unescape(re.sub(r"<[^<>]*>|%\{[^}]*\}", " ", text))
    # A released term name, which stands in for users' text.
    return set(re.findall("[A-Za-z]{3,}", bare.replace("(blank)", ""))) - FORMULA_WORDS


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
@pytest.mark.parametrize(
    ("classes", "chosen"),
    [("가나", {}), ("가나다", {"lam": 0.01, "balance": True, "gamma": 1.0, "walk": "gain"})],
)
def test_one_cached_fit_speaks_each_visitors_language(page, classes, chosen):
    shown = study(page, korean(classes), iterations=20, folds=2, n_estimators=4, **chosen)
    for tab in MODEL_PAGES[page].tabs:
        assert english_in(" ".join(map(drawn, view(shown, tab))))  # which fills the cache
        with speaking(Blotted()):
            said = [*map(drawn, view(shown, tab)), *notes_of(shown), *warnings_of(shown, tab)]
            assert not english_in(" ".join(map(str, said))), tab
