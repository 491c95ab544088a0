"""The Schema of a trained model: matched to a table's columns, or by itself."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from logitlab.errors import DataError
from logitlab.features.trained.column_matching import (
    BLANK_DUMMIES,
    ColumnSource,
    FractionFeature,
    SpeltFeature,
    feature_in,
    goes_by_position,
    known_feature,
    sources_by_name,
    sources_by_position,
)
from logitlab.features.trained.file.categories import INDICATOR, NATIVE_CATEGORY, Categories
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.preparing.feature import Feature
from logitlab.preparing.pooling import BLANK, OTHER
from logitlab.preparing.schema import Schema
from logitlab.preparing.terms import Amount, Code, Factor, Grouping, Indicator, Term
from logitlab.reading.column import Column
from logitlab.reading.labels import is_yes_or_no
from logitlab.reading.missing import MISSING
from logitlab.reading.table import Table
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import Message, say, verbatim

BOOLEANS = ("False", "True")
PANDAS_BLANK = "None"  # the one spelling that `read_csv` takes for a blank, and we do not


@dataclass(frozen=True)
class _MatchedFeature:
    """One feature, and the factor that it gives each of the model's columns that come from it."""

    feature: Feature
    factors: list[Factor]
    grouping: Grouping | None = None
    notes: tuple[Message, ...] = ()


def schema_alone(trained: TrainedFile) -> Schema:
    """The schema without a table, in which each of the model's columns is a feature."""
    matched = []
    for place, name in enumerate(trained.names):
        if place not in trained.categories:
            matched.append(_MatchedFeature(Feature(name), [Amount(place)]))
            continue
        saved = trained.categories[place]
        lost = [f"#{code}" for code in range(len(saved.names), len(saved))]
        feature = known_feature(name, [*saved.names, *lost])
        note = say(
            "{column}: XGBoost truncated the non-ASCII category names when it saved them. Their"
            " codes are shown until you add data.",
            column=quoted(name),
        )
        notes = (note,) if lost else ()
        matched.append(_MatchedFeature(feature, [Code(place)], _group_per_level(feature), notes))
    return _schema(trained, matched, [[place] for place in range(len(matched))], [])


def schema_with(
    trained: TrainedFile,
    table: Table,
    *,
    target: str | None = None,
    counting: Collection[str] = (),
    features: Sequence[str] | None = None,
) -> Schema:
    """The schema that reads the table. `features` only serves a model without column names."""
    target = None if target is None else table.column(target).name
    by_position = goes_by_position(trained, table)
    if by_position:
        skipped = {table.column(name).name for name in (target, *counting) if name is not None}
        sources = sources_by_position(trained, table, skipped, features)
        notes = [_position_note(trained, sources)]
    else:
        sources = sources_by_name(trained, table, target)
        notes = list(_dummies_note(sources))
    members: dict[str, list[int]] = {}
    for index, source in enumerate(sources):
        members.setdefault(source.column.name, []).append(index)
    if not by_position:  # where the order is the match, it is kept
        members = {name: members[name] for name in table.columns if name in members}
    _refuse_text_for_numbers(trained, sources)
    matched = [
        _whole_column(trained, own[0], place, sources[own[0]].column)
        if sources[own[0]].level is None
        else _indicators(place, [sources[index] for index in own])
        for place, own in enumerate(members.values())
    ]
    return _schema(trained, matched, list(members.values()), notes)


def _schema(
    trained: TrainedFile,
    matched: list[_MatchedFeature],
    members: list[list[int]],
    notes: list[Message],
) -> Schema:
    """`members` has the places among the model's columns of those that each feature gives."""
    factors = {
        index: factor
        for each, own in zip(matched, members, strict=True)
        for index, factor in zip(own, each.factors, strict=True)
    }
    terms = tuple(
        Term(trained.names[each.column], (factors[each.column],), recoding=recoding)
        for each, recoding in zip(trained.inputs, trained.recodings, strict=True)
    )
    return Schema(
        features=tuple(each.feature for each in matched),
        terms=terms,
        groupings={
            place: _as_encoded(each.grouping, [term for term in terms if term.feature == place])
            for place, each in enumerate(matched)
            if each.grouping
        },
        keeps_blanks=True,
        notes=(*notes, *(note for each in matched for note in each.notes)),
    )


