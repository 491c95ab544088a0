"""Seeded, stratified splits. A class with a single row always stays in training."""

import math

import numpy as np
from sklearn.model_selection import StratifiedKFold, train_test_split

from core.arrays import Ints
from core.cases import Counts, cases_in, rows_of_cases, tally
from data.dividing import held_cases

FEWEST_ROWS_TO_SPLIT = 30


def held_size(totals: Ints, fraction: float) -> int:
    """How many rows to hold out of classes of these sizes. Tiny data holds out nothing."""
    movable = int(totals[totals > 1].sum())
    held = max(math.ceil(fraction * movable), int((totals > 1).sum()))
    possible = fraction and totals.sum() >= FEWEST_ROWS_TO_SPLIT and held <= (movable + 1) // 2
    return held if possible else 0


def stratified_split(y: Ints, fraction: float, seed: int) -> tuple[Ints, Ints]:
    """Positions of the kept and the held-out rows."""
    everything = np.arange(len(y))
    counts = np.bincount(y)
    if not (held := held_size(counts, fraction)):
        return everything, everything[:0]
    movable = everything[counts[y] > 1]
    _, test = train_test_split(movable, test_size=held, stratify=y[movable], random_state=seed)
    is_test = np.zeros(len(y), dtype=bool)
    is_test[test] = True
    return everything[~is_test], everything[is_test]


def stratified_folds(y: Ints, folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """(fitting, held-out) positions for each fold; fewer folds if no class has that many rows."""
    everything = np.arange(len(y))
    counts = np.bincount(y)
    folds = min(folds, int(counts.max()))
    if folds < 2:
        return []
    fold_of = np.full(len(y), -1)
    common = everything[counts[y] >= folds]
    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
    for fold, (_, held) in enumerate(splitter.split(common, y[common])):
        fold_of[common[held]] = fold
    # Rarer classes are dealt out in turn, which leaves some of each in every fitting part.
    rare = everything[(counts[y] < folds) & (counts[y] > 1)]
    fold_of[rare[np.argsort(y[rare], kind="stable")]] = np.arange(len(rare)) % folds
    return [(everything[fold_of != fold], everything[fold_of == fold]) for fold in range(folds)]


def counted_split(y: Ints, counts: Ints, fraction: float, seed: int) -> Ints:
    """How many of each row's cases are held out."""
    size = held_size(tally(y, counts), fraction)
    return held_cases(y, counts, size, seed) if size else np.zeros_like(counts)


def stratified_sample(y: Ints, most: int, counts: Counts = None) -> Ints:
    """About `most` positions, in proportion to the classes but with a few of even the rarest.

    Given `counts` it draws cases, so a position can repeat and each time stands for one case.
    """
    cases = cases_in(y, counts)
    if cases <= most:
        return np.arange(len(y)).repeat(1 if counts is None else counts)
    totals = tally(y, counts)
    floor = min(5, max(1, most // (2 * len(totals))))
    quotas = np.minimum(totals, np.maximum(totals * most // cases, floor))
    generator, drawn = np.random.default_rng(0), []
    for label, quota in enumerate(quotas):
        own = np.flatnonzero(y == label)
        chosen = generator.choice(totals[label], quota, replace=False)
        drawn.append(own[chosen if counts is None else rows_of_cases(chosen, counts[own])])
    return np.sort(np.concatenate(drawn))
