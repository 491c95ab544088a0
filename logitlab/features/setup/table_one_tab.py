"""The Data page's Table 1: the predictors by outcome, to copy into a paper."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from logitlab.features.linear.coefficients.methods_view import row_sentences
from logitlab.features.setup.columns_tab import Inspection
from logitlab.features.setup.table_one import Summary, summaries
from logitlab.kit.blocks import Block, Words
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences, verbatim, with_minus
from logitlab.text.table import Cell, PaperTable, TextTable

MOST_CATEGORIES = 20
NO_VALUE = "–"

Row = list[Phrase]


def table_one_view(shown: Inspection) -> list[Block]:
    if shown.study is None:
        return [
            Words(say("Table 1 needs an outcome and a predictor. Choose them under “Columns”."))
        ]
    return [Words(_weighting(shown.study.data), "small"), table_one(shown.study)]


def table_one(study: Study) -> PaperTable:
    data, noise = study.data, study.noise_features
    sizes = [data.cases(), *data.class_cases(np.arange(len(data.y))).tolist()]
    header = [
        verbatim("{name} (n = {cases:,})", name=name, cases=cases)
        for name, cases in zip((say("Overall"), *data.titles), sizes, strict=True)
    ]
    rows: list[Row] = []
    headings, numbers = set(), list[list[Cell]]()
    for feature, found in zip(data.features, summaries(data), strict=True):
        if feature.name in noise:
            continue
        headings.add(len(rows))
        is_counted = bool(found[0].categories)
        title = verbatim("{name}, n (%)", name=feature.name) if is_counted else feature.title
        rows.append([title, *[""] * len(sizes)])
        rows += (_category_rows if is_counted else _number_rows)(feature, found)
        by_column = [_statistics(feature, each) for each in found]
        numbers += (
            [feature.name, name, *(each[name] for each in by_column)] for name in by_column[0]
        )
        if found[0].missing:
            rows.append([say("Missing, n"), *(f"{each.missing:,}" for each in found)])
    return PaperTable(
        [say("Characteristic"), *header],
        rows,
        methods=sentences(*row_sentences(study), _methods(data)),
        headings=frozenset(headings),
        indented=frozenset(range(len(rows))) - headings,
        numbers=TextTable(
            [say("Characteristic"), say("Statistic"), say("Overall"), *data.titles], numbers
        ),
    )


def _statistics(feature: Feature, found: Summary) -> dict[Message, float]:
    values: dict[Message, float] = {}
    for category, cases, share in zip(found.categories, found.cases, found.shares, strict=True):
        name = feature.describe(category)
        values[verbatim("{name}, n", name=name)] = cases
        values[say("{name}, share", name=name)] = share
    if not values:
        names = (say("Mean"), verbatim("SD"), verbatim("Q1"), say("Median"), verbatim("Q3"))
        values = dict(zip(names, (found.mean, found.sd, *found.quartiles), strict=True))
    return values | {say("Missing, n"): found.missing}


def _category_rows(feature: Feature, found: Sequence[Summary]) -> Iterator[Row]:
    """A row for each category that occurs. Of too many, the rarest share one."""

    def cells(places: list[int]) -> Iterator[str]:
        for each in found:
            cases, share = sum(each.cases[k] for k in places), sum(each.shares[k] for k in places)
            yield NO_VALUE if math.isnan(share) else f"{cases:,} ({share:.1%})"

    commonest = sorted(range(len(found[0].cases)), key=lambda place: -found[0].cases[place])
    rare = commonest[MOST_CATEGORIES - 1 :] if len(commonest) > MOST_CATEGORIES else []
    for place in sorted({*commonest} - {*rare}):
        yield [feature.describe(found[0].categories[place]), *cells([place])]
    if rare:
        yield [say("{count:,} other categories", count=len(rare)), *cells(rare)]


def _number_rows(feature: Feature, found: Sequence[Summary]) -> Iterator[Row]:
    """A number's rows, to three digits of its SD, or two under 1. Whole quartiles stay whole."""
    sd = found[0].sd
    digits = 3 if sd >= 1 else 2
    decimals = max(0, digits - 1 - math.floor(math.log10(sd))) if 1e-4 < sd < 1e12 else None

    def written(value: float, decimals: int | None = decimals) -> str:
        if math.isnan(value):
            return NO_VALUE
        if feature.is_date:
            return feature.written(value)
        if decimals is None:
            return feature.as_number(value, 4)
        grouping = "" if feature.is_year else ","
        return with_minus(f"{round(value, decimals) + 0.0:{grouping}.{decimals}f}")

    if not feature.is_date:
        yield [say("Mean (SD)"), *(f"{written(each.mean)} ({written(each.sd)})" for each in found)]
    if decimals and not any(value % 1 > 0 for each in found for value in each.quartiles):
        decimals = 0
    quartiles = ([written(value, decimals) for value in each.quartiles] for each in found)
    yield [say("Median (Q1, Q3)"), *(f"{median} ({q1}, {q3})" for q1, median, q3 in quartiles)]


def _methods(data: Dataset) -> Message:
    sampling, counted, grouped = data.sampling, NOTHING, NOTHING
    if data.counts is not None:
        counted = say("Each row of the file is counted once for every case that it stands for.")
    if sampling.group_column:
        grouped = say(
            "Here n counts rows, which belong to {groups:,} groups by {column}.",
            groups=sampling.group_count,
            column=quoted(sampling.group_column),
        )
    usual = say(
        "Missing values are left out of percentages, means and quartiles. SD, standard deviation;"
        " Q1 and Q3, first and third quartiles."
    )
    return sentences(counted, _weighting(data), grouped, usual)


def _weighting(data: Dataset) -> Message:
    if not (column := data.sampling.weights_column):
        return NOTHING
    return say(
        "Percentages, means, SDs and quartiles are weighted by {column}; n is not.",
        column=quoted(column),
    )
