"""What a linear model's parameters are called on screen."""

import math
from collections.abc import Iterable

from logitlab.features.linear.coefficients.estimates import Coefficient
from logitlab.text.message import Phrase, say
from logitlab.text.numbers import number


def parameter_names(terms: Iterable[str]) -> list[Phrase]:
    return [say("intercept"), *terms]


def step_text(row: Coefficient) -> str:
    return f"+{_amount(row.step)}"


def term_with_unit(row: Coefficient) -> Phrase:
    if row.blank_in is not None:
        return say("{column} is blank", column=row.blank_in)
    if row.of_levels:
        return row.term
    if not row.doublings:
        return say("{term}, per {amount}", term=row.term, amount=_amount(row.step))
    others = float(f"{row.step / math.log(2) ** row.doublings:.12g}")
    if others == 1:
        return say("{term}, per doubling", term=row.term)
    return say("{term}, per {amount} and per doubling", term=row.term, amount=_amount(others))


def _amount(step: float) -> str:
    """A unit that someone typed is not rounded."""
    return number(step, 6 if float(f"{step:.6g}") == step else 3)
