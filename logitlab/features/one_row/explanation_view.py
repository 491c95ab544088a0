"""Why any model predicts what it does for the picked row, and what would change that."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from core.arrays import Floats
from core.metrics import predicted_classes
from logitlab.features.one_row.changes import Change, column_values, smallest_changes
from logitlab.features.one_row.picking import PickedRow, nearest_row, picked_row, typed_setting_with
from logitlab.features.one_row.row_view import (
    log_odds_scale,
    prediction_sentence,
    row_words,
    source_row_table,
    waterfall_figure,
)
from logitlab.features.one_row.waterfall import Waterfall, labelled_value, shap_waterfall
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, PickTable, Words
from logitlab.kit.model import Model
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Observations
from logitlab.text.lists import joined, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, say_count, sentences, verbatim
from logitlab.text.numbers import percent
from logitlab.text.table import Cell

SomeStudy = TypeVar("SomeStudy", bound=AnyStudy)

MOST_REASONS = 3
CHANGES_NOTE = say(
    "A change keeps the row's other values. A number goes to the nearest value in the data that"
    " changes the prediction, and a category to the one that changes it by the narrowest margin."
    " A category is skipped if the data shows that it never goes with one of the row's others."
    " Numbers come first, ordered by how few rows lie between the old value and the new."
)


def showing_explained_class(study: SomeStudy, model: Model) -> SomeStudy:
    """The study, showing the row's likeliest class if there are over two and none is chosen."""
    classes = study.data.classes
    if len(classes) == 2 or study.settings[S.SHOWN_CLASS] in classes:
        return study
    likeliest = model.probabilities(nearest_row(study).values[None])[0].argmax()
    return replace(study, settings=study.settings.changed({S.SHOWN_CLASS: classes[likeliest]}))


def strongest_rival(model: Model, values: Floats, label: int) -> int:
    """The row's likeliest class other than `label`."""
    logs = model.log_probabilities(values[None])[0]
    return int(np.where(np.arange(len(logs)) == label, -np.inf, logs).argmax())


def explanation(study: AnyStudy, model: Model, *, against_rest: bool = False) -> list[Block]:
    """The strongest reasons, the waterfall, the row, and what would change its prediction.

    The waterfall is against the strongest rival class, unless it is `against_rest`.
    """
    data, row, label = study.data, picked_row(study), study.shown_class
    rival = None if against_rest else strongest_rival(model, row.values, label)
    waterfall = shap_waterfall(data, model, row.values, label, rival)
    p = model.probabilities(row.values[None])
    lead = sentences(
        _probability_sentence(study, model, row),
        *_reasons(data, row.values, waterfall),
        _rival_sentence(data, p[0], rival),
    )
    title = say("From the average row to {p}", p=percent(p[0, label]))
    scale = log_odds_scale(data, label, rival)
    return [
        Words(lead, "lead"),
        Charts([waterfall_figure(data, label, waterfall.largest_first(), title, scale)]),
        *row_words(data, row),
        *source_row_table(study, row),
        Words(say("What would change the prediction?"), "heading"),
        *_changes_blocks(study, model, row, int(predicted_classes(p, study.threshold)[0])),
    ]


def _percent_beside(p: float, threshold: float) -> str:
    """The probability, with enough decimals that one just below the threshold does not equal it."""
    enough = (places for places in range(2, 7) if round(p, places + 2) != threshold)
    return percent(p, next(enough, 2) if p < threshold else 2)


def _probability_sentence(study: AnyStudy, model: Model, row: PickedRow) -> Message:
    def probability(values: Floats) -> str:
        p = model.probabilities(values[None])[0, study.shown_class]
        return _percent_beside(p, study.threshold)

    now = {"label": quoted(study.data.titles[study.shown_class]), "p": probability(row.values)}
    if row.untyped is None:
        return say("For this row, the probability of {label} is {p}.", **now)
    return say(
        "With the changed values, the probability of {label} is {p}; it was {before}.",
        before=probability(row.untyped),
        **now,
    )


