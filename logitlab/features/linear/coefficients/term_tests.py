"""Tests of each column, each added term and the whole model.

They are likelihood-ratio tests; or Wald tests, if the rows are grouped or weighted.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import linalg
from scipy.special import chdtrc

from core import progress
from core.arrays import Bools
from core.linear.diagnostics import Refits
from core.linear.fit import theta_of
from core.linear.inference import redundant_columns
from core.progress import Task
from logitlab.features.linear.coefficients.estimates import coefficient_uncertainty, likelihood
from logitlab.features.linear.design_matrix import Design, design_for
from logitlab.features.linear.model import LinearModel, plain_fit
from logitlab.kit import estimates
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset

NoTestsReason = Literal[
    "penalised", "balanced", "separated", "too slow", "not converged", "no covariance"
]


@dataclass(frozen=True)
class ChiSquareTest:
    df: int
    statistic: float

    @property
    def p(self) -> float:
        return float(chdtrc(self.df, self.statistic))


@dataclass(frozen=True, kw_only=True)
class TermTests:
    by_name: dict[str, ChiSquareTest]  # a column that adds no information of its own has none
    whole: ChiSquareTest | None = None
    too_few_groups: tuple[str, ...] = ()  # the names whose Wald tests need more groups
    no_tests: NoTestsReason | None = None
    is_wald: bool = False


@cached
def term_tests(data: Dataset, model: LinearModel) -> TermTests:
    if reason := _no_tests_reason(data, model):
        return TermTests(by_name={}, no_tests=reason)
    # With the terms that repeat others: one of them may stand in for a term that is dropped.
    full = design_for(data, replace(model.options, lam=1.0))
    fitted = np.array([term in model.schema.terms for term in full.schema.terms])
    tests = _likelihood_ratio_tests if full.rows.is_simple_sample else _wald_tests
    return tests(data, model, full, fitted)


def _wald_tests(data: Dataset, model: LinearModel, full: Design, fitted: Bools) -> TermTests:
    if (uncertainty := coefficient_uncertainty(data, model)) is None:
        return TermTests(by_name={}, no_tests="no covariance")
    combinations = np.zeros((fitted.sum(), 0))  # each left-out term, as a sum of the fitted ones
    if not fitted.all():
        products = np.cov(full.X, rowvar=False)
        combinations = np.linalg.solve(products[fitted][:, fitted], products[fitted][:, ~fitted])
        # `wald` standardises the terms in the same way.
        combinations *= (uncertainty.scale / model.scaling.scale)[:, None]
        combinations /= np.abs(combinations).max(axis=0).clip(1e-300)
    by_name: dict[str | None, ChiSquareTest] = {}
    untestable = []
    for name, dropped in [*_dropped_terms(full).items(), (None, np.ones_like(fitted))]:
        # What the terms that stay can still express is not tested.
        stand_ins = combinations[dropped[fitted]][:, ~dropped[~fitted]]
        contrasts = linalg.null_space(stand_ins.round(7).T, rcond=1e-6).T
        if not (df := len(contrasts) * (len(data.classes) - 1)):
            continue
        statistic = uncertainty.wald(model.theta, np.flatnonzero(dropped[fitted]), contrasts)
        if statistic is not None and df < full.rows.units:
            by_name[name] = ChiSquareTest(df, statistic)
        elif name is not None:
            untestable.append(name)
    return TermTests(
        by_name={name: test for name, test in by_name.items() if name is not None},
        whole=by_name.get(None),
        too_few_groups=tuple(untestable),
        is_wald=True,
    )


def _likelihood_ratio_tests(
    data: Dataset, model: LinearModel, full: Design, fitted: Bools
) -> TermTests:
    """Tests by refitting. Under quasi-complete separation they compare the deviances' limits."""
    each = estimates.linear_seconds(len(data.train), len(model.schema.terms), len(model.theta))
    if each * len(data.features) > jobs.UNASKED_SECONDS:
        return TermTests(by_name={}, no_tests="too slow")
    terms, contrasts = full.schema.terms, len(data.classes) - 1
    theta = np.zeros((len(model.theta), 1 + len(terms)))
    theta[:, np.append(True, fitted)] = theta_of(plain_fit(data, model.options, model.method))
    null = likelihood(data, model).null_deviance
    refits = Refits(full.X, full.y, theta, full.rows.counts)
    deviance = refits.deviance(fitted)
    if deviance is None:
        return TermTests(by_name={}, no_tests="not converged")
    drops, by_name = _dropped_terms(full), {}
    for done, (name, dropped) in enumerate(drops.items()):
        with progress.step_of(Task.FITTING, done, len(drops)):
            kept = ~dropped
            if kept.any() and not fitted.all():
                kept[~dropped] = ~redundant_columns(full.X.compress(kept, axis=1))
            if (df := contrasts * int(fitted.sum() - kept.sum())) <= 0:
                continue
            if (without := refits.deviance(kept) if kept.any() else null) is None:
                return TermTests(by_name={}, no_tests="not converged")
            by_name[name] = ChiSquareTest(df, max(0.0, without - deviance))
    whole = ChiSquareTest(contrasts * int(fitted.sum()), max(0.0, null - deviance))
    return TermTests(by_name=by_name, whole=whole)


def _no_tests_reason(data: Dataset, model: LinearModel) -> NoTestsReason | None:
    if model.remedy == "ridge" or (model.separation and model.separation.complete):
        return "separated"
    if model.options.lam:
        return "penalised"
    return "balanced" if model.options.balance else None


def _dropped_terms(design: Design) -> dict[str, Bools]:
    """The terms that each test leaves out. Being blank is tested separately from the values."""
    terms = design.schema.terms
    columns = {
        feature.name: np.array([place in term.features and not term.is_blank for term in terms])
        for place, feature in enumerate(design.schema.features)
    }
    hidden = design.schema.fill_terms
    added = [t.name if t.is_blank and t.name not in hidden else t.addition for t in terms]
    return columns | {name: np.array(added) == name for name in dict.fromkeys(added) if name}
