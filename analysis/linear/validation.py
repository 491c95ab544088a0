"""Losses along a regularization path, and cross-validation of them."""

from dataclasses import dataclass

import numpy as np

from analysis import settings as S
from analysis.cache import cached
from analysis.linear.path import (
    Path,
    check_work,
    path_of,
    study_path,
)
from analysis.study import Study
from core import progress
from core.arrays import Floats, row_blocks
from core.linear.losses import losses_and_probabilities, targets_for
from core.progress import Task
from data.dataset import Dataset
from data.parts import Part
from text.message import say


@dataclass(frozen=True)
class Validation:
    folds: int
    mean: Floats
    error: Floats  # the standard error of that mean
    converged: bool

    @property
    def best(self) -> int:
        return int(self.mean.argmin())

    @property
    def one_standard_error(self) -> int:
        """The strongest penalty that is within one standard error of the best."""
        return int(np.argmax(self.mean <= self.mean[self.best] + self.error[self.best]))


@cached
def losses_along(data: Dataset, path: Path, part: Part) -> Floats:
    """The mean log loss at every λ."""
    rows, thetas = data.parts[part], path.scaling.to_file_units(path.thetas)
    totals = np.zeros(len(thetas))
    for block in row_blocks(len(rows), 8192):
        progress.report(Task.SCORING_PATH, block.start / len(rows))
        X = path.schema.transform(data.values, rows[block])
        targets = targets_for(data.y[rows[block]], len(data.classes))
        losses = (losses_and_probabilities(t[:, 1:] @ X.T + t[:, :1], targets)[0] for t in thetas)
        counts = data.counts_of(rows[block])
        totals += [each.sum() if counts is None else each @ counts for each in losses]
    return totals / data.cases(rows)


@cached
def cross_validation(data: Dataset, path: Path, folds: int, seed: int) -> Validation:
    """Each fold fills, pools and scales from its own fitting rows."""
    parts = data.folds(folds, seed)
    check_work(
        data,
        len(path.schema.terms),
        path.options.mix,
        len(parts),
        lambda size, rows: say(
            "{paths} paths of {size:,} coefficients over {rows:,} rows",
            paths=len(parts),
            size=size,
            rows=rows,
        ),
    )

    def score(part: Dataset) -> tuple[Floats, bool]:
        own = path_of(part, path.options, tuple(path.lams.tolist()))
        return losses_along(part, own, "test"), bool(own.converged.all())

    losses, converged = zip(*progress.in_threads(score, parts, Task.CROSS_VALIDATING), strict=True)
    error = np.std(losses, axis=0, ddof=1) / np.sqrt(len(parts))
    return Validation(len(parts), np.mean(losses, axis=0), error, all(converged))


def validation_of(study: Study) -> Validation:
    return cross_validation(
        study.data, study_path(study), study.settings[S.FOLDS], study.settings[S.SEED]
    )
