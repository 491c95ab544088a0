import csv
import io
from functools import partial

import numpy as np
import openpyxl

from logitlab.catalog import PAGES
from logitlab.kit import settings as S
from logitlab.kit.blocks import Beside, Charts, Folded, Words
from logitlab.kit.files import File, sample_file, table_of
from logitlab.kit.page import models_of
from logitlab.kit.setting_types import Choice, Flag, Number
from logitlab.kit.study import resolve_settings
from logitlab.text.message import Message
from logitlab.text.numbers import exact, number
from logitlab.text.table import TextTable

AWKWARD_NAMES = ["dose [mg]", "<b>x</b>", "$a$", "![](x)", "%{y}", "나이 :smile:", "=1+1 'q\" \\n"]


def csv_of(columns, encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def passengers(rows=300, classes=("No", "Yes"), seed=0):
    """Made-up columns of every kind, with blanks, and a target that depends on three of them."""
    rng = np.random.default_rng(seed)
    age, fare = rng.uniform(1, 80, rows).round(1), rng.lognormal(3, 1, rows).round(2)
    sex, port = rng.choice(["female", "male"], rows), rng.choice(["C", "Q", "S"], rows)
    score = 2 * (sex == "female") - age / 40 + fare / 60 + rng.logistic(size=rows)
    cuts = np.quantile(score, np.arange(1, len(classes)) / len(classes))
    return {
        "PassengerId": range(1, rows + 1),
        "Name": [f"Person number {i} of many" for i in range(rows)],
        "Sex": sex,
        "Age": np.where(rng.random(rows) < 0.15, "", age.astype(str)),
        "Fare": fare,
        "Port": np.where(rng.random(rows) < 0.08, "NA", port),
        "Survived": np.array(list(classes))[np.searchsorted(cuts, score)],
    }


def awkward_names(rows=120):
    rng = np.random.default_rng(1)
    columns = {name: rng.normal(size=rows).round(3) for name in AWKWARD_NAMES}
    score = sum(columns.values()) + 3 * rng.logistic(size=rows)
    columns["www.a.b"] = rng.choice(["<i>p</i>", "@q", "#22262f"], rows)
    return columns | {"**결과**": np.where(score > 0, "=<u>합격</u>", "$x$ %{z}")}


def study(page, content=None, **chosen):
    settings = PAGES[page].effective(chosen if content is None else {"data": "file", **chosen})
    file = sample_file(settings) if content is None else File("data.csv", content)
    table = table_of(file, settings)
    settings, misfits = resolve_settings(table, settings)
    assert not misfits
    return PAGES[page].study(file.name, table, settings)


def view(shown, tab=None):
    page = shown.page
    return page.tabs[tab or shown.settings[page.tab]].view(shown)


def models(shown):
    return [fitted.model for fitted in models_of(shown)]


def words(blocks, *, in_full=False):
    """All of a view's text, with a table's cells between bars. `in_full` gives them 6 decimals."""
    lines = []
    for block in blocks:
        if isinstance(block, Words):
            lines.append(block.text)
        elif isinstance(block, TextTable):
            write = exact if in_full else partial(number, digits=block.digits)
            for row in [block.header, *block.rows]:
                cells = (str(c) if isinstance(c, str | Message) else write(c) for c in row)
                lines.append(" | ".join(cells))
        elif isinstance(block, Charts) and block.player:
            lines.append(block.player.caption)
        elif isinstance(block, Folded):
            lines.append(words(block.blocks, in_full=in_full))
        elif isinstance(block, Beside):
            lines += (words(column, in_full=in_full) for column in block.columns)
    return "\n".join(map(str, lines))


AWKWARD_DATA = {
    "one feature": csv_of({key: passengers(60)[key] for key in ("Age", "Survived")}),
    "all categories": csv_of(
        {key: passengers(80, "abc")[key] for key in ("Sex", "Port", "Survived")}
    ),
    "six rows": b"a,b,y\n0.5,3,0\n1.5,,1\n-2,4,0\n7,1,1\n3,3,0\n2.5,9,1\n",
    "a rare class": csv_of(
        passengers(70) | {"Survived": ["Lost", *passengers(70)["Survived"][1:]]}
    ),
    "far-apart scales": b"big,tiny,y\n"
    + b"".join(b"%de15,%de-19,%d\n" % (i * 7 % 11, i * 5 % 13, i % 3 == 0) for i in range(40)),
}


def random_settings(page, rng):
    """Each setting at its default, at an extreme, or in between."""
    chosen = {}
    for setting in PAGES[page].settings:
        if setting in (S.DATA, S.CUT, *S.READING) or rng.random() < 0.45:
            continue
        if isinstance(setting, Choice):
            chosen[setting.key] = str(rng.choice(list(setting.options)))
        elif isinstance(setting, Flag):
            chosen[setting.key] = bool(rng.integers(2))
        elif isinstance(setting, Number):
            between = (
                rng.choice(setting.stops)
                if setting.stops
                else rng.uniform(max(setting.low, -9), min(setting.high, max(9, 2 * setting.low)))
            )
            chosen[setting.key] = type(setting.step)(
                rng.choice([setting.low, setting.high, between, between])
            )
    return chosen