def _as_encoded(grouping: Grouping, terms: list[Term]) -> Grouping:
    """The grouping with unseen and missing values in the level that an encoder makes them."""
    recodings = [term.recoding for term in terms if term.is_code and term.recoding]
    if not recodings:
        return grouping
    places = np.append(np.arange(len(grouping.names), dtype=float), [-1, np.nan])
    encoded = np.array([each.apply(places) for each in recodings]).view(np.int64)
    unseen, blank = (
        next(iter(np.flatnonzero((encoded[:, :-2] == encoded[:, [at]]).all(axis=0))), -1)
        for at in (-2, -1)
    )
    group_of = np.append(grouping.group_of[:-2], [unseen, blank])
    return replace(grouping, group_of=group_of, fills_blanks=bool(blank >= 0))


def _group_per_level(feature: Feature) -> Grouping:
    """The grouping in which each level is a group, and an unseen one is in none."""
    return Grouping(feature.levels, np.array([*range(len(feature.levels)), -1, -1]), 0)


def _learnt_fractions(trained: TrainedFile, index: int, column: Column) -> bool:
    """Whether the model's thresholds lie nearer to a hundredth of the column's percentages."""
    if column.kind != "number" or column.numbers.unit != "%":
        return False
    columns, thresholds = trained.thresholds()
    cuts = np.abs(thresholds[columns == index])
    sizes = np.abs(column.numbers.values[np.abs(column.numbers.values) > 0])
    return bool(len(cuts) and len(sizes) and 10 * np.median(cuts) < np.median(sizes))


def _holds_text(column: Column) -> bool:
    return column.kind != "number" and bool(column.numbers.word_rows)


def _is_true_or_false(column: Column, saved_type: str) -> bool:
    has_booleans = any(name.capitalize() in BOOLEANS for name in column.labels.spelt.names)
    return is_yes_or_no(column.labels) and (has_booleans or saved_type == INDICATOR)


def _refuse_text_for_numbers(trained: TrainedFile, sources: list[ColumnSource]) -> None:
    texts = [
        each.column
        for index, each in enumerate(sources)
        if each.level is None and index not in trained.categories and _holds_text(each.column)
        if not _is_true_or_false(each.column, trained.types[index])
    ]
    if texts:
        raise DataError(
            say(
                "The model takes numbers for {columns}, but the data has text there, such as"
                " {example}. If they are codes from LabelEncoder, factorize or .cat.codes, the"
                " model's file does not say which category has which. Give the same codes as in"
                " training, or train on category columns, or in a pipeline with an OrdinalEncoder.",
                columns=listed(each.name for each in texts),
                example=quoted(texts[0].labels.names[-1]),
            )
        )


def _whole_column(trained: TrainedFile, index: int, place: int, column: Column) -> _MatchedFeature:
    """The feature at `place`, for the model's column at `index`, which is not a dummy."""
    if index in trained.categories:
        is_native = trained.types[index] == NATIVE_CATEGORY
        return _categorical(place, column, trained.categories[index], is_native=is_native)
    if _holds_text(column):
        feature = known_feature(column.name, BOOLEANS)
        return _MatchedFeature(feature, [Indicator(place, 1)], _group_per_level(feature))
    if _learnt_fractions(trained, index, column):
        note = say(
            "{column} holds percentages, but the model's thresholds are fractions, so it is"
            " given 76% as 0.76.",
            column=quoted(column.name),
        )
        return _MatchedFeature(FractionFeature(column.name), [Amount(place)], notes=(note,))
    return _MatchedFeature(Feature.of_numbers(column), [Amount(place)])


def _categorical(
    place: int, column: Column, saved: Categories, *, is_native: bool
) -> _MatchedFeature:
    """A category that XGBoost splits by levels, or else one that a pipeline's encoder takes."""
    names, notes = saved.names, []
    if saved.lost_lengths:
        names = _completed(column, saved)
        note = say(
            "{column}: XGBoost truncated the non-ASCII category names when it saved them. They"
            " were completed from the data's categories, in sorted order.",
            column=quoted(column.name),
        )
        notes.append(note)
    feature = _with_pandas_blanks(feature_in(column, names), len(names))
    if is_native:
        notes += _level_notes(feature, column, known=len(names), dropped=0)
    else:
        notes += _encoder_notes(feature, known=len(names))
    return _MatchedFeature(feature, [Code(place)], _group_per_level(feature), tuple(notes))


