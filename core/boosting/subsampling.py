"""The rows and columns that one tree is given."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.boosting.params import BoostingParams
from core.cases import Weights


@dataclass(frozen=True, kw_only=True)
class Sample:
    features: Ints
    rows: Bools | None = None  # None for all
    counts: Weights = None  # of counted rows, the cases that were drawn
    shares: Floats | None = None  # and their share of each row's, unless all were


def sampled(
    params: BoostingParams,
    shape: tuple[int, ...],
    round_index: int,
    output: int,
    counts: Weights = None,
) -> Sample:
    """Seeded per tree, so it can be drawn again. Each case of a counted row is drawn by itself."""
    rows, columns = shape
    if params.subsample == 1 and params.colsample_bytree == 1:
        return Sample(features=np.arange(columns), counts=counts)
    generator = np.random.default_rng([params.random_state, round_index, output])
    kept = max(1, int(params.colsample_bytree * columns + 1e-9))
    features = np.sort(np.argsort(generator.random(columns))[:kept])
    if params.subsample == 1:
        return Sample(features=features, counts=counts)
    if counts is None or counts.dtype.kind == "f":
        taken = generator.random(rows) < params.subsample
        return Sample(
            features=features, rows=taken, counts=None if counts is None else counts * taken
        )
    drawn = generator.binomial(counts, params.subsample)
    return Sample(features=features, rows=drawn > 0, counts=drawn, shares=drawn / counts)
