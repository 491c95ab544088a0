"""Reading and checking what a saved pipeline holds beside its classifier."""

import math
from dataclasses import dataclass
from typing import Any

from logitlab.errors import DataError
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


@dataclass(frozen=True, kw_only=True)
class SavedPipeline:
    names: tuple[str, ...]  # of the data's columns
    levels: dict[int, tuple[str, ...]]  # of those that it encodes
    inputs: tuple[Input, ...]
    classes: tuple[str, ...]  # none if they were not named


def check_format(pipeline: Document) -> None:
    if read_field(pipeline, "format", int) > FORMAT:
        raise DataError(
            say("This pipeline was saved by a newer version of Logit Lab; upgrade to open it.")
        )


def read_pipeline(pipeline: Document, inputs: int, classes: int) -> SavedPipeline:
    """The steps before a classifier that has so many inputs and classes."""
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
    saved, class_names = read_field(pipeline, "inputs", list), _distinct(pipeline, "classes")
    _require(len(saved) == inputs, "inputs")
    _require(len(class_names) in (0, classes), "classes")
    return SavedPipeline(
        names=names,
        levels=levels,
        inputs=tuple(_input(each, len(names), levels) for each in saved),
        classes=class_names,
    )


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
