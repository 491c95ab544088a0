"""Losses along a regularization path, and cross-validation of them."""

from dataclasses import dataclass

import numpy as np

from core import progress
from core.arrays import Floats, row_blocks
from core.linear.losses import losses_and_probabilities, targets_for
from core.progress import Task
from core.rows import Rows
from logitlab.features.regularization.path import Path, check_path_duration, path_of, study_path
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Fold
from logitlab.preparing.splitting import REFITTED, Part
from logitlab.text.message import say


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
    if part not in REFITTED:
        return _losses(data, path, data.rows_of(part))
    folds = data.scoring_folds
    losses, _ = _fold_losses(data, path, folds)
    return np.asarray(np.average(losses, axis=0, weights=[f.held.total_weight for f in folds]))


def _losses(data: Dataset, path: Path, rows: Rows) -> Floats:
    thetas = path.scaling.to_file_units(path.thetas)
    totals = np.zeros(len(thetas))
    for block in row_blocks(len(rows.y), 8192):
        progress.report(Task.SCORING_PATH, block.start / len(rows.y))
        part = rows.where(block)
        X = path.schema.transform(data.values, part.places)
        targets = targets_for(part.y, len(data.classes))
        losses = (losses_and_probabilities(t[:, 1:] @ X.T + t[:, :1], targets)[0] for t in thetas)
        totals += [each.sum() if part.weights is None else each @ part.weights for each in losses]
    return totals / rows.total_weight


@cached
def cross_validation(data: Dataset, path: Path) -> Validation:
    losses, converged = _fold_losses(data, path, data.folds())
    error = np.std(losses, axis=0, ddof=1) / np.sqrt(len(losses))
    return Validation(len(losses), np.mean(losses, axis=0), error, converged)


def _fold_losses(data: Dataset, path: Path, folds: list[Fold]) -> tuple[Floats, bool]:
    """The held-out losses, (folds, λ), and whether all converged. Each fold is prepared anew."""
    work = say(
        "{paths} paths of {size:,} coefficients over {rows:,} rows",
        paths=len(folds),
        size=path.coefficient_count,
        rows=len(data.train),
    )
    check_path_duration(data, len(path.schema.terms), path.options.mix, len(folds), work)

    def score(fold: Fold) -> tuple[Floats, bool]:
        fold_path = path_of(fold.fitting, path.options, tuple(path.lams.tolist()))
        return _losses(data, fold_path, fold.held), bool(fold_path.converged.all())

    losses, converged = zip(*progress.in_threads(score, folds, Task.CROSS_VALIDATING), strict=True)
    return np.array(losses), all(converged)


def validation_of(study: Study) -> Validation:
    return cross_validation(study.data, study_path(study))
