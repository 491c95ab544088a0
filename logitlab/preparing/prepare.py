"""Applying the user's choices to a Table, which makes a Dataset."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.arrays import Array, Bools, Floats, Ints
from logitlab.errors import DataError
from logitlab.limits import jobs, sizes
from logitlab.preparing.choices import Choices, kinds, split_reference
from logitlab.preparing.counting import Cases, cases_of, event_labels
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature, is_number
from logitlab.preparing.filtering import check_filter, kept_note
from logitlab.preparing.repeats import first_occurrences
from logitlab.preparing.roles import default_features, left_out_reasons
from logitlab.preparing.sampling import sampling_notes, sampling_of
from logitlab.preparing.splitting import FEWEST_ROWS_TO_SPLIT
from logitlab.preparing.target import read_classes
from logitlab.preparing.target_guess import guess_target
from logitlab.reading.column import Column, Kind, LeftOut, left_out_note, used_anyway_note
from logitlab.reading.labels import Labels, place_of_label
from logitlab.reading.table import Table
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences


def choice_notes(
    table: Table, target: str, used: list[Column], choices: Choices
) -> Iterator[Message]:
    for name, reason in left_out_reasons(table, replace(choices, target=target)).items():
        if reason is LeftOut.DATE_PART:
            continue
        if reason and table.columns[name] in used:
            yield used_anyway_note(name, reason)
        elif reason and reason is not LeftOut.GROUPS and name != choices.time_column:
            yield left_out_note(table.columns[name], reason)
    if choices.target is None:
        yield say("The outcome is a guess: {target}.", target=quoted(target))


def cell_notes(
    features: list[Feature], used: list[Column], kind_of: dict[str, Kind]
) -> Iterator[Message]:
    for feature, column in zip(features, used, strict=True):
        name = quoted(column.name)
        if feature.is_date:
            yield say(
                "{column} is used as a number (days since 1970), and shown as dates.",
                column=name,
            )
        elif kind_of[column.name] == "date":
            yield say(
                "{column} is used as categories, because its cells do not name a year and a month.",
                column=name,
            )
        yield from feature.cell_notes(column)


def no_target_note(rows: int, target: str) -> Message:
    return say_count(
        "Dropped {count:,} row with no value for {target}.",
        "Dropped {count:,} rows with no value for {target}.",
        rows,
        target=quoted(target),
    )


def incomplete_note(rows: int) -> Message:
    return say_count(
        "Dropped {count:,} row with a missing predictor value.",
        "Dropped {count:,} rows with a missing predictor value.",
        rows,
    )


def split_notes(
    classes: tuple[str, ...], totals: Ints, test_rows: int, choices: Choices
) -> Iterator[Message]:
    if single := [name for name, count in zip(classes, totals, strict=True) if count == 1]:
        yield say(
            "Only one row is of class {classes}; such a row is always used for training.",
            classes=listed(single),
        )
    if test_rows or not choices.test_fraction:
        return
    if totals.sum() < FEWEST_ROWS_TO_SPLIT:
        yield say(
            "No test rows are set aside, because there are fewer than {rows} rows.",
            rows=FEWEST_ROWS_TO_SPLIT,
        )
    else:
        yield say(
            "No test rows are set aside, because the classes or groups are too few to divide."
        )


def repeats_note(rows: int) -> Message:
    if not rows:
        return say("No row repeats an earlier one in every column, so no duplicates were dropped.")
    return say_count(
        "Dropped {count:,} row that repeats an earlier one in every column.",
        "Dropped {count:,} rows that repeat an earlier one in every column.",
        rows,
    )


def prepare(table: Table, choices: Choices) -> Dataset:
    check_filter(table)
    target = _target(table, choices)
    labels = _labels(target, choices)
    if target in map(table.column, filter(None, (choices.group_column, choices.time_column))):
        raise DataError(
            say("{target} is the outcome, so it can have no other use.", target=quoted(target.name))
        )
    columns = _feature_columns(table, target.name, choices)
    references = _references(table, target.name, choices)
    kind_of = kinds(table, choices)
    features = [_feature(each, kind_of[each.name], references.get(each.name)) for each in columns]
    jobs.claim_memory(2 * 8 * table.rows * (len(columns) + 4))
    values = np.empty((table.rows, len(columns)), order="F")
    for place, (feature, column) in enumerate(zip(features, columns, strict=True)):
        values[:, place] = feature.read(column)
    kept, dropping_notes = _kept_rows(table, labels.codes, values, target.name, choices)
    cases = cases_of(table, target, choices, labels.codes, kept)
    classes, y = _remaining_classes(table, labels, cases, target.name)
    reference = 0
    if target.name in references:
        reference = place_of_label(classes, references[target.name], target.name)
    positive = max(place for place in range(len(classes)) if place != reference)
    if choices.positive is not None:
        positive = place_of_label(classes, choices.positive, target.name)
    sampling = sampling_of(table, choices, cases)
    as_read = cases.counts is None and len(y) == table.rows
    unsplit = Dataset(
        key=f"{table.key} {choices!r}",
        target=target.name,
        classes=classes,
        class_numbers=tuple(range(len(classes))),
        positive=positive,
        reference=reference,
        features=tuple(features),
        values=np.ascontiguousarray(values) if as_read else values[cases.rows],
        y=y,
        row_numbers=table.row_numbers[cases.rows],
        counts=cases.counts,
        sampling=sampling,
        fold_count=choices.folds,
        seed=choices.seed,
        train=np.arange(len(y)),
        test=np.arange(0),
        notes=(
            *table.notes,
            *choice_notes(table, target.name, columns, choices),
            *labels.notes,
            *cell_notes(features, columns, kind_of),
            *dropping_notes,
            *cases.notes,
            *sampling_notes(sampling, cases),
        ),
        dropping_notes=tuple(dropping_notes),
    )
    data = _split(unsplit, choices, class_names(target, replace(choices, sorted_classes=True)))
    lost = (quoted(name) for name in labels.names if name not in classes)
    notes = (say("No row of the class {name} is left.", name=name) for name in lost)
    return replace(data, notes=(*data.notes, *notes))


def class_names(target: Column, choices: Choices) -> tuple[str, ...]:
    return _labels(target, choices).names


def rows_without_class(table: Table, choices: Choices) -> Ints:
    return np.flatnonzero(_labels(_target(table, choices), choices).codes < 0)


def _target(table: Table, choices: Choices) -> Column:
    if choices.target is None:
        return table.column(guess_target(table, choices.sampling_columns).name)
    return table.column(choices.target)


def _labels(target: Column, choices: Choices) -> Labels:
    return (
        read_classes(target, choices) if choices.trials is None else event_labels(target, choices)
    )


def _split(data: Dataset, choices: Choices, sorted_names: tuple[str, ...]) -> Dataset:
    """The data with its test rows, which do not depend on the order that classes are shown in."""
    totals = data.class_cases(data.train)
    order = np.argsort([sorted_names.index(name) for name in data.classes])
    data = replace(data, y=np.argsort(order)[data.y]).with_test_share(choices.test_fraction)
    data = replace(data, y=order[data.y])
    notes = split_notes(data.classes, totals, len(data.test), choices)
    return replace(data, notes=(*data.notes, *notes))


def _feature_columns(table: Table, target: str, choices: Choices) -> list[Column]:
    if choices.features is None:
        names = default_features(table, replace(choices, target=target))
        if not names:
            raise DataError(
                say(
                    "No column is left to use as a predictor: the others look like identifiers,"
                    " free text, dates or constants, so choose one yourself."
                )
            )
    else:
        names = list(dict.fromkeys(table.column(name).name for name in choices.features))
        if target in names:
            raise DataError(
                say(
                    "{target} is the outcome, so it cannot also be a predictor.",
                    target=quoted(target),
                )
            )
        if not names:
            raise DataError(say("Choose at least one predictor."))
    sizes.MILLION_VALUES.check(
        table.rows * len(names) / 1e6,
        lambda limit: say(
            "These predictors hold more than the limit of {limit:,} million values; choose fewer.",
            limit=limit,
        ),
    )
    return [table.columns[name] for name in names]


def _references(table: Table, target: str, choices: Choices) -> dict[str, str]:
    """The chosen reference level, by column."""
    references = dict(split_reference(table, text) for text in choices.references)
    kind_of = kinds(table, choices)
    for name in references:
        if name != target and is_number(table.columns[name], kind_of[name]):
            raise DataError(
                say(
                    "{column} is numeric, so it has no reference category; read it as categories"
                    " first.",
                    column=quoted(name),
                )
            )
    return references


def _feature(column: Column, kind: Kind, reference: str | None) -> Feature:
    if kind == "number":
        if column.kind != "number" and not column.numbers.parsed:
            raise DataError(
                say(
                    "{column} holds no numbers, so it cannot be used as a number.",
                    column=quoted(column.name),
                )
            )
        return Feature.of_numbers(column)
    if is_number(column, kind):
        return Feature(column.name, is_date=True, has_time=bool((column.dates.days % 1 > 0).any()))
    labels = column.labels
    place = None if reference is None else place_of_label(labels.names, reference, column.name)
    return Feature(column.name, levels=labels.names, keys=labels.keys, reference=place)


def _kept_rows(
    table: Table, codes: Array, values: Floats, target: str, choices: Choices
) -> tuple[Bools, list[Message]]:
    kept, notes = np.ones(table.rows, dtype=bool), []
    if choices.drop_repeats:
        kept = first_occurrences(table)
        notes.append(repeats_note(int((~kept).sum())))
    if (unlabelled := kept & (codes < 0)).any():
        notes.append(no_target_note(int(unlabelled.sum()), target))
        kept &= ~unlabelled
    if choices.drop_blanks and (incomplete := kept & np.isnan(values).any(axis=1)).any():
        notes.append(incomplete_note(int(incomplete.sum())))
        kept &= ~incomplete
    return kept, notes


def _remaining_classes(
    table: Table, labels: Labels, cases: Cases, target: str
) -> tuple[tuple[str, ...], Ints]:
    """The classes of the kept rows, and each row's place among them."""
    present, y = np.unique(cases.codes, return_inverse=True)
    classes = tuple(labels.names[code] for code in present)
    if len(classes) < 2:
        is_by_dropping = len(labels.names) > 1 and cases.counts is None
        cause = say("Rows with missing values are dropped.") if is_by_dropping else NOTHING
        raise DataError(sentences(kept_note(table), cause, _too_few_classes(classes, target)))
    return classes, y


def _too_few_classes(classes: tuple[str, ...], target: str) -> Message:
    if classes:
        return say(
            "The outcome {target} has a single class, {only}; a model needs two or more classes.",
            target=quoted(target),
            only=quoted(classes[0]),
        )
    return say(
        "The outcome {target} has no values; a model needs two or more classes.",
        target=quoted(target),
    )
