"""Linear models of a Dataset, in the file's units, with a remedy when the classes are separated."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import log_expit

from analysis import estimates, workload
from analysis.cache import cached
from analysis.linear.matrix import Design, LinearOptions, Scaling, design_for
from analysis.study import Study
from core.arrays import Floats, Ints, row_blocks
from core.linear.firth import fit_firth
from core.linear.fit import (
    LogisticFit,
    OneVsRestFit,
    SoftmaxFit,
    fit_logistic,
    fit_one_vs_rest,
    fit_softmax,
)
from core.linear.losses import class_log_probabilities, class_probabilities
from core.linear.newton import MAX_DENSE_PARAMETERS
from core.linear.separation import (
    Separation,
    TooLargeError,
    find_separation,
    separation_by_single_groups,
)
from data.dataset import Dataset
from data.errors import DataError
from data.schema import Schema
from text.message import say

Method = Literal["logistic", "softmax", "one-vs-rest"]
Fit = LogisticFit | SoftmaxFit | OneVsRestFit
Penalty = Literal["ridge", "lasso", "elastic net"]
# Released, in JSON and CSV.
Estimator = Penalty | Literal["Firth", "light ridge", "weighted likelihood", "maximum likelihood"]
LARGEST_FIRTH_WORK = 4e9  # rows × terms²


@dataclass(frozen=True, kw_only=True)
class LinearModel:
    key: str
    method: Method
    options: LinearOptions  # those in force, which a remedy may have changed
    schema: Schema
    scaling: Scaling
    theta: Floats  # (outputs, 1 + terms), intercept first
    remedy: Literal["firth", "ridge"] | None = None
    separation: Separation | None = None
    separating: tuple[str, ...] = ()  # the columns that do it
    isolated: tuple[str, ...] = ()  # of three or more classes, those that part from all the others
    converged: bool = True

    @property
    def estimator(self) -> Estimator:
        if self.remedy:
            return "Firth" if self.remedy == "firth" else "light ridge"
        if self.options.lam:
            return penalty_kind(self.options.mix)
        return "weighted likelihood" if self.options.balance else "maximum likelihood"

    def logits(self, values: Floats, rows: Ints | None = None) -> Floats:
        rows = np.arange(len(values)) if rows is None else rows
        logits = np.empty((len(self.theta), len(rows)))
        for block in row_blocks(len(rows), 8192):
            logits[:, block] = self.theta[:, 1:] @ self.schema.transform(values, rows[block]).T
        return logits + self.theta[:, :1]

    def probabilities(self, values: Floats, rows: Ints | None = None) -> Floats:
        return class_probabilities(self._competing_logits(values, rows))

    def log_probabilities(self, values: Floats, rows: Ints | None = None) -> Floats:
        return class_log_probabilities(self._competing_logits(values, rows))

    def refit(self, data: Dataset) -> "LinearModel":
        """With the penalty that is in force, be it a remedy's or the one at a path's marker."""
        return linear_model(data, self.options, self.method)

    def fit_seconds(self, data: Dataset) -> float:
        outputs, terms = self.theta.shape
        return estimates.linear_seconds(len(data.train), terms, outputs)

    def cuts(self, held: Floats, moving: tuple[int, ...]) -> dict[int, Floats]:
        return {}

    def _competing_logits(self, values: Floats, rows: Ints | None) -> Floats:
        """One-vs-rest divides its scores by their sum, which is softmax of their logarithms."""
        logits = self.logits(values, rows)
        return np.asarray(log_expit(logits)) if self.method == "one-vs-rest" else logits

    def with_theta(self, theta: Floats) -> "LinearModel":
        return replace(self, key=f"{self.key} at {theta.tolist()}", theta=theta)


def usual_method(data: Dataset) -> Method:
    return "logistic" if len(data.classes) == 2 else "softmax"


def theta_of(fit: Fit) -> Floats:
    return np.column_stack([np.atleast_1d(fit.intercept), np.atleast_2d(fit.coef)])


def penalty_kind(mix: float) -> Penalty:
    if mix == 0:
        return "ridge"
    return "lasso" if mix == 1 else "elastic net"


@cached
def optimum(data: Dataset, options: LinearOptions, method: Method) -> Fit:
    """The minimum of the stated cost, on the design's columns, with no remedy."""
    design = design_for(data, options)
    outputs = 1 if method == "logistic" else len(data.classes)
    rows, terms = design.X.shape
    workload.check(
        estimates.linear_seconds(rows, terms, outputs),
        say(
            "Fitting {coefficients:,} coefficients to {rows:,} rows",
            coefficients=terms * outputs,
            rows=rows,
        ),
        say("choose fewer features or a lower degree"),
    )
    fits: dict[Method, Callable[..., Fit]] = {
        "logistic": fit_logistic,
        "softmax": fit_softmax,
        "one-vs-rest": fit_one_vs_rest,
    }
    return fits[method](
        design.X, design.y, lam=options.lam, l1_ratio=options.mix, weights=design.weights
    )


