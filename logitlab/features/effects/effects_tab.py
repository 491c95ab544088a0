"""The tab “Effects”: which columns matter, and what one of them does to the probability."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar, cast

from logitlab.features.effects.drivers import ColumnRanking, RankedColumn, rank_columns
from logitlab.features.effects.effects_figure import effect_figure, ranking_figure
from logitlab.features.effects.observed import Bins
from logitlab.features.effects.partial_dependence import Effect, Errors, column_bins, effect
from logitlab.features.evaluation.scores_view import how_scored
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Folded, Words, method_fold
from logitlab.kit.controls import Control, Later, Menu, bind
from logitlab.kit.menus import class_menu
from logitlab.kit.model import Model
from logitlab.kit.page import Tab, nothing
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text.lists import quoted
from logitlab.text.message import (
    NOTHING,
    Message,
    Phrase,
    as_figure,
    say,
    say_count,
    sentences,
    verbatim,
)
from logitlab.text.numbers import fixed, percent
from logitlab.text.table import Cell, TextTable

Subject = TypeVar("Subject", bound=AnyStudy)
PARTIAL_DEPENDENCE = say(
    "“Model” shows the average prediction if every row had the value on the x-axis (partial"
    " dependence). It does not show a cause."
)
BY_GROUP = say(
    "Each colour is the partial dependence within one group; the headline is for all groups. It"
    " does not show a cause."
)
OBSERVED = say(
    "Open circles are observed rates. They are not adjusted for the other predictors, so they can"
    " differ from the model."
)
NO_DRIVERS = say("No predictor improves the predictions by more than chance.")


@dataclass(frozen=True, kw_only=True)
class ModelEffects(Generic[Subject]):
    """What a kind of model brings to the tab."""

    model: Callable[[Subject], Model]
    errors: Errors | None = None
    band_note: Callable[[Subject], Message]  # what the band is, or why there is none
    more: Callable[[Subject, int], list[Block]] = lambda study, feature: []
    cautions: Callable[[Subject], Iterable[Words]] = nothing
    remedies: Callable[[Subject], Iterable[Control]] = nothing


def _ranking(source: ModelEffects[Subject], study: Subject) -> tuple[ColumnRanking, bool]:
    """The ranking of the columns that have a curve, and whether it waits for a slider's release."""
    settled = cast(Subject, study.before_drag or study)
    if settled.data.feature_names != study.data.feature_names:
        settled = study
    model, ranked_model = source.model(study), source.model(settled)
    found = rank_columns(settled.data, ranked_model)
    drawable = column_bins(study.data, model.schema)
    columns = [each for each in found.columns if each.feature in drawable]
    return replace(found, columns=columns), model.key != ranked_model.key


def _chosen(study: AnyStudy, ranked: ColumnRanking) -> tuple[RankedColumn, int | None]:
    """The column to draw, by default the first, and the feature that splits it."""
    columns = {study.data.features[each.feature].name: each for each in ranked.columns}
    chosen = columns.get(study.settings[S.EFFECT] or "", ranked.columns[0])
    split = columns.get(study.settings[S.EFFECT_BY] or "", chosen)
    return chosen, None if split is chosen else split.feature


def _view(source: ModelEffects[Subject], study: Subject) -> list[Block]:
    data, label, names = study.data, study.shown_class, study.data.feature_names
    ranked, is_waiting = _ranking(source, study)
    if not ranked.columns:
        return [Words(say("The model uses no predictor, so there is no effect to show."), "lead")]
    chosen, split = _chosen(study, ranked)
    feature = chosen.feature
    found = effect(data, source.model(study), source.errors, label, feature, split)
    groups: list[Phrase] = []
    if found.groups and split is not None:
        groups = [
            verbatim("{name}: {value}", name=names[split], value=each)
            for each in bin_names(found.groups)
        ]
    figures = [effect_figure(found, data.features[feature], data.titles[label], groups)]
    if len(ranked.columns) > 1:
        figures.append(ranking_figure(ranked, names, feature, is_waiting=is_waiting))
    lead = _lead(found, data.features[feature], data.titles[label])
    observed = OBSERVED if isinstance(data, Dataset) else NOTHING
    return [
        Words(sentences(lead, _driver_caveat(ranked, chosen)), "lead"),
        Charts(figures, partial(_pick, names), narrowest=400),
        *source.cautions(study),
        Words(BY_GROUP if groups else PARTIAL_DEPENDENCE, "small"),
        *source.more(study, feature),
        *_observed_rates(data, found, names[feature], groups),
        Folded(say("All predictors, ranked"), [_ranking_table(data, ranked)]),
        *method_fold(
            sentences(observed, source.band_note(study), *_rows_left_out(found)),
            sentences(*_how_ranked(data, ranked)),
        ),
    ]


def _driver_caveat(ranked: ColumnRanking, chosen: RankedColumn) -> Message:
    if chosen.is_driver or not ranked.is_measured:
        return NOTHING
    if ranked.drivers:
        return say(
            "Given the other predictors, it does not clearly improve held-out predictions. A small"
            " effect can be real and still add little."
        )
    return NO_DRIVERS


