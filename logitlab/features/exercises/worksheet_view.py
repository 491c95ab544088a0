"""The exercises on paper: a sheet for each seed, or its key."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from logitlab.errors import DataError
from logitlab.features.exercises.page import ROUNDING_ADVICE, TITLE
from logitlab.features.exercises.problems import LONGEST_SEED, normalised_seed
from logitlab.features.exercises.questions_view import Exercise
from logitlab.kit.html.markup import document, html_of
from logitlab.text.message import say

MOST_SEEDS = 200


def seeds_in(lines: str) -> list[str]:
    seeds = list(dict.fromkeys(filter(None, map(normalised_seed, lines.splitlines()))))
    if len(seeds) > MOST_SEEDS or any(len(seed) > LONGEST_SEED for seed in seeds):
        raise DataError(
            say(
                "Give at most {seeds} seeds, one on each line, of at most {length} characters.",
                seeds=MOST_SEEDS,
                length=LONGEST_SEED,
            )
        )
    return seeds


def worksheet(seeds: Sequence[str], exercises: Sequence[Exercise], *, is_key: bool) -> str:
    """An HTML document with these exercises for each seed, numbered from 1."""
    sheets = [
        {
            "seed": say("Seed: {seed}", seed=seed) if seed else say("No seed"),
            "parts": [_part(exercise, seed, is_key) for exercise in exercises],
        }
        for seed in seeds
    ]
    return document(
        "features/exercises/worksheet",
        title=say("Work it out: the key") if is_key else TITLE,
        name=say("Name"),
        advice=ROUNDING_ADVICE,
        is_key=is_key,
        sheets=sheets,
    )


def _part(exercise: Exercise, seed: str, is_key: bool) -> dict[str, Any]:
    problem = exercise.problem(seed)
    return {
        "title": exercise.title,
        "html": Markup(html_of([*problem.task, *(problem.key if is_key else ())])),
        "boxes": [] if is_key else [question.label for question in problem.questions],
    }
