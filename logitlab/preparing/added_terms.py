"""Terms of the user's choosing: interactions, squares, logarithms and splines."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from core.arrays import Floats, Ints
from core.weighted_statistics import Counts, quantiles
from logitlab.errors import DataError
from logitlab.preparing.feature import Feature
from logitlab.preparing.terms import Amount, Bend, Term
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import Message, say, say_count, verbatim

KNOT_SHARES = np.array([0.05, 0.35, 0.65, 0.95])


@dataclass(frozen=True, kw_only=True)
class Additions:
    """The added terms, by column name. A logged column is its logarithm in all of its terms."""

    interactions: tuple[str, ...] = ()  # each as A*B
    squares: tuple[str, ...] = ()
    logs: tuple[str, ...] = ()
    splines: tuple[str, ...] = ()

    def among(self, features: Sequence[Feature]) -> "Additions":
        """The additions that apply to these features. B*A is the same as A*B."""
        names = [feature.name for feature in features]
        numbers = {feature.name for feature in features if not feature.levels}
        pairs: dict[frozenset[str], str] = {}
        for text in self.interactions:
            if pair := pair_in(text, names):
                pairs.setdefault(frozenset(pair), text)
        return Additions(
            interactions=tuple(pairs.values()),
            squares=tuple(name for name in self.squares if name in numbers),
            logs=tuple(name for name in self.logs if name in numbers),
            splines=tuple(name for name in self.splines if name in numbers),
        )


NO_ADDITIONS = Additions()


def splits_of(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read A*B, since a name may hold a star of its own."""
    for place, letter in enumerate(text):
        if letter == "*":
            yield text[:place].strip(), text[place + 1 :].strip()


def pair_in(text: str, names: Collection[str]) -> tuple[str, str] | None:
    return next(((a, b) for a, b in splits_of(text) if a != b and a in names and b in names), None)


def check_positive(name: str, column: Floats, row_numbers: Ints) -> None:
    if rows := np.unique(row_numbers[column <= 0]).tolist():
        raise DataError(
            say_count(
                "{column} has no logarithm, because it is zero or negative in {count:,} row:"
                " {rows}. Remove the log, or use a spline instead.",
                "{column} has no logarithm, because it is zero or negative in {count:,} rows:"
                " {rows}. Remove the log, or use a spline instead.",
                len(rows),
                column=quoted(name),
                rows=joined(map(str, rows), 12),
            )
        )


def number_term(feature: Feature, place: int, additions: Additions) -> Term:
    logged = feature.name in additions.logs
    return Term(f"log({feature.name})" if logged else feature.name, (Amount(place, logged=logged),))


def square_term(column: str, own: Term) -> Term:
    squared = tuple(replace(each, power=2) for each in own.factors if isinstance(each, Amount))
    return Term(f"{own.name}²", squared, f"square({column})")


def knots_of(values: Floats, counts: Counts) -> tuple[float, ...]:
    """A spline's knots, at fixed quantiles of the values. Knots that coincide count once."""
    if counts is None:
        return tuple(np.unique(np.quantile(values, KNOT_SHARES)).tolist())
    return tuple(np.unique(quantiles(values, KNOT_SHARES, counts)).tolist())


def spline_terms(column: str, own: Term, knots: tuple[float, ...]) -> list[Term]:
    return [
        Term(own.name + "′" * (knot + 1), (Bend(own.feature, knots, knot),), f"spline({column})")
        for knot in range(len(knots) - 2)
    ]


def spline_note(feature: Feature, own: Term, knots: tuple[float, ...]) -> Message:
    values = {
        "column": quoted(own.name),
        "knots": joined(
            feature.written(knot) if feature.is_date else verbatim("{knot:.6g}", knot=knot)
            for knot in knots
        ),
    }
    if len(knots) == len(KNOT_SHARES):
        return say("The spline of {column} has its knots at {knots}.", **values)
    if len(knots) == 3:
        return say(
            "Two knots of the spline of {column} coincide, so it has only three, at {knots}.",
            **values,
        )
    return say(
        "{column} has too few different values for a spline, so it has none.",
        column=values["column"],
    )


def crossed_terms(
    features: Sequence[Feature], terms: Sequence[Term], interactions: Sequence[str]
) -> Iterator[Term]:
    """Every product of the two columns' `terms`."""
    names = [feature.name for feature in features]
    for pair in filter(None, (pair_in(text, names) for text in interactions)):
        sides = [[term for term in terms if names[term.feature] == name] for name in pair]
        for a, b in product(*sides):
            yield Term(f"{a.name}·{b.name}", a.factors + b.factors, "*".join(pair))


def check_additions(additions: Additions, features: Sequence[Feature]) -> None:
    names = [feature.name for feature in features]
    if unfit := [text for text in additions.interactions if not pair_in(text, names)]:
        raise DataError(
            say(
                "An interaction is two different predictors written as A*B, which {given} is not."
                " The predictors are {features}.",
                given=quoted(unfit[0]),
                features=listed(names, 12),
            )
        )
    numbers = {feature.name for feature in features if not feature.levels}
    dates = {feature.name for feature in features if feature.is_date}
    for name in (*additions.squares, *additions.logs, *additions.splines):
        if name not in numbers or (name in dates and name in additions.logs):
            raise DataError(
                say(
                    "A square, log or spline needs a numeric predictor, which {given} is not.",
                    given=quoted(name),
                )
            )


def floor_note(name: str, floor: float) -> Message:
    return say(
        "Zero and below have no logarithm, so in a picture or a typed row any {column} under"
        " {floor:.3g} is taken as {floor:.3g}.",
        column=quoted(name),
        floor=floor,
    )
