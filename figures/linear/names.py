"""What a linear model's parameters are called on screen."""

from collections.abc import Iterable

from analysis.linear.coefficients import Coefficient
from text.message import Phrase, say
from text.numbers import number


def parameter_names(terms: Iterable[str]) -> list[Phrase]:
    return [say("intercept"), *terms]


def step_text(row: Coefficient) -> str:
    return f"+{number(row.step, 3)}"
