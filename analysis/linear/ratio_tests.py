"""Likelihood-ratio tests of each column, each addition and the whole model."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import chdtrc

from analysis import estimates, workload
from analysis.cache import cached
from analysis.linear.coefficients import likelihood
from analysis.linear.matrix import Design, design_for
from analysis.linear.model import LinearModel, optimum, theta_of
from core import progress
from core.arrays import Bools
from core.linear.diagnostics import Refits
from core.linear.inference import redundant_columns
from core.progress import Task
from data.dataset import Dataset

NoTests = Literal["penalised", "balanced", "separated", "too slow", "not converged"]


@dataclass(frozen=True)
class RatioTest:
    df: int
    statistic: float

    @property
    def p(self) -> float:
        return float(chdtrc(self.df, self.statistic))


@dataclass(frozen=True, kw_only=True)
class RatioTests:
    by_name: dict[str, RatioTest]  # a column that adds no information of its own has none
    whole: RatioTest | None = None
    no_tests: NoTests | None = None


@cached
def ratio_tests(data: Dataset, model: LinearModel) -> RatioTests:
    """Under quasi-complete separation they compare the limits that the deviances approach."""
    if reason := _obstacle(data, model):
        return RatioTests(by_name={}, no_tests=reason)
    # With the terms that repeat others: one of them may stand in for a term that is dropped.
    full = design_for(data, replace(model.options, lam=1.0))
    terms, contrasts = full.schema.terms, len(data.classes) - 1
    fitted = np.array([term in model.schema.terms for term in terms])
    theta = np.zeros((len(model.theta), 1 + len(terms)))
    theta[:, np.append(True, fitted)] = theta_of(optimum(data, model.options, model.method))
    null = likelihood(data, model).null_deviance
    refits = Refits(full.X, full.y, theta, full.counts)
    deviance = refits.deviance(fitted)
    if deviance is None:
        return RatioTests(by_name={}, no_tests="not converged")
    drops, found = _drops(full), {}
    for done, (name, dropped) in enumerate(drops.items()):
        with progress.step_of(Task.FITTING, done, len(drops)):
            kept = ~dropped
            if kept.any() and not fitted.all():
                kept[~dropped] = ~redundant_columns(full.X.compress(kept, axis=1))
            if (df := contrasts * int(fitted.sum() - kept.sum())) <= 0:
                continue
            if (without := refits.deviance(kept) if kept.any() else null) is None:
                return RatioTests(by_name={}, no_tests="not converged")
            found[name] = RatioTest(df, max(0.0, without - deviance))
    whole = RatioTest(contrasts * int(fitted.sum()), max(0.0, null - deviance))
    return RatioTests(by_name=found, whole=whole)


def _obstacle(data: Dataset, model: LinearModel) -> NoTests | None:
    if model.remedy == "ridge" or (model.separation and model.separation.complete):
        return "separated"
    if model.options.lam:
        return "penalised"
    if model.options.balance:
        return "balanced"
    each = estimates.linear_seconds(len(data.train), len(model.schema.terms), len(model.theta))
    return "too slow" if each * len(data.features) > workload.UNASKED_SECONDS else None


def _drops(design: Design) -> dict[str, Bools]:
    """The terms that each test leaves out."""
    terms = design.schema.terms
    columns = {
        feature.name: np.array([place in term.features for term in terms])
        for place, feature in enumerate(design.schema.features)
    }
    return columns | {
        name: np.array([term.addition == name for term in terms])
        for name in dict.fromkeys(term.addition for term in terms if term.addition)
    }
