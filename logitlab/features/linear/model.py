"""Linear models of a Dataset, in the file's units, with a remedy when the classes are separated."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import log_expit

from core.arrays import Floats, Ints, row_blocks
from core.linear.firth import fit_firth
from core.linear.fit import (
    LogisticFit,
    OneVsRestFit,
    SoftmaxFit,
    fit_logistic,
    fit_one_vs_rest,
    fit_softmax,
    theta_of,
)
from core.linear.losses import class_log_probabilities, class_probabilities
from core.linear.newton import MAX_DENSE_PARAMETERS
from core.linear.separation import (
    Separation,
    TooLargeError,
    find_separation,
    separated_pairs,
    separation_by_single_groups,
)
from logitlab.errors import DataError
from logitlab.features.linear.averages import LinearAverages
from logitlab.features.linear.design_matrix import (
    Design,
    LinearOptions,
    Scaling,
    design_for,
    uncached_design,
)
from logitlab.kit import estimates
from logitlab.kit.model import Means
from logitlab.kit.study import Study
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.blanks import training_blanks
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.schema import Schema, column_shares
from logitlab.text.message import say

Method = Literal["logistic", "softmax", "one-vs-rest"]
Fit = LogisticFit | SoftmaxFit | OneVsRestFit
Penalty = Literal["ridge", "lasso", "elastic net"]
# Released, in JSON and CSV.
Estimator = Penalty | Literal["Firth", "light ridge", "weighted likelihood", "maximum likelihood"]
FITS: dict[Method, Callable[..., Fit]] = {
    "logistic": fit_logistic,
    "softmax": fit_softmax,
    "one-vs-rest": fit_one_vs_rest,
}
LARGEST_FIRTH_WORK = 4e9  # rows × terms²
MOST_FIRTH_INFLATION = 100  # of a category's variance, for each of its terms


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
    separating: tuple[str, ...] = ()  # the columns that separate the classes
    isolated: tuple[str, ...] = ()  # of three or more classes, those separated from all the others
    converged: bool = True
    is_weighted: bool = False  # by sampling weights or by balancing

    @property
    def estimator(self) -> Estimator:
        if self.remedy:
            return "Firth" if self.remedy == "firth" else "light ridge"
        if self.options.lam:
            return penalty_kind(self.options.mix)
        return "weighted likelihood" if self.is_weighted else "maximum likelihood"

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
        """The same model fitted to other rows, with any penalty from a remedy or a path kept."""
        return _refitted(self, data)

    def fit_seconds(self, data: Dataset) -> float:
        outputs, terms = self.theta.shape
        return estimates.linear_seconds(len(data.train), terms, outputs)

    def cuts(self, held: Floats, moving: tuple[int, ...]) -> dict[int, Floats]:
        return {}

    @property
    def reweights_classes(self) -> bool:
        return self.options.balance

    @property
    def steps_per_row(self) -> int:
        return 1

    def partial_dependence(self, values: Floats, shares: Floats) -> Means:
        return LinearAverages(self.schema, self.theta, values, shares).means

    def contributions(
        self, values: Floats, weights: Floats, features: list[int]
    ) -> tuple[Floats, Floats]:
        """Each feature's main and interaction parts of θ·x. A product's mean effect is main."""
        X, theta = self.schema.transform(values), self.theta[:, 1:]
        X -= weights @ X / weights.sum()
        if len(theta) == 2:
            theta = theta[1:] - theta[:1]
        singles: dict[int, list[int]] = defaultdict(list)
        products: dict[int, list[int]] = defaultdict(list)
        for place, term in enumerate(self.schema.terms):
            for feature in term.features:
                (singles if len(term.features) == 1 else products)[feature].append(place)
        main, joint = np.zeros((2, len(theta), len(X), len(features)))
        roots = np.sqrt(weights)[:, None]
        for j, feature in enumerate(features):
            single, shared = singles[feature], products[feature]
            main[..., j] = theta[:, single] @ X[:, single].T
            if shared:
                whole = X[:, shared] @ theta[:, shared].T
                mean = X[:, single] @ np.linalg.lstsq(roots * X[:, single], roots * whole)[0]
                main[..., j] += mean.T
                joint[..., j] = (whole - mean).T
        return main, joint

    def shap_values(self, data: Observations, values: Floats) -> Floats:
        """θ·(x − the training mean), by column."""
        theta, means, shares = self.theta, _term_means(data, self), column_shares(self.schema)
        if len(theta) == 2:
            theta = theta[1:] - theta[:1] if self.method == "softmax" else theta[1:]
        centred = self.schema.transform(values) - means
        shap = np.empty((len(values), len(theta), shares.shape[1] + 1))
        for output, coef in enumerate(theta):
            shap[:, output, :-1] = (coef[1:] * centred) @ shares
        shap[..., -1] = theta[:, 0] + theta[:, 1:] @ means
        return shap

    def _competing_logits(self, values: Floats, rows: Ints | None) -> Floats:
        """Logits whose softmax is the probabilities: for one-vs-rest, the logs of its scores."""
        logits = self.logits(values, rows)
        return np.asarray(log_expit(logits)) if self.method == "one-vs-rest" else logits

    def with_theta(self, theta: Floats) -> "LinearModel":
        return replace(self, key=f"{self.key} at {theta.tolist()}", theta=theta)


@cached
def _term_means(data: Observations, model: LinearModel) -> Floats:
    """The weighted mean of each term over the training rows."""
    total = np.zeros(len(model.schema.terms))
    for block in row_blocks(len(data.train), 65_536):
        rows = data.train[block]
        X, weights = model.schema.transform(data.values, rows), data.weights_of(rows)
        total += X.sum(axis=0) if weights is None else weights @ X
    weights = data.weights_of(data.train)
    return total / (len(data.train) if weights is None else float(weights.sum()))


def usual_method(data: Dataset) -> Method:
    return "logistic" if len(data.classes) == 2 else "softmax"


def penalty_kind(mix: float) -> Penalty:
    if mix == 0:
        return "ridge"
    return "lasso" if mix == 1 else "elastic net"


@cached
def plain_fit(data: Dataset, options: LinearOptions, method: Method) -> Fit:
    """The minimum of the cost on the design's columns, with no remedy for separation."""
    return _solve(design_for(data, options), options, method)


