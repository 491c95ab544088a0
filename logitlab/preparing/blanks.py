"""What a linear model learns about blanks: their fills, and their link with the target."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg

from core.arrays import Bools
from core.linear.filling import DeferredFiller, learn_filler
from core.linear.inference import p_values
from core.rows import Rows
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Fills, Schema
from logitlab.preparing.terms import Blank, Term

# Of the training rows, as many as hold this many values are sampled to learn the fills from.
VALUES_WITH_BLANKS, VALUES_WITHOUT, ROWS_WITHOUT = 2_000_000, 500_000, 5000
FEWEST_CASES = 10  # blank ones, and measured ones, for a test
MANY_CASES, MANY_SHARE = 500, 0.1  # blank ones for each term, and of all the cases
ROWS_FOR_SLOPES = 4000
LEAST_FILL_SPREAD = 0.02  # of a term's spread: a fill that varies less needs no slope
SIGNIFICANCE = 0.01  # for all the columns and classes together


@dataclass(frozen=True, kw_only=True)
class InformativeMissingness:
    """A column in which being blank goes with the target beyond chance."""

    feature: int
    label: int
    blank_rate: float  # the class's share of the blank rows, and of the measured ones
    measured_rate: float
    p: float


def training_blanks(data: Dataset) -> dict[int, Bools]:
    """For each feature that has blanks among the training rows, which of those rows."""
    found = (np.isnan(column)[data.train] for column in data.values.T)
    return {place: blank for place, blank in enumerate(found) if blank.any()}


def blank_term(feature: Feature, place: int) -> Term:
    return Term(f"blank({feature.name})", (Blank(place),))


def with_fills(schema: Schema, data: Dataset, has_blanks: bool) -> Schema:
    """The schema with its fills. Reference levels get one too, so their choice changes none."""
    categories = dict.fromkeys(term.feature for term in schema.terms if term.group is not None)
    levels = [term for place in categories for term in schema.indicators(place)]
    every = (factor for term in (*levels, *schema.terms) for factor in term.factors)
    factors = tuple(dict.fromkeys(each for each in every if not isinstance(each, Blank)))
    if not factors:
        return schema
    most = min(ROWS_WITHOUT, VALUES_WITHOUT // len(factors))
    most = VALUES_WITH_BLANKS // len(factors) if has_blanks else most
    rows = data.train
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    found = schema.factors_at(dict(enumerate(data.values[rows].T.copy())), factors)
    X = np.array(list(found.values()), dtype=float).T
    learn = learn_filler if has_blanks or len(rows) > len(factors) else DeferredFiller
    return replace(schema, fills=Fills(factors, learn(X, data.weights_of(rows))))


def with_blank_slopes(schema: Schema, data: Dataset, blanks: dict[int, Bools]) -> Schema:
    """Gives a column's blank rows their own intercept and slopes, if they are many.

    A fill tells less than a measurement, so its true slope is flatter. Held to one slope, the fit
    makes up for that in the features that the fill came from, by enough to matter on many rows.
    """
    marks, slopes = {}, dict[Term, Term]()  # each slope with the term whose fill it is for
    for place, blank in blanks.items():
        own = [t for t in schema.terms if t.feature == place and t.is_own and not t.is_blank]
        least = max(MANY_CASES * len(own), MANY_SHARE * data.training_cases)
        if own and least <= data.cases(data.train[blank]) <= data.training_cases - MANY_CASES:
            marks[place] = mark = blank_term(data.features[place], place)
            slopes |= {Term(f"{mark.name}·{t.name}", mark.factors + t.factors): t for t in own}
    if not slopes:
        return schema
    before = tuple(dict.fromkeys([*schema.terms, *marks.values()]))
    rows = data.sample(data.train, ROWS_FOR_SLOPES)
    X = replace(schema, terms=(*before, *slopes)).transform(data.values, rows)
    X, added = np.hsplit(X - X.mean(axis=0), [len(before)])
    spreads = np.linalg.norm(X, axis=0).clip(1e-300)
    added = added / spreads[[before.index(term) for term in slopes.values()]]
    new = added - X / spreads @ np.linalg.lstsq(X / spreads, added)[0]
    triangle, order = linalg.qr(new, mode="r", pivoting=True)
    rank = (abs(triangle.diagonal()) > LEAST_FILL_SPREAD).sum()
    kept = [list(slopes)[j] for j in np.sort(order[:rank])]
    terms = (*schema.terms, *(marks[term.feature] for term in kept), *kept)
    return replace(schema, terms=tuple(dict.fromkeys(terms)))


def telling_blanks(data: Dataset, blanks: dict[int, Bools]) -> list[InformativeMissingness]:
    """The features in which being blank goes with the target, by ascending p-value."""
    if not blanks:
        return []
    rows = data.rows(data.train)
    labels = [data.positive] if len(data.classes) == 2 else range(len(data.classes))
    tested = [
        min((_association(rows, place, blank, k) for k in labels), key=lambda each: each.p)
        for place, blank in blanks.items()
        if FEWEST_CASES <= rows.where(blank).cases <= rows.cases - FEWEST_CASES
    ]
    found = [each for each in tested if each.p * len(tested) * len(labels) < SIGNIFICANCE]
    return sorted(found, key=lambda each: each.p)


def _association(rows: Rows, place: int, blank: Bools, label: int) -> InformativeMissingness:
    """A score test. Its variance is the larger of the sandwich's and that of Pearson's χ².

    The first allows for groups, and the second holds where the few blanks all have one class.
    """
    event = rows.y == label
    share, rate = (float(np.average(each, weights=rows.weights)) for each in (blank, event))
    centred = blank.astype(float) - share
    scores = centred * (event - rate)
    total = float(np.average(scores, weights=rows.weights)) * rows.total_weight
    sandwich = rows.scatter((scores - total / rows.total_weight)[:, None])
    pearson = replace(rows, groups=None).scatter(centred[:, None]) * rate * (1 - rate)
    error = np.sqrt(max(sandwich.item(), pearson.item()))
    blank_rate, measured_rate = (
        float(np.average(event[part], weights=rows.where(part).weights)) for part in (blank, ~blank)
    )
    return InformativeMissingness(
        feature=place,
        label=label,
        blank_rate=blank_rate,
        measured_rate=measured_rate,
        p=float(p_values(total / error)) if error else 1.0,
    )
