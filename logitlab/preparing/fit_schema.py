"""Learning a Schema. Filling, pooling and centring see only the training rows."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, compress

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.weighted_statistics import Counts, cases_where, counts_at
from logitlab.errors import DataError
from logitlab.limits import sizes as limits
from logitlab.preparing.added_terms import (
    NO_ADDITIONS,
    Additions,
    crossed_terms,
    floor_note,
    knots_of,
    number_term,
    spline_note,
    spline_terms,
    square_term,
)
from logitlab.preparing.blanks import (
    blank_term,
    telling_blanks,
    training_blanks,
    with_blank_slopes,
    with_fills,
)
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.pooling import grouping_of
from logitlab.preparing.schema import Schema, indicator_terms
from logitlab.preparing.terms import Amount, Term
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say, say_count
from logitlab.text.numbers import date_text, superscript


class NothingVariesError(DataError):
    """No feature varies in the training rows."""


def linear_schema(
    data: Dataset, *, degree: int = 1, centred: bool = True, additions: Additions = NO_ADDITIONS
) -> Schema:
    """A linear model's schema: blanks filled, reference levels left out, powers up to `degree`."""
    features, values, rows, counts = data.features, data.values, data.train, data.counts
    additions, blanks = additions.among(features), training_blanks(data)
    schema = _main_effects(data, additions, blanks)
    bases, centres = {}, {}
    for term in schema.terms:
        if term.group is not None or term.is_blank or (degree == 1 and additions == NO_ADDITIONS):
            continue
        place = term.feature
        filled = rows[~np.isnan(values[rows, place])]
        present, cases = values[filled, place], counts_at(counts, filled)
        present = np.log(present) if place in schema.floors else present
        schema = _with_curves(schema, term, additions, present, cases)
        if degree > 1 and len(np.unique(present)) > 2:
            bases[place] = term
            centres[place] = _round_centre(present, cases) if centred else 0.0
    crossable = [term for term in schema.terms if not term.is_blank]
    terms = (*schema.terms, *crossed_terms(features, crossable, additions.interactions))
    _check_powers(len(terms), values, list(centres), degree)
    schema = _without_constant_additions(replace(schema, terms=terms), values, rows)
    # What the user added takes the place of the same product of the polynomial.
    added = {_powers_in(term) for term in schema.terms if term.addition}
    products = (
        term
        for term in _products(features, bases, centres, degree)
        if _powers_in(term) not in added
    )
    schema = with_fills(replace(schema, terms=(*schema.terms, *products)), data, bool(blanks))
    return with_blank_slopes(schema, data, blanks)


def _main_effects(data: Dataset, additions: Additions, blanks: dict[int, Bools]) -> Schema:
    """The schema of main effects: numbers or their logarithms, levels, and terms for blanks."""
    terms, notes, groupings, floors = list[Term](), list[Message](), {}, {}
    counts, telling = data.counts_of(data.train), {e.feature for e in telling_blanks(data, blanks)}
    for place, feature in enumerate(data.features):
        column, added = data.values[data.train, place], []
        if feature.levels:
            groupings[place], found = grouping_of(feature, column, counts, keeps_blanks=False)
            added = indicator_terms(feature, place, groupings[place])
            added = [term for term in added if term.group != groupings[place].reference]
            notes += found
        elif np.fmin.reduce(column) < np.fmax.reduce(column):
            added = [number_term(feature, place, additions)]
            if feature.name in additions.logs:
                floors[place] = float(np.nanmin(data.values[:, place])) / 1000
                notes.append(floor_note(feature.name, floors[place]))
        if added:
            notes += _filling_notes(data, place)
        # In a column of one value and blanks, being blank is all that varies.
        if place in telling or (not added and place in blanks and not blanks[place].all()):
            added.append(blank_term(feature, place))
        if not added:
            notes.append(_constant_note(feature))
        terms += added
    return Schema(
        features=data.features,
        terms=tuple(terms),
        groupings=groupings,
        floors=floors,
        keeps_blanks=False,
        notes=tuple(notes),
    )


def _with_curves(
    schema: Schema, own: Term, additions: Additions, present: Floats, cases: Counts
) -> Schema:
    """The schema with one number's square and spline added, if they were asked for."""
    name, terms, notes = schema.features[own.feature].name, schema.terms, schema.notes
    if name in additions.squares:
        terms += (square_term(name, own),)
    if name in additions.splines:
        knots = knots_of(present, cases)
        terms += tuple(spline_terms(name, own, knots))
        notes += (spline_note(schema.features[own.feature], own, knots),)
    return replace(schema, terms=terms, notes=notes)


def _without_constant_additions(schema: Schema, values: Floats, rows: Ints) -> Schema:
    """The schema without added terms that never vary, as two levels that never meet do not."""
    added = np.array([bool(term.addition) for term in schema.terms])
    if not added.any():
        return schema
    alone = replace(schema, terms=tuple(compress(schema.terms, added)))
    with np.errstate(over="ignore", invalid="ignore"):
        X = alone.transform(values, rows)  # with its blanks, since nothing fills them yet
        sizes = np.fmax.reduce(np.abs(X), initial=0)
        spans = np.nan_to_num(np.fmax.reduce(X) - np.fmin.reduce(X))
    if huge := list(compress(alone.names, sizes > 1e100)):
        raise DataError(say("The values are too large for the terms {terms}.", terms=listed(huge)))
    if spans.all():
        return schema
    kept = ~added
    kept[added] = spans > 0
    note = say(
        "Left out, because they do not vary in the training rows: {terms}.",
        terms=listed(compress(alone.names, spans == 0), most=12),
    )
    return schema.keeping(kept, note)