def _how_ranked(data: Observations, ranked: ColumnRanking) -> Iterator[Message]:
    if not (ranked.is_measured and isinstance(data, Dataset)):
        yield say(
            "The ranking shows how much each predictor changes the log-odds. There are no held-out"
            " outcomes to test it on, so it may reflect chance."
        )
    else:
        yield say(
            "The ranking shows how much each predictor reduces the log loss of guessing, on the"
            " {rows}: alone (pale bar), and when added to the other drivers (dark bar).",
            rows=PART_ROWS[data.held_out],
        )
        yield say(
            "The drivers are the predictors that add more than chance. They and their near"
            " duplicates come first, ordered by the geometric mean of the two figures. The rest"
            " are grey."
        )
        yield how_scored(data)
        if len(data.classes) > 2:
            yield say("The ranking is for all classes together.")
        if not data.is_for_training:
            yield say(
                "The model may have been trained on these rows, so the test is stricter and"
                " ignores interactions."
            )
    if ranked.sampled_rows:
        yield say("The ranking uses a sample of {most:,} rows.", most=ranked.sampled_rows)


def _pick(names: list[str], click: Click) -> Changes:
    return {} if click.item is None else {S.EFFECT: names[click.item]}


def _lead(found: Effect, column: Feature, outcome: Phrase) -> Message:
    before, after = (float(found.overall.p[place]) for place in (found.start, found.end))
    named = {"column": quoted(column.name), "label": quoted(outcome)}
    if (
        found.blank is not None
        and abs(found.blank - found.when_given) > abs(after - before) + 0.001
    ):
        return say(
            "With {column} missing, the probability of {label} is on average {blank}, against"
            " {given} when it has a value.",
            blank=percent(found.blank),
            given=percent(found.when_given),
            **named,
        )
    if abs(after - before) < 0.0005:
        return say(
            "On average, {column} makes almost no difference to the predicted probability of"
            " {label}.",
            **named,
        )
    start, end = (
        quoted(found.bins.names[place]) if found.bins.names else column.shown(found.points[place])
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


def _rows_left_out(found: Effect) -> Iterator[Message]:
    if found.ungrouped:
        yield say_count(
            "{count:,} row is in no group: its value is missing, or in a rare category.",
            "{count:,} rows are in no group: their values are missing, or in a rare category.",
            found.ungrouped,
        )
    if found.unbinned and found.overall.rates is not None:
        yield say_count(
            "{count:,} row is not shown: its value is missing, or in a rare category.",
            "{count:,} rows are not shown: their values are missing, or in a rare category.",
            found.unbinned,
        )
    if found.sampled_rows:
        yield say("The averages use a sample of at most {most:,} rows.", most=found.sampled_rows)


def bin_names(bins: Bins) -> list[Phrase]:
    def spanned(low: float, high: float) -> Phrase:
        if bins.is_exact:
            return bins.feature.shown(low)
        ends = {"low": bins.feature.shown(low), "high": bins.feature.shown(high)}
        span = verbatim("{low}", **ends) if low == high else say("{low} to {high}", **ends)
        return as_figure(span)

    return list(bins.names or map(spanned, bins.lows, bins.highs))


def _observed_rates(
    data: Observations, found: Effect, column: str, groups: list[Phrase]
) -> list[Block]:
    rows = say("Rows") if not data.is_for_training else say("Training rows")
    header: list[Phrase] = [column, rows, say("Observed rate")]
    lines: list[list[Cell]] = []
    for place, curve in enumerate(found.curves):
        if curve.rates is None:
            return []
        cells = zip(bin_names(found.bins), curve.cases.tolist(), curve.rates, strict=True)
        group = groups[place : place + 1]
        lines += [[*group, name, size, percent(rate)] for name, size, rate in cells if size]
    table = TextTable([say("Group"), *header] if groups else header, lines)
    return [Folded(say("Observed rates"), [table])]


def _ranking_table(data: Observations, ranked: ColumnRanking) -> TextTable:
    names = data.feature_names
    if not (ranked.is_measured and isinstance(data, Dataset)):
        sizes = [[names[each.feature], fixed(each.alone, 2)] for each in ranked.columns]
        return TextTable([say("Predictor"), say("Mean change in log-odds")], sizes)

    def added(column: RankedColumn) -> Phrase:
        if column.stands_in_for is not None:
            twin = quoted(names[column.stands_in_for])
            return as_figure(say("nearly duplicates {column}", column=twin))
        return as_figure(say("no clear gain")) if column.added is None else percent(column.added)

    header = [say("Predictor"), say("Log loss reduction, alone"), say("Added to the other drivers")]
    lines = [[names[each.feature], percent(each.alone), added(each)] for each in ranked.columns]
    return TextTable(header, lines)


def _column_menus(source: ModelEffects[Subject], study: Subject) -> Iterator[Control]:
    (ranked, _), names = _ranking(source, study), study.data.feature_names
    if not ranked.columns:
        return
    chosen, split = _chosen(study, ranked)
    features = sorted(each.feature for each in ranked.columns)
    yield Menu(bind(S.EFFECT, names[chosen.feature]), [names[j] for j in features])
    if others := [names[j] for j in features if j != chosen.feature]:
        bound = bind(S.EFFECT_BY, None if split is None else names[split])
        yield Menu(bound, others, placeholder=say("nothing"), may_be_empty=True)
    yield from source.remedies(study)


def effects_tab(source: ModelEffects[Subject]) -> Tab[Subject]:
    return Tab(
        label=say("Effects"),
        view=partial(_view, source),
        needs="rows",
        controls=lambda study: [
            *class_menu(study),
            Later(S.EFFECT, partial(_column_menus, source, study)),
        ],
        settings=(S.EFFECT, S.EFFECT_BY, S.SHOWN_CLASS),
        ignores=(S.THRESHOLD,),
        place_in_report=4,
    )