def _solve(
    design: Design, options: LinearOptions, method: Method, start: Floats | None = None
) -> Fit:
    outputs = 1 if method == "logistic" else int(design.y.max()) + 1
    rows, terms = design.X.shape
    jobs.check_duration(
        estimates.linear_seconds(rows, terms, outputs),
        say(
            "Fitting {coefficients:,} coefficients to {rows:,} rows",
            coefficients=terms * outputs,
            rows=rows,
        ),
        say("choose fewer predictors or a lower degree"),
    )
    X, y, lam, mix = design.X, design.y, options.lam, options.mix
    return FITS[method](X, y, lam=lam, l1_ratio=mix, weights=design.weights, start=start)


@cached
def linear_model(data: Dataset, options: LinearOptions, method: Method) -> LinearModel:
    if method == "one-vs-rest" and not options.lam:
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
    design, is_complete = design_for(data, options), bool(separation.complete)
    model = _separation_remedy(data, design, options, method, is_complete=is_complete)
    columns = tuple(data.features[group].name for group in separation.groups)
    isolated = separation.isolated_classes if len(data.classes) > 2 else ()
    return replace(
        model,
        separation=separation,
        separating=columns,
        isolated=tuple(data.classes[k] for k in isolated),
    )


@cached
def _refitted(whole: LinearModel, data: Dataset) -> LinearModel:
    """The model that `linear_model` would fit, warm-started from `whole`, without its diagnosis.

    Firth's fit starts cold. Its cost can have several minima, and a start that has seen the held-
    out rows would choose between them.
    """
    options, method = whole.options, whole.method
    if method == "one-vs-rest" and not options.lam:  # softmax decides on its remedy
        return linear_model(data, options, method)
    design, start = uncached_design(data, options), None
    if design.schema.names == whole.schema.names:
        start = design.scaling.to_solver_units(whole.theta)
    if whole.remedy and not options.lam and _is_separated_without_fit(design, start):
        return _separation_remedy(data, design, options, method)
    fit = _solve(design, options, method, start)
    if not options.lam and _is_separated(data, design, fit):
        return _separation_remedy(data, design, options, method)
    return _model_of(data, design, options, method, fit)


