"""A trained model's data (no rows, rows, or rows and a target), and guesses at its target."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.arrays import Floats, Ints
from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.trained.column_matching import SpeltFeature
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.matched_schema import schema_alone, schema_with
from logitlab.features.trained.trained_trees import TrainedTrees
from logitlab.kit.model import predictions
from logitlab.limits.cache import cached
from logitlab.preparing.choices import Choices
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.labelling import LabelledColumn
from logitlab.preparing.prepare import choice_notes, prepare
from logitlab.preparing.schema import Schema
from logitlab.reading.column import Column
from logitlab.reading.labels import answers_of, place_of_label
from logitlab.reading.table import Table
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences

# Both margins are in the mean probability that a class's rows get for that class.
CLEARLY_BETTER, BEYOND_CHANCE = 0.02, 0.05
FEWEST_ROWS = 30  # in fewer, any column may seem to follow the model


def dataset_with(trained: TrainedFile, schema: Schema, table: Table, choices: Choices) -> Dataset:
    """The Dataset with the model's features. No row is held out: all are in `train`."""
    features = schema.features

    def is_number(feature: Feature) -> bool:
        """Whether to ask for it as a number. `prepare` would refuse an empty column."""
        return not feature.levels and table.column(feature.name).numbers.parsed > 0

    data = prepare(
        table,
        replace(
            choices,
            features=tuple(each.name for each in features),
            categorical=tuple(each.name for each in features if each.levels),
            numeric=tuple(each.name for each in features if is_number(each)),
            references=(),
            sorted_classes=True,
            test_fraction=0.0,
        ),
    )
    if len(data.classes) != trained.classes:
        mismatch = say(
            "The model has {classes:,} classes, but {target} has {found:,}: {names}.",
            classes=trained.classes,
            target=quoted(data.target),
            found=len(data.classes),
            names=listed(data.classes),
        )
        advice = say("Combine its classes, or cut a number in two, as was done for training.")
        has_more = len(data.classes) > trained.classes == 2
        raise DataError(sentences(mismatch, advice if has_more else NOTHING))
    untrue = _inapplicable_notes(table, data, features, choices)
    return replace(
        data,
        notes=tuple(note for note in data.notes if note not in untrue),
        key=f"{data.key} for {trained.key}",
        features=features,
        values=np.ascontiguousarray(schema.read(table).values[table.places_of(data.row_numbers)]),
    )


def _inapplicable_notes(
    table: Table, data: Dataset, features: tuple[Feature, ...], choices: Choices
) -> list[Message]:
    """The notes on choosing columns and merging spellings, which the model overrules."""
    used = [table.columns[each.name] for each in features]
    notes = list(choice_notes(table, data.target, used, choices))
    for feature, column in zip(features, used, strict=True):
        tells_y_from_yes = len(answers_of(feature.keys)) > 2
        if isinstance(feature, SpeltFeature) and (feature.exact or tells_y_from_yes):
            notes += column.labels.notes
    return notes


@dataclass(frozen=True, eq=False, kw_only=True)
class UnlabelledRows(Observations):
    """Rows with no target, or no rows at all."""

    likeliest: Ints  # the model's class for each row

    @property
    def titles(self) -> tuple[Phrase, ...]:
        return tuple(
            say("class {number}", number=name) if name.isdecimal() else name
            for name in self.classes
        )

    @property
    def strata(self) -> Ints:
        return self.likeliest


@cached
def data_without_rows(trained: TrainedFile) -> tuple[Schema, UnlabelledRows]:
    schema = schema_alone(trained)
    return schema, _unlabelled(trained, schema, np.empty((0, len(trained.names))), trained.key, ())


@cached
def data_without_target(
    trained: TrainedFile, table: Table, features: tuple[str, ...] | None
) -> tuple[Schema, UnlabelledRows]:
    schema = schema_with(trained, table, features=features)
    values = np.ascontiguousarray(schema.read(table).values)
    numbers = (table.columns[each.name].numbers for each in schema.features if not each.levels)
    notes = (*table.notes, *(note for each in numbers for note in each.notes))
    key = f"{table.key} {[each.name for each in schema.features]} for {trained.key}"
    rows = _unlabelled(trained, schema, values, key, notes)
    return schema, replace(rows, row_numbers=table.row_numbers)


