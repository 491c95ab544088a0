"""Regularization paths of a Dataset, the order of entry, and cross-validation along them."""

from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis import workload
from analysis.cache import cached
from analysis.linear.matrix import LinearOptions, Scaling, design_for
from analysis.linear.model import NOT_CONVERGED, LinearModel, usual_method
from analysis.settings.kinds import Settings
from core.arrays import Bools, Floats, Ints
from core.linear.entry import entry_lambdas
from core.linear.losses import targets_for
from core.linear.path import regularization_path
from core.linear.penalties import lambda_to_c
from core.linear.problem import Problem
from data.dataset import Dataset
from data.schema import Schema
from text.table import Cell, TextTable

# Fifteen to a decade draw smooth curves, and a slider can hit each. Links rely on both numbers.
PATH_LENGTH, OPENING_INDEX = 61, 21
FITS_PER_ENTRY = 3  # for estimating the work


@dataclass(frozen=True)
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
        return (
            OPENING_INDEX if lam is None else int(np.abs(np.log(self.lams) - np.log(lam)).argmin())
        )

    def reaches(self, lam: float) -> bool:
        """Whether λ is on the path, or within half a step of an end."""
        slack = np.sqrt(self.lams[0] / self.lams[1])
        return bool(self.lams[-1] / slack <= lam <= self.lams[0] * slack)

    def coefs(self, label: int) -> Floats:
        return self.thetas[:, label if self.thetas.shape[1] > 1 else 0, 1:]

    def in_use(self, index: int) -> Bools:
        return np.asarray(self.thetas[index, :, 1:].any(axis=0))

    def positions(self, scale: str) -> Floats:
        """λ, or scikit-learn's C."""
        return 1 / (self.rows * self.lams) if scale == "c" else self.lams

    @property
    def warnings(self) -> tuple[str, ...]:
        failed = int((~self.converged).sum())
        return (
            (
                f"The fit did not converge at {failed} of the {len(self.lams)} values of λ, so the"
                " path is approximate there."
            ),
        ) * bool(failed)


def path_options(settings: Settings) -> LinearOptions:
    return replace(LinearOptions.of(settings), lam=1.0, mix=settings[S.L1_RATIO])


@cached
def path_of(data: Dataset, options: LinearOptions, lams: tuple[float, ...] | None = None) -> Path:
    design = design_for(data, options)
    rows, terms = design.X.shape
    check_work(data, terms, 1, "A path")
    found = regularization_path(
        design.X,
        design.y,
        l1_ratio=options.mix,
        lams=lams,
        weights=design.weights,
        count=PATH_LENGTH,
    )
    count = len(found.lams)
    thetas = np.concatenate(
        [found.intercepts.reshape(count, -1, 1), found.coefs.reshape(count, -1, terms)], axis=2
    )
    return Path(
        f"{data.key} {options} {hash(lams) if lams else ''}",
        options,
        rows,
        design.schema,
        design.scaling,
        found.lams,
        thetas,
        found.converged,
    )


def check_work(data: Dataset, terms: int, paths: float, work: str) -> None:
    outputs = 1 if len(data.classes) == 2 else len(data.classes)
    workload.check(
        paths * workload.path_seconds(len(data.train), terms, outputs),
        f"{work} of {terms * outputs:,} coefficients over {len(data.train):,} rows",
        "choose fewer features or a lower degree",
    )


def model_at(data: Dataset, path: Path, index: int) -> LinearModel:
    return LinearModel(
        f"{path.key} at {index}",
        usual_method(data),
        replace(path.options, lam=float(path.lams[index])),
        path.schema,
        path.scaling,
        path.scaling.to_file_units(path.thetas[index]),
        warnings=() if path.converged[index] else (NOT_CONVERGED,),
    )


@cached
def entry_order(data: Dataset, path: Path) -> list[tuple[str, float | None]]:
    """Each term with the λ below which it is first in use; None if that is not on the path."""
    names = path.schema.names
    check_work(
        data, len(names), 1 + FITS_PER_ENTRY * len(names) / PATH_LENGTH, "The order of entry"
    )
    design = design_for(data, path.options)
    problem = Problem(design.X, targets_for(design.y, len(data.classes)), design.weights)
    lams = entry_lambdas(problem, path.options.mix, path.lams, path.thetas)
    return [
        (names[j], None if np.isnan(lams[j]) else float(lams[j]))
        for j in np.argsort(-lams, kind="stable")
    ]


def entry_table(data: Dataset, path: Path, marker: int) -> TextTable:
    now = dict(zip(path.schema.names, path.in_use(marker), strict=True))
    rows: list[list[Cell]] = []
    for rank, (name, lam) in enumerate(entry_order(data, path), start=1):
        if lam is None:
            rows.append(["", name, "not on this path", "", "zero"])
        else:
            rows.append(
                [rank, name, lam, lambda_to_c(lam, path.rows), "in use" if now[name] else "zero"]
            )
    return TextTable(["Order", "Term", "Enters at λ", "That is C", "At the marker"], rows)


def marker_table(data: Dataset, path: Path, marker: int, label: int) -> TextTable:
    coefs = path.coefs(label)
    in_units = model_at(data, path, marker).theta[label if len(data.classes) > 2 else 0]
    rows: list[list[Cell]] = [
        [path.schema.terms[j].name, coefs[marker, j], in_units[1 + j]]
        for j in leading_terms(coefs, marker)
    ]
    return TextTable(
        ["Term", "As penalised", "In the file's units"], [*rows, ["intercept", "", in_units[0]]]
    )


def leading_terms(coefs: Floats, marker: int) -> Ints:
    """Terms in the order of their size at the marker, and then of their entry."""
    entry = np.where(coefs.any(axis=0), (coefs != 0).argmax(axis=0), len(coefs))
    return np.lexsort((entry, -np.abs(coefs[marker])))
