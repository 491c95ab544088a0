"""Lines that any model's part of an exported script may need."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from analysis import settings as S
from analysis.study import Study
from core.arrays import Ints


def split_lines(study: Study, y: Ints, rows: str, held: str, count: int) -> Iterator[str]:
    """Moves `count` of the rows named `rows`, whose classes are `y`, into `held`."""
    if study.data.counts is not None:
        yield from _dividing_lines(study, rows, held, count)
        return
    movable = rows
    if 1 in np.bincount(y):
        yield (
            f"movable = {rows}[np.bincount(y[{rows}])[y[{rows}]] > 1]  # a class's only row stays"
            " in training"
        )
        movable = "movable"
    yield (
        f"_, {held} = train_test_split({movable}, test_size={count}, stratify=y[{movable}],"
        f" random_state={study.settings[S.SEED]})"
    )
    yield f"{rows} = np.setdiff1d({rows}, {held})"


def _dividing_lines(study: Study, rows: str, held: str, count: int) -> Iterator[str]:
    yield "# A row's cases are divided at random. Those that are held out get a new row."
    yield f"held = held_cases(y[{rows}], counts[{rows}], {count}, seed={study.settings[S.SEED]})"
    yield f"counts[{rows}] -= held"
    yield f"copied, {held} = {rows}[held > 0], len(y) + np.arange(np.count_nonzero(held))"
    yield "X, y = np.vstack([X, X[copied]]), np.append(y, y[copied])"
    yield "counts = np.append(counts, held[held > 0])"
    yield f"{rows} = {rows}[counts[{rows}] > 0]"


def weights_text(study: Study, rows: str, *, balanced: bool) -> str | None:
    """The expression for the weights of a fit on `rows`, if it has any."""
    if study.data.counts is None:
        return f'compute_sample_weight("balanced", y[{rows}])' if balanced else None
    return f"balanced_counts(y[{rows}], counts[{rows}])" if balanced else f"counts[{rows}]"


# Exported scripts carry this as source text, so it stands alone.
def balanced_counts(y: Any, counts: Any) -> Any:
    """Weights that give every class the same share of the cases."""
    totals = np.bincount(y, counts)
    return counts * totals.mean() / totals[y]


def call_text(name: str, arguments: Mapping[str, Any]) -> str:
    written = (
        f"    {key}={'np.inf' if value == float('inf') else repr(value)},\n"
        for key, value in arguments.items()
    )
    return f"{name}(\n{''.join(written)})"