def _is_separated_without_fit(design: Design, theta: Floats | None) -> bool:
    """Whether θ classifies every row correctly, or one column separates the classes by itself."""
    if theta is not None and ((design.X @ theta[0, 1:] + theta[0, 0]) * (design.y - 0.5) > 0).all():
        return True
    return separation_by_single_groups(design.X, design.rows, design.schema.sources) is not None


def _is_separated(data: Dataset, design: Design, fit: Fit) -> bool:
    assert not isinstance(fit, OneVsRestFit)
    try:
        pairs = separated_pairs(design.X, design.y, fit, design.rows.weights)
    except TooLargeError:
        return True
    return bool(pairs.any() or _separation_where_measured(data, design))


def _separation(data: Dataset, options: LinearOptions, method: Method) -> Separation | None:
    design = design_for(data, options)
    X, groups = design.X, design.schema.sources
    # With no Hessian, a fit would chase a separation for thousands of steps, only to be set aside.
    if method == "softmax" and X.shape[1] * len(data.classes) > MAX_DENSE_PARAMETERS:
        if separation := separation_by_single_groups(X, design.rows, groups):
            return separation
    fit = plain_fit(data, options, method)
    assert not isinstance(fit, OneVsRestFit)
    try:
        separation = find_separation(X, design.rows, fit, groups)
    except TooLargeError:
        raise DataError(
            say(
                "The classes seem to be separated, but there are too many classes and terms to"
                " check. Set λ above 0, or choose fewer predictors."
            )
        ) from None
    if separation and separation.complete:
        return separation
    measured = _separation_where_measured(data, design)
    if not (separation and measured):
        return separation or measured
    named = tuple(dict.fromkeys([*separation.groups, *measured.groups]))
    return replace(measured, groups=named, rows=max(separation.rows, measured.rows))


def _separation_where_measured(data: Dataset, design: Design) -> Separation | None:
    """Separation by one column among its non-blank rows, which filled-in blanks would hide."""
    blanks = training_blanks(data)
    return separation_by_single_groups(design.X, design.rows, design.schema.sources, blanks)


def _plain_model(data: Dataset, options: LinearOptions, method: Method) -> LinearModel:
    fit = plain_fit(data, options, method)
    return _model_of(data, design_for(data, options), options, method, fit)


def _model_of(
    data: Dataset, design: Design, options: LinearOptions, method: Method, fit: Fit
) -> LinearModel:
    return LinearModel(
        key=f"{data.key} {options} {method}",
        method=method,
        options=options,
        schema=design.schema,
        scaling=design.scaling,
        theta=design.scaling.to_file_units(theta_of(fit)),
        converged=fit.stop == "converged",
        is_weighted=options.balance or design.rows.case_weights is not None,
    )


def _separation_remedy(
    data: Dataset,
    design: Design,
    options: LinearOptions,
    method: Method,
    *,
    is_complete: bool = False,
) -> LinearModel:
    """Firth's fit where it applies, is affordable and is stable; otherwise a light ridge."""
    rows, terms = design.X.shape
    affordable = terms + 1 < design.cases and rows * terms**2 < LARGEST_FIRTH_WORK
    applies = method == "logistic" and not options.balance
    if applies and affordable and not (is_complete and _has_collinear_category(data, design)):
        fit = fit_firth(design.X, design.y, design.rows.weights)
        if fit.stop == "converged":
            return replace(_model_of(data, design, options, method, fit), remedy="firth")
    light = replace(options, lam=1 / design.cases, mix=0.0, standardise=True)
    return replace(_plain_model(data, light, method), remedy="ridge")


def _has_collinear_category(data: Dataset, design: Design) -> bool:
    """Whether the other features nearly determine a category.

    Firth's penalty does not hold back coefficients that cancel on the rows. Under complete
    separation nothing else does, and a level's coefficient can have the opposite sign to its rate.
    """
    return any(
        data.features[j].levels and value ** (1 / terms) > MOST_FIRTH_INFLATION
        for j, (value, terms) in design.inflation_factors().items()
    )


def linear_of(study: Study, method: Method | None = None) -> LinearModel:
    """The linear model that the study's settings ask for."""
    return linear_model(
        study.data, LinearOptions.of(study.settings), method or usual_method(study.data)
    )
