"""Seeded, stratified splits. A class with a single row always stays in training."""

import math

import numpy as np
from sklearn.model_selection import StratifiedKFold, train_test_split

from core.arrays import Ints

FEWEST_ROWS_TO_SPLIT = 30


def stratified_split(y: Ints, fraction: float, seed: int) -> tuple[Ints, Ints]:
    """Positions of the kept and the held-out rows. Tiny data holds out nothing."""
    everything = np.arange(len(y))
    counts = np.bincount(y)
    movable = everything[counts[y] > 1]
    held = max(math.ceil(fraction * len(movable)), int((counts > 1).sum()))
    if not fraction or len(y) < FEWEST_ROWS_TO_SPLIT or not 0 < held <= (len(movable) + 1) // 2:
        return everything, everything[:0]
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


def stratified_sample(y: Ints, most: int) -> Ints:
    """About `most` positions, in proportion to the classes but with a few of even the rarest."""
    if len(y) <= most:
        return np.arange(len(y))
    counts = np.bincount(y)
    floor = min(5, max(1, most // (2 * len(counts))))
    quotas = np.minimum(counts, np.maximum(counts * most // len(y), floor))
    generator = np.random.default_rng(0)
    drawn = [
        generator.choice(np.flatnonzero(y == k), n, replace=False) for k, n in enumerate(quotas)
    ]
    return np.sort(np.concatenate(drawn))
