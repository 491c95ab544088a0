"""Features → model columns. Filling, pooling and centring are learnt from the rows given."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from core.arrays import Array, Bools, Floats, Ints, row_blocks
from data import limits
from data.dataset import Feature
from data.messages import DataError, counted, quoted

MANY_LEVELS = 20
MOST_LEVELS_KEPT = 50
RARE_ROWS = 10
BLANK, OTHER = "(blank)", "(other)"
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Grouping:
    """A category's levels after pooling."""

    names: tuple[str, ...]
    group_of: Ints  # by level, with blanks last; −1 for none of the groups
    reference: int


@dataclass(frozen=True)
class Term:
    """One model column: a number, an indicator of one group, or a product of powers."""

    name: str
    feature: int
    group: int | None = None
    powers: tuple[tuple[int, int], ...] = ()

    @property
    def features(self) -> set[int]:
        return {self.feature, *(feature for feature, _ in self.powers)}


@dataclass(frozen=True)
class Encoding:
    features: tuple[Feature, ...]
    terms: tuple[Term, ...]
    groupings: dict[int, Grouping]
    fills: dict[int, float]  # a number's stand-in for blanks; empty when blanks are kept
    centres: dict[int, float]  # subtracted before taking powers
    keeps_blanks: bool
    notes: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    @property
    def sources(self) -> Ints:
        return np.array([term.feature for term in self.terms], dtype=np.intp)

    def keeping(self, kept: Bools, note: str) -> "Encoding":
        terms = tuple(term for term, keep in zip(self.terms, kept, strict=True) if keep)
        return replace(self, terms=terms, notes=(*self.notes, note))

    def transform(self, values: Floats, rows: Ints | None = None) -> Array:
        """Model columns in the file's units: float32 with NaN for trees, float64 otherwise."""
        count = len(values) if rows is None else len(rows)
        encoded = np.empty(
            (count, len(self.terms)), np.float32 if self.keeps_blanks else np.float64
        )
        for block in row_blocks(count, 8192):
            encoded[block] = self._columns(
                values[block if rows is None else rows[block]].T.copy()
            ).T
        return encoded

    def _columns(self, values: Floats) -> Floats:
        blank = np.isnan(values)
        for feature, fill in self.fills.items():
            values[feature, blank[feature]] = fill
        groups = {
            feature: grouping.group_of[
                np.where(blank[feature], -1, values[feature]).astype(np.intp)
            ]
            for feature, grouping in self.groupings.items()
        }
        columns = np.ones((len(self.terms), values.shape[1]))
        for column, term in zip(columns, self.terms, strict=True):
            if term.group is not None:
                column[:] = groups[term.feature] == term.group
                if self.keeps_blanks:
                    column[blank[term.feature]] = np.nan
            elif term.powers:
                for feature, power in term.powers:
                    column *= (values[feature] - self.centres[feature]) ** power
            else:
                column[:] = values[term.feature]
        return columns


def linear_encoding(
    features: Sequence[Feature],
    values: Floats,
    rows: Ints,
    *,
    degree: int = 1,
    centred: bool = True,
) -> Encoding:
    """Blanks filled, one indicator fewer than a category has groups, and powers up to `degree`."""
    terms, notes = [], []
    groupings, fills, centres = {}, {}, {}
    for index, feature in enumerate(features):
        column = values[rows, index]
        present = column[~np.isnan(column)]
        name = quoted(feature.name)
        if feature.levels:
            grouping, found = _grouping(feature, column, keeps_blanks=False)
            groupings[index] = grouping
            notes += found
            added = [
                term
                for term in _indicators(feature, index, grouping)
                if term.group != grouping.reference
            ]
        else:
            varies = len(present) > 0 and present.min() < present.max()
            added = [Term(feature.name, index)] if varies else []
            fills[index] = float(np.median(present)) if len(present) else 0.0
            if varies and degree > 1 and len(np.unique(present)) > 2:
                centres[index] = _round_centre(present) if centred else 0.0
            if varies and (blanks := int(np.isnan(values[:, index]).sum())):
                notes.append(
                    f"{name}: linear models fill {counted(blanks, 'blank')} with the training"
                    f" median, {fills[index]:.6g}; trees take them as they are."
                )
        if not added:
            notes.append(
                f"{name} does not vary in the training rows, so linear models leave it out."
            )
        terms += added
    _check_size(
        len(terms) + math.comb(len(centres) + degree, degree) - 1 - len(centres),
        len(values),
        degree,
    )
    if any(np.nanmax(np.abs(values[:, index])) > 10 ** (100 / degree) for index in centres):
        raise DataError(
            f"The values are too large to raise to the power {degree}; lower the degree."
        )
    terms += _products(features, centres, degree)
    return Encoding(tuple(features), tuple(terms), groupings, fills, centres, False, tuple(notes))


