"""Linear models of a Dataset, in the file's units, with a remedy when the classes are separated."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import log_expit

from analysis import workload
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
from core.linear.losses import class_log_probabilities, class_probabilities, logit
from core.linear.penalties import lambda_to_c
from core.linear.separation import Separation, find_separation
from data.dataset import Dataset
from data.schema import Schema
from text.counts import counted
from text.lists import listed
from text.numbers import number, written_sum

Method = Literal["logistic", "softmax", "one-vs-rest"]
Fit = LogisticFit | SoftmaxFit | OneVsRestFit
LARGEST_FIRTH_WORK = 4e9  # rows × terms²
NOT_CONVERGED = (
    "The fit did not converge, so its numbers are approximate; raise λ, lower the degree or"
    " standardise."
)


@dataclass(frozen=True)
class LinearModel:
    key: str
    method: Method
    options: LinearOptions  # those in force, which a remedy may have changed
    schema: Schema
    scaling: Scaling
    theta: Floats  # (outputs, 1 + terms), intercept first
    remedy: Literal["firth", "ridge"] | None = None
    separating: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.schema.notes, *self.warnings)

    @property
    def estimator(self) -> str:
        if self.remedy:
            return "Firth" if self.remedy == "firth" else "light ridge"
        if self.options.lam:
            return penalty_name(self.options.mix)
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

    def _competing_logits(self, values: Floats, rows: Ints | None) -> Floats:
        """One-vs-rest divides its scores by their sum, which is softmax of their logarithms."""
        logits = self.logits(values, rows)
        return np.asarray(log_expit(logits)) if self.method == "one-vs-rest" else logits

    def with_theta(self, theta: Floats) -> "LinearModel":
        return replace(self, key=f"{self.key} at {theta.tolist()}", theta=theta)


def penalty_name(mix: float) -> str:
    return {0.0: "ridge", 1.0: "lasso"}.get(mix, "elastic net")


def usual_method(data: Dataset) -> Method:
    return "logistic" if len(data.classes) == 2 else "softmax"


def theta_of(fit: Fit) -> Floats:
    return np.column_stack([np.atleast_1d(fit.intercept), np.atleast_2d(fit.coef)])


@cached
def optimum(data: Dataset, options: LinearOptions, method: Method) -> Fit:
    """The minimum of the stated cost, on the design's columns, with no remedy."""
    design = design_for(data, options)
    outputs = 1 if method == "logistic" else len(data.classes)
    rows, terms = design.X.shape
    workload.check(
        workload.linear_seconds(rows, terms, outputs),
        f"Fitting {terms * outputs:,} coefficients to {rows:,} rows",
        "choose fewer features or a lower degree",
    )
    fit = (
        fit_logistic
        if method == "logistic"
        else fit_softmax
        if method == "softmax"
        else fit_one_vs_rest
    )
    return fit(design.X, design.y, lam=options.lam, l1_ratio=options.mix, weights=design.weights)


@cached
def linear_model(data: Dataset, options: LinearOptions, method: Method) -> LinearModel:
    if method == "one-vs-rest":
        # A class that separates from the rest also separates under softmax: both get one remedy.
        softmax = linear_model(data, options, "softmax")
        model = _plain_model(data, softmax.options, method)
        return replace(model, remedy=softmax.remedy, separating=softmax.separating)
    fit, design = optimum(data, options, method), design_for(data, options)
    if options.lam or isinstance(fit, OneVsRestFit):
        return _plain_model(data, options, method)
    separation = find_separation(design.X, design.y, fit, design.schema.sources)
    if separation is None:
        return _plain_model(data, options, method)
    model = _remedied(data, options, method, design)
    columns = tuple(data.features[group].name for group in separation.groups)
    warning = _separation_warning(data, separation, columns, model)
    return replace(model, separating=columns, warnings=(warning, *model.warnings))


