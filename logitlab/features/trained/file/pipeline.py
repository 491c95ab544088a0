"""Reading and checking what a saved pipeline holds beside its classifier."""

import math
from dataclasses import replace
from typing import Any

from logitlab.errors import DataError
from logitlab.features.trained.file.categories import Categories
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.file.document import (
    DamagedModelError,
    Document,
    read_field,
    read_texts,
)
from logitlab.features.trained.file.steps import Input, Step
from logitlab.limits import sizes
from logitlab.text.lists import quoted
from logitlab.text.message import say

FORMAT = 1
MOST_STEPS, MOST_LEVELS = 50, 10_000  # of one input, and of one column


def check_format(pipeline: Document) -> None:
    if read_field(pipeline, "format", int) > FORMAT:
        raise DataError(
            say("This pipeline was saved by a newer version of Logit Lab; upgrade to open it.")
        )


def behind_steps(classifier: TrainedFile, pipeline: Document) -> TrainedFile:
    """The classifier as one that takes the data's columns, through the pipeline's steps."""
    names, levels = _columns(pipeline)
    inputs = [_input(each, len(names), levels) for each in read_field(pipeline, "inputs", list)]
    _require(len(inputs) == len(classifier.inputs), "inputs")
    class_names = _distinct(pipeline, "classes")
    _require(len(class_names) in (0, classifier.classes), "classes")
    types, categories = [""] * len(names), {at: Categories(each) for at, each in levels.items()}
    for place, each in enumerate(inputs):
        if place in classifier.categories:  # XGBoost's own categories pass through as they are
            _require(not each.steps, "steps")
            categories[each.column] = classifier.categories[place]
        if not each.steps:
            types[each.column] = classifier.types[place]
    return replace(
        classifier,
        inputs=tuple(
            replace(own, column=each.column)
            for own, each in zip(classifier.inputs, inputs, strict=True)
        ),
        names=names,
        types=tuple(types),
        categories=categories,
        class_names=class_names,
        is_pipeline=True,
    ).with_steps([each.steps for each in inputs])


def _columns(pipeline: Document) -> tuple[tuple[str, ...], dict[int, tuple[str, ...]]]:
    """The names of the data's columns, and the levels of those that the pipeline encodes."""
    columns = read_field(pipeline, "columns", list)
    sizes.check_model_columns(len(columns))
    names = _distinct({"name": [read_field(each, "name", str) for each in columns]}, "name")
    levels = {
        at: found for at, each in enumerate(columns) if (found := _distinct(each, "categories"))
    }
    for at in levels:
        if len(levels[at]) > MOST_LEVELS:
            raise DataError(
                say(
                    "{column} has more than the limit of {limit:,} categories; merge the rare"
                    " ones before the pipeline, or leave the column out.",
                    column=quoted(names[at]),
                    limit=MOST_LEVELS,
                )
            )
    return names, levels


def _require(is_sound: bool, name: str) -> None:
    if not is_sound:
        raise DamagedModelError(
            say(
                "This pipeline's file is damaged: {name} is not as save_pipeline writes it.",
                name=quoted(name),
            )
        )


def _distinct(document: Document, name: str) -> tuple[str, ...]:
    texts = read_texts(document, name)
    _require(len(set(texts)) == len(texts), name)
    return tuple(texts)


def _input(saved: Any, columns: int, levels: dict[int, tuple[str, ...]]) -> Input:
    column, steps = read_field(saved, "column", int), read_field(saved, "steps", list)
    _require(0 <= column < columns, "column")
    _require(len(steps) <= MOST_STEPS, "steps")
    found = Input(int(column), tuple(map(_step, steps)))
    if column in levels:
        _require(found.lookup_at is not None, "steps")
    elif found.lookup_at is not None:  # of a number, it may only ask whether it is missing
        _require(all(map(math.isnan, found.steps[found.lookup_at][1][1::2])), "steps")
    return found


def _step(saved: Any) -> Step:
    _require(isinstance(saved, list) and len(saved) > 0, "steps")
    name, *given = saved
    _require(all(x is None or (type(x) in (int, float) and abs(x) < 1e300) for x in given), "steps")
    numbers = tuple(math.nan if x is None else float(x) for x in given)
    match name, numbers:
        case "add" | "subtract", [amount]:
            is_sound = math.isfinite(amount)
        case "multiply" | "divide", [factor]:
            is_sound = factor > 0  # so that the values keep their order
        case "clip", [low, high]:
            is_sound = low <= high
        case "lookup", [_, *pairs]:
            is_sound = len(pairs) % 2 == 0 and len(pairs) <= 2 * (MOST_LEVELS + 1)
        case _:
            is_sound = (name, len(numbers)) in [("float16", 0), ("float32", 0), ("replace", 2)]
    _require(is_sound, "steps")
    return name, numbers
