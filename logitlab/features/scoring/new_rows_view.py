"""What was done with the new rows' cells, and how well they were predicted."""

from collections.abc import Iterator

import numpy as np

from logitlab.errors import DataError
from logitlab.features.evaluation.scores import curves, majority_score, scores
from logitlab.features.scoring.matching import by_position
from logitlab.features.scoring.new_file import layout_of
from logitlab.features.scoring.outcomes import (
    Outcomes,
    checked_rows,
    outcomes_in,
    with_new_test_rows,
)
from logitlab.features.scoring.scored import NewRows, check_new_rows, far_values, scored_by
from logitlab.kit.model import Model
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.filtering import conditions_of, conditions_text
from logitlab.preparing.schema import Schema
from logitlab.preparing.shaping import source_of
from logitlab.reading.table import Table
from logitlab.text import counts
from logitlab.text.lists import joined, quoted
from logitlab.text.message import Message, say, say_count, sentences, verbatim
from logitlab.text.numbers import number, percent


def reading_notes(study: AnyStudy, table: Table) -> Iterator[Message]:
    yield from table.notes
    is_only_file = study.trained is not None and table is source_of(study.table)
    if by_position(table, layout_of(study)) and not is_only_file:
        yield say("Neither file has a header, so the columns are matched by their order.")
    yield from _condition_notes(study, table)


def _condition_notes(study: AnyStudy, table: Table) -> Iterator[Message]:
    checked = checked_rows(table, layout_of(study), study.table)
    if others := int((~checked.met).sum()):
        yield say_count(
            "{count:,} row does not meet the conditions ({conditions}). It is scored too, but left"
            " out of any evaluation.",
            "{count:,} rows do not meet the conditions ({conditions}). They are scored too, but"
            " left out of any evaluation.",
            others,
            conditions=conditions_text(conditions_of(study.table)),
        )
    if checked.unchecked:
        yield say(
            "The new file does not show which rows meet {conditions}, so no row is left out for"
            " that.",
            conditions=conditions_text(checked.unchecked),
        )


def cell_notes(study: AnyStudy, model: Model, rows: NewRows) -> Iterator[Message]:
    if drift := check_new_rows(study, rows):
        yield drift
    yield from _model_notes(model.schema, rows)
    for far in far_values(study.data, model, rows):
        shown = study.data.features[study.data.feature_names.index(far.column)].shown
        yield say_count(
            "{column}: {count:,} value ({farthest}) lies far outside the training range, {low} to"
            " {high}. Its prediction is an extrapolation.",
            "{column}: {count:,} values (as far as {farthest}) lie far outside the training range,"
            " {low} to {high}. Their predictions are extrapolations.",
            far.rows,
            column=quoted(far.column),
            farthest=shown(far.farthest),
            low=shown(far.low),
            high=shown(far.high),
        )
    if set(study.noise_features) & set(study.data.feature_names):
        yield say(
            "The model also uses noise columns, which no file has; they were set to their mean, 0."
        )


def _model_notes(schema: Schema, rows: NewRows) -> Iterator[Message]:
    """The notes on cells that need no training rows: unseen levels, blanks and floors."""
    reading = rows.reading
    yield from rows.notes
    for place in sorted(schema.in_use):
        name = schema.features[place].name
        if unseen := reading.unseen.get(name):
            yield _unseen_note(schema, place, unseen)
        if blanks := reading.blanks.get(name):
            yield _blank_note(schema, place, blanks)
        if place in schema.floors:
            if low := int(np.sum(reading.values[:, place] < schema.floors[place])):
                yield _floor_note(name, schema.floors[place], low)


def _floor_note(name: str, floor: float, rows: int) -> Message:
    return say_count(
        "{column}: zero and below have no logarithm, so {count:,} value under {floor} was taken as"
        " {floor}. Its prediction is not to be trusted.",
        "{column}: zero and below have no logarithm, so {count:,} values under {floor} were taken"
        " as {floor}. Their predictions are not to be trusted.",
        rows,
        column=quoted(name),
        floor=number(floor),
    )


def _tallied(labels: dict[str, int]) -> Message:
    commonest = sorted(labels.items(), key=lambda each: -each[1])
    return joined(
        verbatim("{label} ({rows})", label=quoted(label), rows=counts.rows(rows))
        for label, rows in commonest
    )