def tree_encoding(features: Sequence[Feature], values: Floats, rows: Ints) -> Encoding:
    """Blanks kept, and an indicator for every group; two groups need only one."""
    terms, notes, groupings = [], [], {}
    for index, feature in enumerate(features):
        if feature.levels:
            groupings[index], found = _grouping(feature, values[rows, index], keeps_blanks=True)
            indicators = _indicators(feature, index, groupings[index])
            terms += indicators[1:] if len(indicators) == 2 else indicators
            notes += found
        else:
            terms.append(Term(feature.name, index))
    _check_size(len(terms), len(values), 1)
    return Encoding(tuple(features), tuple(terms), groupings, {}, {}, True, tuple(notes))


def _check_size(terms: int, rows: int, degree: int) -> None:
    if not terms:
        raise DataError(
            "No feature varies in the training rows, so there is nothing to learn from."
        )
    made = f"Degree {degree} would make" if degree > 1 else "The features would make"
    advice = "lower the degree or choose fewer features" if degree > 1 else "choose fewer features"
    limits.ENCODED_FEATURES.check(terms, f"{made} {terms:,} columns,", advice)
    limits.MILLION_VALUES.check(
        terms * rows / 1e6, f"{made} {terms:,} columns of {rows:,} rows,", advice
    )


def _indicators(feature: Feature, index: int, grouping: Grouping) -> list[Term]:
    return [
        Term(f"{feature.name}={name}", index, group) for group, name in enumerate(grouping.names)
    ]


def _grouping(
    feature: Feature, column: Floats, *, keeps_blanks: bool
) -> tuple[Grouping, list[str]]:
    name = quoted(feature.name)
    counts = np.bincount(column[~np.isnan(column)].astype(np.intp), minlength=len(feature.levels))
    blanks = len(column) - int(counts.sum())
    kept = counts > 0
    if kept.sum() > MANY_LEVELS:
        kept = counts >= RARE_ROWS
        kept[np.argsort(-counts, kind="stable")[MOST_LEVELS_KEPT:]] = False
        if feature.reference is not None:
            kept[feature.reference] = counts[feature.reference] > 0
    names = [feature.levels[level] for level in np.flatnonzero(kept)]
    group_of = np.full(len(counts) + 1, -1)
    group_of[np.flatnonzero(kept)] = np.arange(len(names))
    commonest = int(group_of[counts.argmax()])
    notes = []

    if counts[~kept].any():
        group_of[np.flatnonzero(~kept)] = len(names)
        names.append(OTHER)
        commonest = int(group_of[counts.argmax()])
        notes.append(
            f"{name}: pooled {counted(int((~kept).sum()), 'rare level')} into {OTHER}; a level is"
            f" kept if it has {RARE_ROWS} training rows and is among the {MOST_LEVELS_KEPT}"
            " commonest."
        )
    elif names and not kept.all() and not keeps_blanks:
        group_of[np.flatnonzero(~kept)] = commonest
        notes.append(
            f"{name}: linear models treat {counted(int((~kept).sum()), 'level')} that no training"
            f" row has as the commonest, {quoted(names[commonest])}."
        )
    if not keeps_blanks:
        # A level made of two or three blank rows would separate the classes by chance.
        own_level = blanks >= RARE_ROWS or (blanks > 0 and len(names) == 1)
        group_of[-1] = len(names) if own_level else commonest
        names += [BLANK] if own_level else []
        if blanks and names:
            treated = (
                "as a level of their own"
                if own_level
                else f"as the commonest level, {quoted(names[commonest])}"
            )
            notes.append(
                f"{name}: linear models treat blanks {treated}; trees take them as they are."
            )
    reference = 0 if feature.reference is None else max(0, int(group_of[feature.reference]))
    return Grouping(tuple(names), group_of, reference), notes


def _round_centre(values: Floats) -> float:
    """Powers of a column far from zero are nearly collinear, so it is moved by a round number."""
    mean, spread = float(values.mean()), float(values.std())
    return round(mean, -math.floor(math.log10(spread))) if abs(mean) > spread > 0 else 0.0


def _products(
    features: Sequence[Feature], centres: dict[int, float], degree: int
) -> Iterator[Term]:
    def factor(index: int, power: int) -> str:
        name, centre = features[index].name, centres[index]
        base = f"({name} {'−' if centre > 0 else '+'} {abs(centre):.10g})" if centre else name
        return base + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")

    for total in range(2, degree + 1):
        for chosen in combinations_with_replacement(centres, total):
            powers = tuple(Counter(chosen).items())
            yield Term("·".join(factor(*each) for each in powers), chosen[0], powers=powers)