def _unlabelled(
    trained: TrainedFile, schema: Schema, values: Floats, key: str, notes: tuple[Message, ...]
) -> UnlabelledRows:
    return UnlabelledRows(
        key=key,
        classes=trained.class_names or tuple(map(str, range(trained.classes))),
        class_numbers=tuple(range(trained.classes)),
        positive=trained.classes - 1,
        reference=0,
        features=schema.features,
        values=values,
        likeliest=BoostedModel(key, schema, trained.ensemble).probabilities(values).argmax(axis=1),
        row_numbers=np.arange(1, len(values) + 1),
        train=np.arange(len(values)),
        test=np.arange(0),
        notes=notes,
        is_for_training=False,
    )


@cached
def data_with_target(
    trained: TrainedFile, table: Table, choices: Choices, order: tuple[str, ...]
) -> tuple[Schema, Dataset]:
    schema = schema_with(
        trained, table, target=choices.target, counting=choices.reserved, features=choices.features
    )
    data = replace(dataset_with(trained, schema, table, choices), is_for_training=False)
    order = order or _usual_order(trained, table.column(data.target), data.classes)
    return schema, _with_class_order(data, order) if order else data


def _usual_order(trained: TrainedFile, target: Column, classes: tuple[str, ...]) -> tuple[str, ...]:
    """The model's own order of classes, or a LabelEncoder's where that is not our sorted one."""
    if set(trained.class_names) == set(classes):
        return trained.class_names
    encoded = tuple(sorted(classes))  # which puts "Low" before "high"
    differs_by_case = encoded != tuple(sorted(classes, key=str.casefold))
    return encoded if differs_by_case and not isinstance(target, LabelledColumn) else ()


def _with_class_order(data: Dataset, order: tuple[str, ...]) -> Dataset:
    """The data in the model's order of classes. Two are turned later, by `positive_last`."""
    places = [place_of_label(data.classes, name, data.target) for name in order]
    if sorted(places) != list(range(len(data.classes))):
        raise DataError(
            say(
                "The model's order of classes must name each of {classes} once.",
                classes=listed(data.classes, 12),
            )
        )
    key = f"{data.key} in order {places}"
    if len(places) == 2:
        return replace(data, key=key, reference=places[0], positive=places[1])
    return replace(
        data,
        key=key,
        classes=tuple(data.classes[place] for place in places),
        class_numbers=tuple(places),
        positive=len(places) - 1,
        y=np.argsort(places)[data.y],
    )


def _mean_probabilities(p: Floats, y: Ints) -> Floats:
    """The mean probability of each of the model's classes (rows) by actual class (columns)."""
    return np.array([p[y == k].mean(axis=0) for k in range(p.shape[1])]).T


def _best_pairing(means: Floats) -> tuple[Ints, float]:
    """The rows' class for each of the model's, and their mean probability."""
    own, theirs = linear_sum_assignment(means, maximize=True)
    return theirs, float(means[own, theirs].mean())


@cached
def best_class_order(data: Dataset, model: BoostedModel) -> tuple[str, ...]:
    """The order of classes that fits the predictions: the present one, unless clearly beaten."""
    means = _mean_probabilities(predictions(data, model, "all"), data.y)
    order, fit = _best_pairing(means)
    if fit - means.diagonal().mean() < CLEARLY_BETTER:
        return data.classes
    return tuple(data.classes[k] for k in order)


@cached
def likely_target(table: Table, data: Observations, model: BoostedModel) -> str | None:
    """The unused column whose labels the predictions follow best, if any does beyond chance."""
    classes, fits = len(data.classes), {}
    for name, column in table.columns.items():
        is_free = name not in data.feature_names and table.rows >= FEWEST_ROWS
        if is_free and column.distinct == classes == len(column.labels.names):
            means = _mean_probabilities(model.probabilities(data.values), column.labels.codes)
            fits[name] = _best_pairing(means)[1] - 1 / classes
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] > BEYOND_CHANCE else None


@cached
def likely_cut(
    table: Table, target: str, count: str | None, data: Observations, model: TrainedTrees
) -> float | None:
    """The cut of a numeric outcome that gives two classes the shares that the model expects."""
    values = table.columns[target].numbers.values
    cases = table.column(count).numbers.values if count else np.ones(len(values))
    known = ~np.isnan(values) & (cases > 0)
    distinct, ranks = np.unique(values[known], return_inverse=True)
    if len(data.classes) > 2 or len(distinct) < 2:
        return None
    p = model.probabilities(data.values)[known] / [1, model.contents.scale_pos_weight]
    p, cases = p / p.sum(axis=1, keepdims=True), cases[known]
    # Class 1 is the lower values if its probability falls as they rise.
    lower_class = int(np.cov(ranks, p[:, 1], aweights=cases)[0, 1] < 0)
    below = np.bincount(ranks, cases).cumsum()[:-1]
    return float(distinct[1:][np.abs(below - cases @ p[:, lower_class]).argmin()])