def _powers_in(term: Term) -> frozenset[object]:
    return frozenset(
        replace(each, centre=0.0) if isinstance(each, Amount) else each for each in term.factors
    )


def tree_schema(
    features: Sequence[Feature], values: Floats, rows: Ints, counts: Counts = None
) -> Schema:
    """The schema for trees: blanks kept, and an indicator for every group, or for one of two."""
    terms, notes, groupings = [], [], {}
    for place, feature in enumerate(features):
        if feature.levels:
            groupings[place], found = grouping_of(
                feature, values[rows, place], counts_at(counts, rows), keeps_blanks=True
            )
            indicators = indicator_terms(feature, place, groupings[place])
            terms += indicators[1:] if len(indicators) == 2 else indicators
            notes += found
        else:
            terms.append(Term(feature.name, (Amount(place),)))
    _check_size(len(terms), len(values), 1, room=2)  # float32 takes half as much
    return Schema(
        features=tuple(features),
        terms=tuple(terms),
        groupings=groupings,
        keeps_blanks=True,
        notes=tuple(notes),
    )


def _constant_note(feature: Feature) -> Message:
    return say(
        "{column} does not vary in the training rows, so linear models leave it out.",
        column=quoted(feature.name),
    )


def _filling_notes(data: Dataset, place: int) -> Iterator[Message]:
    if not (blanks := cases_where(np.isnan(data.values[:, place]), data.counts)):
        return
    column = quoted(data.features[place].name)
    if len(data.features) > 1:
        yield say_count(
            "{column}: {count:,} missing value. Linear models impute it by regression on the other"
            " predictors; trees handle it directly.",
            "{column}: {count:,} missing values. Linear models impute them by regression on the"
            " other predictors; trees handle them directly.",
            blanks,
            column=column,
        )
    else:
        yield say_count(
            "{column}: {count:,} missing value. Linear models impute it with the training average;"
            " trees handle it directly.",
            "{column}: {count:,} missing values. Linear models impute them with the training"
            " average; trees handle them directly.",
            blanks,
            column=column,
        )


def _check_powers(plain_terms: int, values: Floats, raised: list[int], degree: int) -> None:
    products = math.comb(len(raised) + degree, degree) - 1 - len(raised)
    _check_size(plain_terms + products, len(values), degree)
    if any(np.nanmax(np.abs(values[:, place])) > 10 ** (100 / degree) for place in raised):
        raise DataError(
            say(
                "The values are too large to raise to the power {degree}; lower the degree.",
                degree=degree,
            )
        )


def _check_size(terms: int, rows: int, degree: int, *, room: int = 1) -> None:
    if not terms:
        raise NothingVariesError(
            say("No predictor varies in the training rows, so there is nothing to learn from.")
        )
    advice = say("choose fewer predictors")
    if degree > 1:
        advice = say("choose fewer predictors or a lower degree")
    limits.TERMS.check(
        terms,
        lambda limit: say(
            "The predictors would make {terms:,} columns, more than the limit of {limit:,} model"
            " columns; {advice}.",
            terms=terms,
            limit=limit,
            advice=advice,
        ),
    )
    limits.MILLION_VALUES.check(
        terms * rows / 1e6 / room,
        lambda limit: say(
            "The predictors would make {terms:,} columns of {rows:,} rows, more than the limit of"
            " {limit:,} million values; {advice}.",
            terms=terms,
            rows=rows,
            limit=room * limit,
            advice=advice,
        ),
    )


def _round_centre(values: Floats, counts: Counts) -> float:
    """A round number near the mean, or 0. Uncentred powers far from zero are nearly collinear."""
    mean = float(np.average(values, weights=counts))
    spread = math.sqrt(np.average((values - mean) ** 2, weights=counts))
    return round(mean, -math.floor(math.log10(spread))) if abs(mean) > spread > 0 else 0.0


def _products(
    features: Sequence[Feature], bases: dict[int, Term], centres: dict[int, float], degree: int
) -> Iterator[Term]:
    def written(factor: Amount) -> str:
        base = bases[factor.feature].name
        if factor.centre and features[factor.feature].is_date:
            base = f"({base} − {date_text(factor.centre)})"
        elif factor.centre:
            base = f"({base} {'−' if factor.centre > 0 else '+'} {abs(factor.centre):.10g})"
        return base + superscript(factor.power) if factor.power > 1 else base

    for total in range(2, degree + 1):
        for chosen in combinations_with_replacement(centres, total):
            factors = [
                Amount(j, power, centres[j], logged=not bases[j].is_plain)
                for j, power in Counter(chosen).items()
            ]
            yield Term("·".join(map(written, factors)), tuple(factors))