@cached
def linear_model(data: Dataset, options: LinearOptions, method: Method) -> LinearModel:
    if method == "one-vs-rest":
        # A class that separates from the rest also separates under softmax: both get one remedy.
        softmax = linear_model(data, options, "softmax")
        model = _plain_model(data, softmax.options, method)
        return replace(
            model,
            remedy=softmax.remedy,
            separation=softmax.separation,
            separating=softmax.separating,
            isolated=softmax.isolated,
        )
    if options.lam or (separation := _separation(data, options, method)) is None:
        return _plain_model(data, options, method)
    design = design_for(data, options)
    model = _remedied(data, options, method, design)
    columns = tuple(data.features[group].name for group in separation.groups)
    isolated = separation.isolated_classes if len(data.classes) > 2 else ()
    return replace(
        model,
        separation=separation,
        separating=columns,
        isolated=tuple(data.classes[k] for k in isolated),
    )


def _separation(data: Dataset, options: LinearOptions, method: Method) -> Separation | None:
    design = design_for(data, options)
    X, y, groups = design.X, design.y, design.schema.sources
    # With no Hessian, a fit would chase a separation for thousands of steps, only to be set aside.
    if method == "softmax" and X.shape[1] * len(data.classes) > MAX_DENSE_PARAMETERS:
        if found := separation_by_single_groups(X, y, groups, design.counts):
            return found
    fit = optimum(data, options, method)
    assert not isinstance(fit, OneVsRestFit)
    try:
        return find_separation(X, y, fit, groups, design.counts)
    except TooLargeError:
        raise DataError(
            say(
                "The classes seem to be separated, but with so many classes and terms that cannot"
                " be checked; set λ above 0, or choose fewer features."
            )
        ) from None


def _plain_model(
    data: Dataset, options: LinearOptions, method: Method, fit: Fit | None = None
) -> LinearModel:
    design, fit = design_for(data, options), fit or optimum(data, options, method)
    return LinearModel(
        key=f"{data.key} {options} {method}",
        method=method,
        options=options,
        schema=design.schema,
        scaling=design.scaling,
        theta=design.scaling.to_file_units(theta_of(fit)),
        converged=fit.stop == "converged",
    )


def _remedied(data: Dataset, options: LinearOptions, method: Method, design: Design) -> LinearModel:
    rows, terms = design.X.shape
    affordable = terms + 1 < design.cases and rows * terms**2 < LARGEST_FIRTH_WORK
    if method == "logistic" and not options.balance and affordable:
        fit = fit_firth(design.X, design.y, design.counts)
        if fit.stop == "converged":
            return replace(_plain_model(data, options, method, fit), remedy="firth")
    light = replace(options, lam=1 / design.cases, mix=0.0, standardise=True)
    return replace(_plain_model(data, light, method), remedy="ridge")


def linear_of(study: Study, method: Method | None = None) -> LinearModel:
    return linear_model(
        study.data, LinearOptions.of(study.settings), method or usual_method(study.data)
    )
