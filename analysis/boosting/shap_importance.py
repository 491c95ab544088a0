"""The trees' SHAP values over a sample of rows, and how their ranking differs from gain's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis import workload
from analysis.boosting.model import BoostedModel
from analysis.boosting.shap import seconds_per_row, shap_values
from analysis.cache import cached
from analysis.common.shap import Swarm, largest_first
from core.arrays import Floats, Ints
from data.dataset import Dataset
from text import counts
from text.message import say

SAMPLE_SIZES = (1000, 500, 250, 100)
SAMPLE_SECONDS = 1.0
MOST_SAMPLED_VALUES = 4e6
DISTINCT = 1 + 1e-5  # a smaller ratio may be rounding


@dataclass(frozen=True)
class ShapSample:
    rows: Ints  # of the training rows, once for each case
    values: Floats  # (rows, outputs, features)
    is_whole: bool

    @property
    def sizes(self) -> Floats:
        """(rows, features): |SHAP|, averaged over the classes if each has its own."""
        return np.asarray(np.abs(self.values).mean(axis=1))

    def of_output(self, output: int) -> Swarm:
        return Swarm(self.rows, self.values[:, output])


@cached
def shap_sample(data: Dataset, model: BoostedModel) -> ShapSample:
    """The larger the model, the fewer rows."""
    each, width = seconds_per_row(model), model.ensemble.outputs * len(data.features)
    affordable = min(SAMPLE_SECONDS / each, MOST_SAMPLED_VALUES / width)
    size = next((size for size in SAMPLE_SIZES if size <= affordable), SAMPLE_SIZES[-1])
    rows = data.sample(data.train, size)
    work = say(
        "SHAP values of {trees} for {rows}",
        trees=counts.trees(len(model.ensemble.trees)),
        rows=counts.rows(len(rows)),
    )
    workload.check(each * len(rows), work, say("use fewer or shallower trees"))
    values = shap_values(model, data.values[rows])[..., :-1]
    return ShapSample(rows, values, is_whole=len(rows) == data.training_cases)


@dataclass(frozen=True, kw_only=True)
class Reversal:
    """Two features that mean |SHAP| and gain put in opposite orders."""

    by_shap: int  # the one that mean |SHAP| puts first
    by_gain: int
    # What these rows show of the cause: the sample cannot tell the two apart; or squaring, as gain
    # does, restores gain's order; or gain's favourite has more splits; or none of these.
    evidence: Literal["too close", "squares", "splits", "none"]
    roots: tuple[float, float]  # their root mean square SHAP values, in that order


def first_reversal(sample: ShapSample, gains: Floats, splits: Floats) -> Reversal | None:
    """The highest feature by mean |SHAP| that is passed in gain, with the one that gains most."""
    sizes = sample.sizes
    means = sizes.mean(axis=0)
    for ahead in largest_first(means):
        passing = (means * DISTINCT < means[ahead]) & (gains > gains[ahead] * DISTINCT)
        if passing.any():
            break
    else:
        return None
    behind = int(np.argmax(gains * passing))
    gaps = sizes[:, ahead] - sizes[:, behind]
    own, other = np.sqrt(np.mean(sample.values[..., [ahead, behind]] ** 2, axis=(0, 1))).tolist()
    evidence: Literal["too close", "squares", "splits", "none"] = "none"
    if not sample.is_whole and gaps.mean() < 2 * gaps.std() / np.sqrt(len(gaps)):
        evidence = "too close"
    elif other > own * 1.01:
        evidence = "squares"
    elif splits[behind] > splits[ahead]:
        evidence = "splits"
    return Reversal(by_shap=ahead, by_gain=behind, evidence=evidence, roots=(own, other))
