"""The tab “Effects”: which columns matter, and what one of them does to the probability."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from analysis import settings as S
from analysis.effects.averages import Averager
from analysis.effects.columns import Bins
from analysis.effects.curves import RANKING_ROWS, Effect, Ranking, effect, ranking
from analysis.settings.kinds import Changes
from analysis.study import Study
from data.dataset import Dataset
from data.parts import PART_ROWS
from figures.common.effects import effect_figure, ranking_figure
from text import counts
from text.lists import quoted
from text.message import Message, Phrase, as_figure, say, sentences, verbatim
from text.numbers import fixed, number, percent
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Click, Folded, Words
from views.common.controls import class_menu
from views.controls import Control, Later, Menu, bind
from views.declaring import Tab, nothing

HOW = say(
    "The model's figure is its mean prediction when training rows are given that value and keep"
    " their others."
)
HOW_OPENED = say(
    "The model's figure is its mean prediction when these rows are given that value and keep their"
    " others."
)
OBSERVED = say(
    "The observed rates hold nothing else equal, so they can differ from it. Neither shows a cause."
)
UNOBSERVED = say("It does not show a cause. With a target, the observed rates are drawn too.")


@dataclass(frozen=True, kw_only=True)
class Kind:
    """What a kind of model brings to the tab."""

    averager: Callable[[Study], Averager]
    band_note: Callable[[Study], Message]  # what the band is, or why there is none
    more: Callable[[Study, int], list[Block]] = lambda study, feature: []
    cautions: Callable[[Study], Iterable[Message]] = nothing
    remedies: Callable[[Study], Iterable[Control]] = nothing


def _chosen(study: Study, ranked: Ranking) -> tuple[int, int | None]:
    """The column, by default the weightiest, and the one that splits it."""
    places = {study.data.features[j].name: j for j in ranked.features}
    feature = places.get(study.settings[S.EFFECT] or "", ranked.features[0])
    split = places.get(study.settings[S.EFFECT_BY] or "")
    return feature, None if split == feature else split


def _view(kind: Kind, study: Study) -> list[Block]:
    data, averager, label = study.data, kind.averager(study), study.shown_class
    ranked, names = ranking(data, averager, label), data.feature_names
    if not ranked.features:
        return [Words(say("The model uses no column, so there is no effect to show."), "lead")]
    feature, split = _chosen(study, ranked)
    found = effect(data, averager, label, feature, split)
    groups: list[Phrase] = []
    if found.groups and split is not None:
        groups = [
            verbatim("{name}: {value}", name=names[split], value=each)
            for each in bin_names(found.groups)
        ]
    figures = [
        effect_figure(found, names[feature], data.titles[label], groups),
        ranking_figure(ranked, names, feature),
    ]
    how = sentences(HOW_OPENED if data.given else HOW, OBSERVED if data.has_target else UNOBSERVED)
    measure = say(
        "A column's typical shift is how far the model's figure lies from its own mean, on average"
        " over the column's values in the {rows}.",
        rows=PART_ROWS[next(iter(data.parts))],
    )
    return [
        Words(_lead(found, names[feature], data.titles[label]), "lead"),
        Charts(figures, partial(_pick, names), narrowest=400),
        *(Words(caution, "warning") for caution in kind.cautions(study)),
        Words(say("Click a bar to see that column."), "hint"),
        Words(sentences(how, kind.band_note(study)), "small"),
        Words(sentences(*_caveats(found, ranked)), "small"),
        *kind.more(study, feature),
        *_observed_rates(data, found, names[feature], groups),
        Folded(
            say("All columns, ranked"), [Words(measure, "small"), _ranking_table(ranked, names)]
        ),
    ]


def _pick(names: list[str], click: Click) -> Changes:
    return {} if click.item is None else {S.EFFECT: names[click.item]}


def _lead(found: Effect, column: str, outcome: Phrase) -> Message:
    before, after = (float(found.overall.p[place]) for place in (found.start, found.end))
    named = {"column": quoted(column), "label": quoted(outcome)}
    if abs(after - before) < 0.0005:
        return say(
            "On average, {column} makes next to no difference to the predicted probability of"
            " {label}.",
            **named,
        )
    start, end = (
        quoted(found.bins.names[place]) if found.bins.names else number(found.points[place], 6)
        for place in (found.start, found.end)
    )
    values = {
        "start": start,
        "end": end,
        "before": percent(before),
        "after": percent(after),
        "points": fixed(100 * abs(after - before), 1),
        **named,
    }
    if after > before:
        return say(
            "With {column} at {end} instead of {start}, the probability of {label} is on average"
            " {points} percentage points higher: {after} against {before}.",
            **values,
        )
    return say(
        "With {column} at {end} instead of {start}, the probability of {label} is on average"
        " {points} percentage points lower: {after} against {before}.",
        **values,
    )


def _caveats(found: Effect, ranked: Ranking) -> Iterator[Message]:
    is_observed = found.overall.rates is not None
    if found.groups and not is_observed:
        yield say(
            "Each colour averages over its own group's rows. The sentence above is about all groups"
            " together."
        )
    elif found.groups:
        yield say(
            "Each colour averages over its own group's rows, and open circles are its observed"
            " rates. The sentence above is about all groups together."
        )
    if found.ungrouped:
        yield say(
            "In no group, being blank or of a rarer level: {rows}.",
            rows=counts.rows(found.ungrouped),
        )
    if found.unbinned and is_observed:
        yield say(
            "In no observed rate, being blank or of a rarer level: {rows}.",
            rows=counts.rows(found.unbinned),
        )
    if found.sampled_rows:
        yield say(
            "The model's figures average over a sample of at most {most:,} rows.",
            most=found.sampled_rows,
        )
    if ranked.is_sampled:
        yield say("The ranking uses a sample of {most:,} rows.", most=RANKING_ROWS)


def bin_names(bins: Bins) -> list[Phrase]:
    def spanned(low: float, high: float) -> Phrase:
        if low == high:
            return number(low, 6)
        return as_figure(say("{low} to {high}", low=number(low, 6), high=number(high, 6)))

    return list(bins.names or map(spanned, bins.lows, bins.highs))


def _observed_rates(data: Dataset, found: Effect, column: str, groups: list[Phrase]) -> list[Block]:
    rows = say("Rows") if data.given else say("Training rows")
    header: list[Phrase] = [column, rows, say("Observed rate")]
    lines: list[list[Cell]] = []
    for place, curve in enumerate(found.curves):
        if curve.rates is None:
            return []
        cells = zip(bin_names(found.bins), curve.cases.tolist(), curve.rates, strict=True)
        group = groups[place : place + 1]
        lines += [[*group, name, size, percent(rate)] for name, size, rate in cells if size]
    table = TextTable([say("Group"), *header] if groups else header, lines)
    return [Folded(say("The observed rates"), [table])]


def _ranking_table(ranked: Ranking, names: list[str]) -> TextTable:
    lines = [
        [names[j], fixed(points, 1)]
        for j, points in zip(ranked.features, ranked.points, strict=True)
    ]
    return TextTable([say("Column"), say("Typical shift, in percentage points")], lines)


def _column_menus(kind: Kind, study: Study) -> Iterator[Control]:
    ranked, names = (
        ranking(study.data, kind.averager(study), study.shown_class),
        study.data.feature_names,
    )
    if not ranked.features:
        return
    feature, split = _chosen(study, ranked)
    yield Menu(bind(S.EFFECT, names[feature]), [names[j] for j in sorted(ranked.features)])
    if others := [names[j] for j in sorted(ranked.features) if j != feature]:
        bound = bind(S.EFFECT_BY, None if split is None else names[split])
        yield Menu(bound, others, placeholder=say("nothing"), may_be_empty=True)
    yield from kind.remedies(study)


def effects_tab(kind: Kind) -> Tab[Study]:
    return Tab(
        label=say("Effects"),
        view=partial(_view, kind),
        controls=lambda study: [
            *class_menu(study),
            Later(S.EFFECT, partial(_column_menus, kind, study)),
        ],
        settings=(S.EFFECT, S.EFFECT_BY, S.SHOWN_CLASS),
        ignores=(S.THRESHOLD,),
        place_in_report=4,
    )