def _completed(column: Column, saved: Categories) -> tuple[str, ...]:
    cells = set(pc.unique(column.text).to_pylist()) - MISSING
    if names := saved.completed_from(cells) or saved.completed_from(cells - {PANDAS_BLANK}):
        return names
    raise DataError(
        say(
            "XGBoost truncated the non-ASCII names of the {levels:,} categories of {column}, and"
            " the data's categories do not fit what is left. Use data with exactly those"
            " categories, or train with XGBoost 3.4 or later, or on get_dummies columns.",
            levels=len(saved),
            column=quoted(column.name),
        )
    )


def _indicators(place: int, sources: list[ColumnSource]) -> _MatchedFeature:
    column, from_pandas = sources[0].column, sources[0].separator == "_"
    special = BLANK_DUMMIES if from_pandas else (OTHER,)
    levels = [each.level or "" for each in sources if each.level not in special]
    feature, has_special = feature_in(column, levels), len(levels) < len(sources)
    if from_pandas and has_special:
        feature = _with_pandas_blanks(feature, len(levels))
    if not feature.levels:  # a column of blanks, and a model that only asks whether it is one
        feature = known_feature(column.name, [OTHER])
    grouping = replace(_group_per_level(feature), fills_blanks=from_pandas)
    last = len(feature.levels)
    if has_special and from_pandas:
        grouping = replace(grouping, names=(*feature.levels, BLANK))
        grouping.group_of[-1] = last
    elif has_special:
        last = len(levels)
        grouping = replace(grouping, names=(*feature.levels[:last], OTHER))
        grouping.group_of[last:-1] = last
    groups = iter(range(len(levels)))
    factors: list[Factor] = [
        Indicator(place, last if each.level in special else next(groups)) for each in sources
    ]
    pooled = has_special and not from_pandas
    notes = () if pooled else tuple(_level_notes(feature, column, known=len(levels), dropped=1))
    return _MatchedFeature(feature, factors, grouping, notes)


def _with_pandas_blanks(feature: SpeltFeature, known: int) -> SpeltFeature:
    if PANDAS_BLANK not in feature.levels[known:]:
        return feature
    at = feature.levels.index(PANDAS_BLANK)
    return replace(
        feature,
        levels=feature.levels[:at] + feature.levels[at + 1 :],
        keys=feature.keys[:at] + feature.keys[at + 1 :],
        blank_spelling=PANDAS_BLANK,
    )


def _pandas_blank_note(feature: SpeltFeature) -> Iterator[Message]:
    if feature.blank_spelling:
        yield say(
            "{column}: the model has no category {level}, so it is treated as missing, as pandas"
            " does.",
            column=quoted(feature.name),
            level=quoted(feature.blank_spelling),
        )


def _encoder_notes(feature: SpeltFeature, *, known: int) -> Iterator[Message]:
    yield from _pandas_blank_note(feature)
    if others := feature.levels[known:]:
        yield say(
            "{column}: the pipeline never saw {levels}, so such rows are encoded as an unknown"
            " category.",
            column=quoted(feature.name),
            levels=listed(others),
        )


def _level_notes(
    feature: SpeltFeature, column: Column, *, known: int, dropped: int
) -> Iterator[Message]:
    """Notes on levels that only one side has. `dropped` ones are expected, as with `drop_first`."""
    name, others = quoted(feature.name), feature.levels[known:]
    yield from _pandas_blank_note(feature)
    if len(others) > dropped:
        yield say(
            "{column}: the model does not name {levels}, so such rows count as in none of its"
            " categories.",
            column=name,
            levels=listed(others),
        )
    present = set(np.unique(feature.read(column)).tolist())
    if absent := [feature.levels[level] for level in range(known) if level not in present]:
        yield say(
            "{column}: the model also knows {levels}, which no row here has.",
            column=name,
            levels=listed(absent),
        )


def _position_note(trained: TrainedFile, sources: list[ColumnSource]) -> Message:
    pairs = (
        verbatim("{name} = {column}", name=name, column=quoted(source.column.name))
        for name, source in zip(trained.names, sources, strict=True)
    )
    return say(
        "The model has no names for its columns, so they were matched by position: {pairs}.",
        pairs=joined(pairs, 12),
    )


def _dummies_note(sources: list[ColumnSource]) -> Iterator[Message]:
    if names := dict.fromkeys(each.column.name for each in sources if each.level is not None):
        yield say(
            "The model's dummy (one-hot) columns were matched to {columns}.",
            columns=listed(names),
        )