def _unseen_note(schema: Schema, place: int, unseen: dict[str, int]) -> Message:
    feature, grouping = schema.features[place], schema.groupings[place]
    found = say_count(
        "{column}: {count:,} row has a category that the model never saw: {levels}.",
        "{column}: {count:,} rows have a category that the model never saw: {levels}.",
        sum(unseen.values()),
        column=quoted(feature.name),
        levels=_tallied(unseen),
    )
    group = int(grouping.group_of[feature.unseen])
    asked = {term.group for term in schema.terms if term.feature == place}
    unasked = [each for each in range(len(grouping.names)) if each not in asked]
    if group < 0 and len(unasked) != 1:
        return sentences(found, say("An unseen category is scored as none of the known ones."))
    level = quoted(grouping.names[unasked[0] if group < 0 else group])
    return sentences(found, say("An unseen category is scored as {level}.", level=level))


def _blank_note(schema: Schema, place: int, blanks: int) -> Message:
    values = {"column": quoted(schema.features[place].name), "rows": counts.rows(blanks)}
    for term in schema.terms:
        if term.feature == place and term.recoding and not np.isnan(term.recoding.fill):
            fill = schema.features[place].shown(term.recoding.fill, 4)
            return say(
                "{column} is missing in {rows}; it is filled with {fill}.", fill=fill, **values
            )
    if schema.sees_blanks(place):
        return say(
            "{column} is missing in {rows}; each split sends them down its branch for missing"
            " values.",
            **values,
        )
    if not schema.keeps_blanks:
        return sentences(*_filling_sentences(schema, place, values))
    grouping = schema.groupings[place]
    if grouping.group_of[-1] < 0:
        return say(
            "{column} is missing in {rows}; a missing value is scored as none of the categories.",
            **values,
        )
    return say(
        "{column} is missing in {rows}; a missing value is scored as {level}.",
        level=quoted(grouping.names[grouping.group_of[-1]]),
        **values,
    )


def _filling_sentences(schema: Schema, place: int, values: dict[str, Message]) -> Iterator[Message]:
    own = [term for term in schema.terms if place in term.features]
    if all(term.is_blank for term in own):
        yield say("{column} is missing in {rows}.", **values)
    elif schema.fills and schema.fills.has_predictors:
        yield say(
            "{column} is missing in {rows}; it was imputed from the other predictors.",
            **values,
        )
    else:
        yield say("{column} is missing in {rows}; the training average was used.", **values)
    if any(term.is_blank for term in own):
        yield say("The model's missing-value indicator for this column was applied.")


def evaluation_notes(study: AnyStudy, model: Model, table: Table) -> Iterator[Message]:
    """How well the new rows were predicted, if both they and the study have a target."""
    if not isinstance(study, Study):
        return
    try:
        outcomes = outcomes_in(study, table)
    except DataError as error:
        yield sentences(
            say("The predictions cannot be checked against the outcome."), error.message
        )
        return
    if outcomes is None:
        return
    if len(outcomes.y):
        yield _verdict(with_new_test_rows(study, scored_by(study, model, table), outcomes), model)
    yield from _outcome_notes(study, outcomes)


def _verdict(tested: Study, model: Model) -> Message:
    """How often the model is right on the new rows, which `tested` has as its test rows."""
    data, part = tested.data, tested.data.held_out
    score = scores(data, model, tested.threshold)[part]
    values = {
        "target": quoted(data.target),
        "rows": counts.rows(data.rows_of(part).cases),
        "accuracy": percent(score.accuracy.value),
        "loss": score.log_loss,
        "guess": percent(majority_score(data).accuracy.value),
    }
    if not data.is_for_training:
        found = say(
            "The new file gives {target} for {rows}. The model is right on {accuracy} of them (log"
            " loss {loss:.3f}); always guessing their majority gets {guess}.",
            **values,
        )
    else:
        found = say(
            "The new file gives {target} for {rows}. The model is right on {accuracy} of them (log"
            " loss {loss:.3f}); always guessing the training majority gets {guess}.",
            **values,
        )
    if len(data.classes) == 2 and (lines := curves(data, model, part)):
        return sentences(found, say("The AUC is {auc:.3f}.", auc=lines[0].auc))
    return found


def _outcome_notes(study: Study, outcomes: Outcomes) -> Iterator[Message]:
    target = quoted(study.whole.target)
    if outcomes.blank:
        yield say(
            "{target} is missing in {rows}, which the evaluation leaves out.",
            target=target,
            rows=counts.rows(outcomes.blank),
        )
    if outcomes.unknown:
        yield say(
            "The evaluation leaves out values of {target} that are not among the model's classes:"
            " {labels}.",
            target=target,
            labels=_tallied(outcomes.unknown),
        )
    if outcomes.uncounted:
        yield say("The new file lacks the counts or weights, so the evaluation goes without them.")
