"""Pooling the rare levels of a category, and placing those that no training row has."""

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.weighted_statistics import Counts, counts_at, tally
from logitlab.preparing.feature import Feature
from logitlab.preparing.terms import Grouping
from logitlab.text import counts
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, say_count

MANY_LEVELS = 20
MOST_LEVELS_KEPT = 50
RARE_ROWS = 10
BLANK, OTHER = "(blank)", "(other)"


def grouping_of(
    feature: Feature, column: Floats, counts: Counts, *, keeps_blanks: bool
) -> tuple[Grouping, list[Message]]:
    """Each level's group, and notes. An unseen level joins the pooled ones, or the commonest."""
    filled = ~np.isnan(column)
    rows = tally(column[filled].astype(np.intp), counts_at(counts, filled), len(feature.levels))
    kept, notes = _kept_levels(feature, rows), []
    names = [feature.levels[level] for level in np.flatnonzero(kept)]
    group_of = np.full(len(rows) + 2, -1)
    group_of[np.flatnonzero(kept)] = np.arange(len(names))
    others, left = [*np.flatnonzero(~kept), feature.unseen], int((~kept).sum())
    if rows[~kept].any():
        group_of[others] = len(names)
        names.append(OTHER)
        notes.append(_pooled_note(feature, left))
    elif names and not keeps_blanks:
        group_of[others] = group_of[rows.argmax()]
        if left:
            notes.append(_absent_note(feature, left, feature.levels[rows.argmax()]))
    reference = 0 if feature.reference is None else max(0, int(group_of[feature.reference]))
    return Grouping(tuple(names), group_of, reference), notes


def _kept_levels(feature: Feature, rows: Ints) -> Bools:
    if np.count_nonzero(rows) <= MANY_LEVELS:
        return rows > 0
    kept = rows >= RARE_ROWS
    kept[np.argsort(-rows, kind="stable")[MOST_LEVELS_KEPT:]] = False
    if feature.reference is not None:
        kept[feature.reference] = rows[feature.reference] > 0
    return kept


def _pooled_note(feature: Feature, levels: int) -> Message:
    return say_count(
        "{column}: pooled {count:,} rare category into {other}. A category stays separate if it"
        " has at least {rows} training rows and is among the {most} most common.",
        "{column}: pooled {count:,} rare categories into {other}. A category stays separate if it"
        " has at least {rows} training rows and is among the {most} most common.",
        levels,
        column=quoted(feature.name),
        other=OTHER,
        rows=RARE_ROWS,
        most=MOST_LEVELS_KEPT,
    )


def _absent_note(feature: Feature, levels: int, commonest: str) -> Message:
    return say(
        "{column}: linear models treat {levels} with no training rows as the most common category,"
        " {commonest}.",
        column=quoted(feature.name),
        levels=counts.levels(levels),
        commonest=quoted(commonest),
    )
