"""Arithmetic, written as one would type it. logitlab/kit/html/mathml.py typesets it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from logitlab.text.message import MINUS, Message, Phrase, strung
from logitlab.text.numbers import number


@dataclass(frozen=True)
class Formula(Message):
    """A message that is typeset as mathematics. It can also be a value of another message."""


def formula(template: str, /, **values: object) -> Formula:
    """Returns a formula, as in `formula("h = 1 / (1 + e^{z})", z=number(z))`.

    " / " puts what stands before it over what stands after it, each as far as the next space
    outside brackets. "^" raises what follows it; ² and ⱼ work too. The template holds only
    symbols: words are values, as messages, and so are users' names.
    """
    return Formula(template, tuple(values.items()), in_catalogue=False)


def chained(sign: str, parts: Iterable[Phrase]) -> Formula:
    """Returns the parts with a sign between them, as in a × b × c."""
    whole = strung(f" {sign} ", parts)
    return formula(whole.template, **dict(whole.values))


def bracketed(figure: str) -> Formula:
    """Returns a number in brackets if it is negative, for use after a sign or under a power."""
    return formula("({figure})" if figure.startswith(MINUS) else "{figure}", figure=figure)


def added(figures: Iterable[str]) -> Formula:
    """Returns the sum of signed numbers: 1, −2 and 3 give 1 − 2 + 3."""
    return _sum((figure.startswith(MINUS), figure.removeprefix(MINUS)) for figure in figures)


def linear_sum(intercept: float, terms: Iterable[tuple[float, str]]) -> Formula:
    """Returns an intercept plus (weight, name) terms, as in −3 + 1·x."""
    return _sum([(intercept < 0, number(abs(intercept))), *_products(terms)])


def weighted_sum(terms: Iterable[tuple[float, str]]) -> Formula:
    """Returns the sum of (weight, name) terms, as in −2·x + 1·z."""
    return _sum(_products(terms))


def _products(terms: Iterable[tuple[float, str]]) -> Iterator[tuple[bool, Phrase]]:
    for weight, name in terms:
        template = "{weight}·({name})" if "=" in name else "{weight}·{name}"
        yield weight < 0, formula(template, weight=number(abs(weight)), name=name)


def _sum(parts: Iterable[tuple[bool, Phrase]]) -> Formula:
    """Returns the sum of parts that are each given as (whether it is negative, its size)."""
    signed: list[Phrase] = []
    for is_negative, size in parts:
        if signed:
            signed.append(formula("− {size}" if is_negative else "+ {size}", size=size))
        else:
            signed.append(formula("−{size}", size=size) if is_negative else size)
    whole = strung(" ", signed)
    return formula(whole.template, **dict(whole.values))
