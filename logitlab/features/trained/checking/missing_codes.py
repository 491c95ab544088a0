"""The evidence that XGBoost took a value for missing: a code, or a sparse matrix's zeros."""

import re
from typing import Literal

import numpy as np

from core.arrays import Array
from logitlab.features.trained.checking.flow import DECISIVE, Flow, GivenRows

Evidence = Literal["settled", "suspected"] | None
GOOD_FIT = 3  # the most G, on average, of a split whose rows flow as in training


def codes_in(x: Array) -> list[float]:
    """The lowest and the highest value, if they are written as codes are: −1, −999 or 9999."""
    return [
        end for end in (float(x.min()), float(x.max())) if re.fullmatch(r"-1|-9+|99+", f"{end:.9g}")
    ]


def possible_codes(rows: GivenRows) -> list[float]:
    """The values that XGBoost may have taken for missing."""
    codes = {code for j in rows.numbers for code in codes_in(rows.present(j))}
    may_be_sparse = not rows.trained.categories and not any(
        np.isin(splits["threshold"], (0.5, 1)).any() and _are_counts(rows.present(j))
        for j, splits in rows.splits.items()  # such a split had zeros on its left
    )
    return [*sorted(codes), *([0.0] if may_be_sparse and rows.holding(0) else [])]


def _are_counts(x: Array) -> bool:
    return bool(((x >= 0) & (x == x.round())).all())


def evidence_of_missing(rows: GivenRows, code: float, flow: Flow) -> Evidence:
    """How strongly the trees and the rows' flow say that XGBoost took the code for missing."""
    holding = rows.holding(code)
    recoded = Flow.of(rows, np.where(np.equal(rows.X, code), np.nan, rows.X))
    before, after = flow.misfit(holding), recoded.misfit(holding)
    is_better = (before - after).max() > DECISIVE and after.sum() < before.sum() / 2
    is_worse = (after - before).max() > DECISIVE and after.sum() > before.sum()
    # These had missing values in training and have none here. Where XGBoost met none, it sends them
    # the same way at every split.
    had_missing = [
        j
        for j in holding
        if not np.isnan(rows.X[:, j]).any()
        and (
            np.ptp(rows.splits[j]["missing_left"].astype(int)) or _only_splits_off_missing(rows, j)
        )
    ]
    if is_better and had_missing:
        return "settled"
    if code == 0:
        unsplit = [
            j
            for j in holding
            if _only_splits_off_missing(rows, j) and (is_better or j in had_missing)
        ]
        if any(rows.schema.terms[j].group is not None and j in had_missing for j in unsplit):
            return "settled"  # a dummy is missing in no other way
        return "suspected" if unsplit and not is_worse else None
    if had_missing and all(_is_far_from_splits(rows, j, code) for j in had_missing):
        return "suspected" if is_worse else "settled"
    fits = after.sum() < GOOD_FIT * np.isin(recoded.term, holding).sum()
    return "suspected" if is_better and fits else None


def _only_splits_off_missing(rows: GivenRows, term: int) -> bool:
    """Whether a term of 0 and 1 is only split to part off missing values, just beyond 1."""
    cuts = np.abs(rows.splits[term]["threshold"])
    is_beyond = np.isclose(cuts, 2, atol=1e-4) & (cuts > 2) | (cuts < 1e-4) | (cuts > 1e30)
    return bool(is_beyond.all() and np.isin(rows.present(term), (0, 1)).all())


def _is_far_from_splits(rows: GivenRows, term: int, code: float) -> bool:
    """Whether the code lies far from the term's thresholds, so that no split was made for it."""
    cuts = rows.splits[term]["threshold"]
    cuts, x = cuts[np.abs(cuts) < 1e30], rows.present(term)
    others = np.append(x[x != code], cuts)
    if abs(code) < 99 or not len(others):
        return False
    return bool(np.abs(others - code).min() > max(np.ptp(others) / 2, 0.6 * abs(code)))
