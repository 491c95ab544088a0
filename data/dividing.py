"""Dividing counted rows at random: each case goes its own way, and none is written out."""

import numpy as np

from core.arrays import Ints
from core.cases import tally


def fold_cases(y: Ints, counts: Ints, folds: int, seed: int) -> list[Ints]:
    """For each fold, how many of each row's cases it holds out. The classes are dealt in turn."""
    totals = tally(y, counts)
    folds = min(folds, int(totals.max()))
    if folds < 2:
        return []
    ends = np.cumsum(np.where(totals > 1, totals, 0))
    generator, left, held = np.random.default_rng(seed), counts, []
    for fold in range(folds):
        quotas = np.diff((ends + fold) // folds, prepend=0)
        held.append(drawn_cases(y, left, quotas, generator))
        left = left - held[-1]
    return held


# Exported scripts carry the next two functions as source text, so they stand alone on NumPy.


def held_cases(y: Ints, counts: Ints, size: int, seed: int) -> Ints:
    """How many of each row's cases are among `size` that are held out, class by class."""
    totals = np.bincount(y, counts).astype(int)
    ends = np.cumsum(np.where(totals > 1, totals, 0))  # a class's only case stays in training
    quotas = np.diff(np.floor(ends / ends[-1] * size).astype(int), prepend=0)
    quotas = np.minimum(quotas, np.maximum(totals - 1, 0))
    return drawn_cases(y, counts, quotas, np.random.default_rng(seed))


def drawn_cases(y: Ints, counts: Ints, quotas: Ints, generator: np.random.Generator) -> Ints:
    """From each class its quota, without replacement.

    A coin is tossed for each case, and the few too many or too few are then put right at random.
    NumPy's own hypergeometric draw stops at a billion cases.
    """
    drawn = np.zeros_like(counts)
    for label in np.flatnonzero(quotas):
        own = counts[y == label]
        tossed = generator.binomial(own, quotas[label] / own.sum())
        surplus = tossed.sum() - quotas[label]
        pool = np.cumsum(tossed if surplus > 0 else own - tossed)
        cases = generator.choice(pool[-1], abs(surplus), replace=False)
        moved = np.bincount(np.searchsorted(pool, cases, side="right"), minlength=len(own))
        drawn[y == label] = tossed - np.sign(surplus) * moved
    return drawn