def _plain_model(
    data: Dataset, options: LinearOptions, method: Method, fit: Fit | None = None
) -> LinearModel:
    design, fit = design_for(data, options), fit or optimum(data, options, method)
    return LinearModel(
        f"{data.key} {options} {method}",
        method,
        options,
        design.schema,
        design.scaling,
        design.scaling.to_file_units(theta_of(fit)),
        warnings=() if fit.stop == "converged" else (NOT_CONVERGED,),
    )


def _remedied(data: Dataset, options: LinearOptions, method: Method, design: Design) -> LinearModel:
    rows, terms = design.X.shape
    affordable = terms + 1 < rows and rows * terms**2 < LARGEST_FIRTH_WORK
    if method == "logistic" and not options.balance and affordable:
        fit = fit_firth(design.X, design.y)
        if fit.stop == "converged":
            return replace(_plain_model(data, options, method, fit), remedy="firth")
    light = replace(options, lam=1 / rows, mix=0.0, standardise=True)
    return replace(_plain_model(data, light, method), remedy="ridge")


def _separation_warning(
    data: Dataset, separation: Separation, columns: tuple[str, ...], model: LinearModel
) -> str:
    if separation.complete:
        kind, what = "Complete", "the classes apart without a single training error"
    elif separation.isolated_classes and len(data.classes) > 2:
        isolated = listed(data.classes[k] for k in separation.isolated_classes)
        kind, what = "Quasi-complete", f"{isolated} from the other classes without error"
    else:
        kind, what = (
            "Quasi-complete",
            f"for certain which class {counted(separation.rows, 'training row')} cannot have",
        )
    verb = (
        "tells"
        if len(columns) == 1
        else "each tell"
        if separation.complete and separation.each_alone
        else "tell"
    )
    shown = (
        "Firth's estimates, which stay finite, are shown instead."
        if model.remedy == "firth"
        else f"A light ridge (C = 1, λ = {number(model.options.lam, 3)}) is shown instead."
    )
    return (
        f"{kind} separation: {listed(columns)} {verb} {what}, so plain coefficients would grow"
        f" without end. {shown}"
    )


def penalty_sentence(model: LinearModel, rows: int) -> str:
    lam = model.options.lam
    if model.remedy == "firth":
        return (
            "λ = 0, but Firth's method adds a penalty of its own, which no C in scikit-learn gives."
        )
    if not lam:
        return "There is no penalty: λ = 0, which is C = ∞ in scikit-learn."
    return (
        f"λ = {number(lam)} multiplies the penalty on the mean loss of m = {rows:,} rows, so"
        f" scikit-learn's C = 1/(mλ) = {number(lambda_to_c(lam, rows))}. Textbooks that sum the"
        f" loss call mλ = {number(lam * rows)} their λ, and then C = 1/λ."
    )


def equation(model: LinearModel, output: int = 0) -> str:
    return written_sum(zip(model.theta[output], ["", *model.schema.names], strict=True))


def boundary_equation(
    model: LinearModel, held: Floats, axes: tuple[int, ...], threshold: float
) -> str | None:
    """Terms that the axes do not move are folded into the constant. None if that is all."""
    terms, theta = model.schema.terms, model.theta[0]
    moving = np.array([bool(term.features & set(axes)) for term in terms])
    constant = theta[0] + theta[1:][~moving] @ model.schema.transform(held[None])[0][~moving]
    parts = [(theta[1 + j], terms[j].name) for j in np.flatnonzero(moving) if theta[1 + j]]
    if not parts:
        return None
    more = f" + … ({counted(len(parts) - 9, 'more term')})" if len(parts) > 9 else ""
    return (
        f"{written_sum(parts[:9])}{more} ="
        f" {written_sum([(float(logit(threshold)) - constant, '')])}"
    )


def linear_of(study: Study, method: Method | None = None) -> LinearModel:
    return linear_model(
        study.data, LinearOptions.of(study.settings), method or usual_method(study.data)
    )
