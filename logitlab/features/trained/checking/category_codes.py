"""Finding the columns of category codes that were numbered in another way in training."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from core.arrays import Floats32
from logitlab.features.trained.checking.flow import DECISIVE, Flow, GivenRows

Numbering = dict[int, int]  # each of the data's codes, and its number in training
MOST_CODES, MOST_COLUMNS = 8, 12
ROUNDS_TRIED, ROWS_TRIED = 10, 1000  # few, since every swap of two codes is tried on them
MOST_MISFIT_LEFT = 0.1  # the share of the columns' misfit that another numbering may leave


def codes_of(rows: GivenRows, term: int) -> list[int]:
    """The term's values if they could stand for categories, being a few whole numbers."""
    values = np.unique(rows.present(term))
    are_codes = 2 <= len(values) <= MOST_CODES and (values == values.round()).all()
    return list(map(int, values)) if are_codes and term in rows.numbers else []


def other_numberings(rows: GivenRows) -> dict[int, Numbering]:
    """By term, the numberings under which the rows flow as in training, if their own do not."""
    ensemble = rows.trained.ensemble
    first = replace(ensemble, trees=ensemble.trees[: ROUNDS_TRIED * ensemble.outputs])
    rows = replace(rows.sample(ROWS_TRIED), trained=replace(rows.trained, ensemble=first))
    X, terms, found = rows.X, list(rows.splits), {}
    given = flow = Flow.of(rows, X)

    def misfit(term: int, numbering: Numbering) -> float:
        return float(Flow.of(rows, _renumbered(X, term, numbering)).misfit(terms).sum())

    worst_first = sorted(terms, key=lambda j: -given.misfit([j]).sum())
    for j in worst_first[:MOST_COLUMNS]:
        if flow.misfit([j]).max() > DECISIVE and (codes := codes_of(rows, j)):
            swapped = _after_swaps(dict(zip(codes, codes, strict=True)), partial(misfit, j))
            from_zero = {code: place for place, code in enumerate(codes)}
            best = min(swapped, from_zero, key=partial(misfit, j))
            if list(best.values()) != codes:
                X, found[j] = _renumbered(X, j, best), best
                flow = Flow.of(rows, X)
    before, after = (each.misfit(list(found)).sum() for each in (given, flow))
    # A lone column of two codes that trade places is also what drift can look like.
    is_lone_flip = list(found.values()) == [{0: 1, 1: 0}]
    return found if after < MOST_MISFIT_LEFT * before and not is_lone_flip else {}


def _after_swaps(numbering: Numbering, misfit: Callable[[Numbering], float]) -> Numbering:
    """The numbering with pairs of codes swapped, for as long as that lowers the misfit."""
    swaps = (numbering | {a: numbering[b], b: numbering[a]} for a, b in combinations(numbering, 2))
    best = min([numbering, *swaps], key=misfit)
    return best if best is numbering else _after_swaps(best, misfit)


def _renumbered(X: Floats32, term: int, numbering: Numbering) -> Floats32:
    changed = X.copy()
    for code, number in numbering.items():
        changed[X[:, term] == code, term] = number
    return changed
