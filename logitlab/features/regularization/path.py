"""Regularization paths of a Dataset, the marker's place on them, and the terms' order of entry."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.linear.path import entry_lambdas, regularization_path
from core.linear.problem import Problem
from logitlab.features.linear.design_matrix import LinearOptions, Scaling, design_for
from logitlab.features.linear.model import LinearModel, usual_method
from logitlab.features.regularization.settings import L1_RATIO, MARKER
from logitlab.kit import estimates
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import Study
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema
from logitlab.text.message import Message, say

# Fifteen to a decade draw smooth curves, and a slider can hit each. Links rely on both numbers.
PATH_LENGTH, DEFAULT_MARKER = 61, 21
FITS_PER_ENTRY = 3  # for estimating the work


@dataclass(frozen=True, kw_only=True)
class Path:
    key: str
    options: LinearOptions
    rows: int
    schema: Schema
    scaling: Scaling
    lams: Floats
    thetas: Floats  # (λ, outputs, 1 + terms), on the scale that the penalty saw
    converged: Bools

    def nearest(self, lam: float | None) -> int:
        """The index of the λ nearest `lam` on a log scale, or of the default marker."""
        if lam is None:
            return DEFAULT_MARKER
        return int(np.abs(np.log(self.lams) - np.log(lam)).argmin())

    def reaches(self, lam: float) -> bool:
        """Whether λ is on the path, or within half a step of an end."""
        slack = np.sqrt(self.lams[0] / self.lams[1])
        return bool(self.lams[-1] / slack <= lam <= self.lams[0] * slack)

    def coefs(self, label: int) -> Floats:
        return self.thetas[:, label if self.thetas.shape[1] > 1 else 0, 1:]

    def in_use(self, index: int) -> Bools:
        return np.asarray(self.thetas[index, :, 1:].any(axis=0))

    def positions(self, scale: str) -> Floats:
        """The path's places on the chosen axis: λ, or scikit-learn's C."""
        return 1 / (self.rows * self.lams) if scale == "c" else self.lams

    @property
    def coefficient_count(self) -> int:
        return self.thetas[0, :, 1:].size

    def count_for_class(self, index: int, label: int) -> int:
        return int(np.count_nonzero(self.coefs(label)[index]))

    def count_in_use(self, index: int) -> int:
        return int(self.in_use(index).sum())


def _path_options(settings: Settings) -> LinearOptions:
    return replace(LinearOptions.of(settings), lam=1.0, mix=settings[L1_RATIO])


@cached
def path_of(data: Dataset, options: LinearOptions, lams: tuple[float, ...] | None = None) -> Path:
    design = design_for(data, options)
    terms = design.X.shape[1]
    size, rows = terms * _outputs(data), len(data.train)
    work = say("A path of {size:,} coefficients over {rows:,} rows", size=size, rows=rows)
    check_path_duration(data, terms, options.mix, 1, work)
    fits = regularization_path(
        design.X,
        design.y,
        l1_ratio=options.mix,
        lams=lams,
        weights=design.weights,
        count=PATH_LENGTH,
    )
    count = len(fits.lams)
    thetas = np.concatenate(
        [fits.intercepts.reshape(count, -1, 1), fits.coefs.reshape(count, -1, terms)], axis=2
    )
    return Path(
        key=f"{data.key} {options} {hash(lams) if lams else ''}",
        options=options,
        rows=design.cases,
        schema=design.schema,
        scaling=design.scaling,
        lams=fits.lams,
        thetas=thetas,
        converged=fits.converged,
    )


def _outputs(data: Dataset) -> int:
    return 1 if len(data.classes) == 2 else len(data.classes)


def check_path_duration(data: Dataset, terms: int, mix: float, paths: float, work: Message) -> None:
    seconds = paths * estimates.path_seconds(len(data.train), terms, _outputs(data), mix)
    jobs.check_duration(seconds, work, say("choose fewer predictors or a lower degree"))


def study_path(study: Study) -> Path:
    return path_of(study.data, _path_options(study.settings))


def model_at(data: Dataset, path: Path, index: int) -> LinearModel:
    return LinearModel(
        key=f"{path.key} at {index}",
        method=usual_method(data),
        options=replace(path.options, lam=float(path.lams[index])),
        schema=path.schema,
        scaling=path.scaling,
        theta=path.scaling.to_file_units(path.thetas[index]),
        converged=bool(path.converged[index]),
    )


@cached
def entry_order(data: Dataset, path: Path) -> list[tuple[str, float | None]]:
    """Each term with the λ below which it is first in use; None if that is not on the path."""
    names = path.schema.names
    work = say(
        "The order of entry of {size:,} coefficients over {rows:,} rows",
        size=path.coefficient_count,
        rows=len(data.train),
    )
    paths = 1 + FITS_PER_ENTRY * len(names) / PATH_LENGTH
    check_path_duration(data, len(names), path.options.mix, paths, work)
    design = design_for(data, path.options)
    problem = Problem.of(design.X, design.y, _outputs(data), design.weights)
    lams = entry_lambdas(problem, path.options.mix, path.lams, path.thetas)
    return [
        (names[j], None if np.isnan(lams[j]) else float(lams[j]))
        for j in np.argsort(-lams, kind="stable")
    ]


def leading_terms(coefs: Floats, marker: int) -> Ints:
    """Terms in the order of their size at the marker, and then of their entry."""
    entry = np.where(coefs.any(axis=0), (coefs != 0).argmax(axis=0), len(coefs))
    return np.lexsort((entry, -np.abs(coefs[marker])))


def marked_path(study: Study) -> tuple[Path, int]:
    """The study's path, and the index of the marker on it."""
    path = study_path(study)
    return path, path.nearest(study.settings[MARKER])


def lasso_and_ridge_paths(study: Study) -> list[Path]:
    options = _path_options(study.settings)
    return [path_of(study.data, replace(options, mix=mix)) for mix in (1.0, 0.0)]


def marker_stops(study: Study) -> tuple[list[float], float]:
    """The λ values that the marker can take on the open tab, and its current one."""
    if study.settings[S.TAB] == "both":
        return lasso_and_ridge_stops(study)
    path, marker = marked_path(study)
    return path.lams.tolist(), float(path.lams[marker])


def lasso_and_ridge_stops(study: Study) -> tuple[list[float], float]:
    """Lasso's λ values, extended at both ends by ridge's; and the marker's among them."""
    (lasso, ridge), wanted = lasso_and_ridge_paths(study), study.settings[MARKER]
    beyond = [lam for lam in ridge.lams.tolist() if not lasso.reaches(lam)]
    lams = sorted([*lasso.lams.tolist(), *beyond], reverse=True)
    if wanted is None or lasso.reaches(wanted):
        return lams, float(lasso.lams[lasso.nearest(wanted)])
    return lams, min(lams, key=lambda lam: abs(np.log(lam) - np.log(wanted)))


def noise_kept(study: Study, path: Path, marker: int) -> tuple[int, int]:
    """How many noise columns are in a term that is in use, and how many there are."""
    noise = {j for j, each in enumerate(study.data.feature_names) if each in study.noise_features}
    terms = [path.schema.terms[j] for j in np.flatnonzero(path.in_use(marker))]
    return len(noise & {feature for term in terms for feature in term.features}), len(noise)