def _rival_sentence(data: Observations, p: Floats, rival: int | None) -> Message:
    if rival is None or len(p) == 2:
        return NOTHING
    return say(
        "The strongest rival class is {rival}, at {p}.",
        rival=quoted(data.titles[rival]),
        p=percent(p[rival], 2),
    )


def _reasons(data: Observations, values: Floats, waterfall: Waterfall) -> Iterator[Message]:
    """The features that add or take most, in a sentence for each direction: the stronger first."""
    amounts = np.array([amount for _, amount in waterfall.steps]).round(6)
    strongest = [
        j for j in np.argsort(-np.abs(amounts), kind="stable")[:MOST_REASONS] if amounts[j]
    ]
    if not strongest:
        yield say("No predictor moves it from the average row's.")
    for is_for in dict.fromkeys(amounts[j] > 0 for j in strongest):
        reasons = [_reason(data, values, j) for j in strongest if (amounts[j] > 0) == is_for]
        if is_for:
            yield say_count(
                "The main reason for it is {reasons}.",
                "The main reasons for it are {reasons}.",
                len(reasons),
                reasons=joined(reasons),
            )
        else:
            yield say_count(
                "The main reason against it is {reasons}.",
                "The main reasons against it are {reasons}.",
                len(reasons),
                reasons=joined(reasons),
            )


def _reason(data: Observations, values: Floats, place: int) -> Message:
    """A feature's value. A number is rounded, and called low or high in its outer quarters."""
    feature, column, value = data.features[place], column_values(data)[place], values[place]
    if feature.levels or feature.is_date or np.isnan(value):
        return labelled_value(data, values, place)
    shown = feature.describe(value) if value.is_integer() else feature.shown(value, 4)
    rank = column.rank_of(value) if len(column.values) > 2 else 0.5
    if rank < 0.25:
        return say("low {name} ({value})", name=feature.name, value=shown)
    if rank > 0.75:
        return say("high {name} ({value})", name=feature.name, value=shown)
    return verbatim("{name} = {value}", name=feature.name, value=shown)


def _changes_blocks(study: AnyStudy, model: Model, row: PickedRow, predicted: int) -> list[Block]:
    data, now = study.data, prediction_sentence(study, predicted)
    if not data.has_rows:
        return [Words(sentences(now, say("Add the data to see which values would change that.")))]
    changes = smallest_changes(data, model, row.values, study.threshold)
    if not changes:
        none = say("No single predictor can change that, in a combination that occurs in the data.")
        return [Words(sentences(now, none))]
    others = NOTHING
    if len(changes) < len(data.features):
        others = say(
            "No other predictor can do so alone, in a combination that occurs in the data."
        )
    some = say_count(
        "This change alone would alter that.",
        "Any one of these changes alone would alter that.",
        len(changes),
    )
    caveat = say(
        "This describes the model, not a cause: making the change in real life need not change the"
        " outcome."
    )
    return [
        Words(sentences(now, some, others)),
        _changes_table(study, row, changes),
        Words(caveat),
        Words(say("Click a change's number to try it. Undo is under “Type values”."), "hint"),
    ]


def _changes_table(study: AnyStudy, row: PickedRow, changes: list[Change]) -> PickTable:
    data, label = study.data, study.shown_class

    def cells(number: int, change: Change) -> list[Cell]:
        feature = data.features[change.feature]
        values = map(feature.describe, (row.values[change.feature], change.value))
        p = _percent_beside(change.probabilities[label], study.threshold)
        return [number, feature.name, *values, p, data.classes[change.predicted]]

    def try_change(number: int) -> Changes:
        values = {each.feature: each.value for each in changes[number - 1 : number]}
        return {S.TYPED: typed_setting_with(data, study.settings.names(S.TYPED), values)}

    header: list[Phrase] = [
        say("Change"),
        say("Predictor"),
        say("Now"),
        say("Changed to"),
        say("Probability of {label}", label=data.titles[label]),
        say("Prediction"),
    ]
    width = len(header) - (len(data.classes) == 2)  # of two, the new class goes without saying
    lines = [cells(number, each)[:width] for number, each in enumerate(changes, 1)]
    return PickTable(header[:width], lines, on_pick=try_change)
