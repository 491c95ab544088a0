"""Runs of gradient descent on a Dataset, their single updates, and the cost around them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import progress
from core.arrays import Floats
from core.linear.descent import CLOSE_ENOUGH, Descent, Verdict, gradient_descent
from core.linear.fit import OneVsRestFit, theta_of
from core.linear.losses import cross_entropy, sigmoid
from core.linear.penalties import ElasticNet
from core.linear.separation import separated_pairs
from core.progress import Task
from logitlab.features.linear.design_matrix import LinearOptions, design_for
from logitlab.features.linear.model import Method, linear_model, plain_fit
from logitlab.features.linear.settings import ITERATIONS, RATE, STEP
from logitlab.kit import estimates
from logitlab.kit.plane import Plane
from logitlab.kit.study import Study
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import say

ANIMATION_FRAMES = 50
LANDSCAPE_ROWS = 2000


@dataclass(frozen=True)
class Update:
    before: Floats
    gradient: Floats
    moved: Floats  # by the gradient alone
    after: Floats  # once lasso has soft-thresholded that


@dataclass(frozen=True, kw_only=True)
class DescentRun:
    """One model's gradient descent, with the optimum that it should reach."""

    key: str
    options: LinearOptions
    rate: float
    terms: tuple[str, ...]
    weighted: bool
    descent: Descent
    best_theta: Floats | None  # None under separation, where no optimum exists
    lowest_cost: float  # under separation, the limit that the cost approaches

    @property
    def steps(self) -> int:
        return len(self.descent.costs) - 1

    @property
    def gap(self) -> float:
        """How far above its lowest value the cost ends."""
        return float(self.descent.costs[-1] - self.lowest_cost)

    @property
    def verdict(self) -> Verdict | Literal["separated"]:
        verdict = self.descent.verdict(self.lowest_cost)
        return "separated" if self.best_theta is None and verdict != "diverged" else verdict

    @property
    def converged_from(self) -> int:
        """The step from which the cost stays close enough to its lowest."""
        too_high = np.flatnonzero(self.descent.costs - self.lowest_cost >= CLOSE_ENOUGH)
        return int(too_high.max(initial=-1)) + 1

    def update(self, step: int) -> Update:
        """The update that leads to `step`, which is at least 1."""
        before, after = self.descent.thetas[step - 1 : step + 1, 0]
        gradient = self.descent.gradients[step - 1, 0]
        return Update(before, gradient, moved=before - self.rate * gradient, after=after)


@cached
def descent_runs(
    data: Dataset, options: LinearOptions, method: Method, rate: float, iterations: int
) -> list[DescentRun]:
    """One run; or, for one-vs-rest, one for each class."""
    design, best = design_for(data, options), plain_fit(data, options, method)
    outputs = 1 if method == "logistic" else len(data.classes)
    seconds = iterations * estimates.pass_seconds(len(design.X), design.X.shape[1], outputs)
    work = say("{steps:,} steps over {rows:,} rows", steps=iterations, rows=len(design.y))
    jobs.check_duration(seconds, work, say("take fewer steps"))
    remedied = linear_model(data, options, method).remedy is not None
    fits = best.models if isinstance(best, OneVsRestFit) else (best,)
    runs = []
    for k, fit in enumerate(fits):
        y = (design.y == k).astype(np.intp) if len(fits) > 1 else design.y
        with progress.step_of(Task.DESCENDING, k, len(fits)):
            descent = gradient_descent(
                design.X,
                y,
                learning_rate=rate,
                iterations=iterations,
                lam=options.lam,
                l1_ratio=options.mix,
                weights=design.weights,
                use_softmax=method == "softmax",
            )
        # One class may be separated from the rest while the others are not.
        separated = remedied and separated_pairs(design.X, y, fit, design.rows.weights).any()
        run = DescentRun(
            key=f"{data.key} {options} {method} {rate} {iterations} {k}",
            options=options,
            rate=rate,
            terms=tuple(design.schema.names),
            weighted=options.balance or design.rows.case_weights is not None,
            descent=descent,
            best_theta=None if separated else theta_of(fit),
            lowest_cost=float(fit.costs[-1]),
        )
        runs.append(run)
    return runs


def runs_of(study: Study, method: Method) -> list[DescentRun]:
    settings, options = study.settings, LinearOptions.of(study.settings)
    return descent_runs(study.data, options, method, settings[RATE], settings[ITERATIONS])


def run_of(study: Study, method: Method) -> DescentRun:
    """The only run of logistic regression or of softmax."""
    (run,) = runs_of(study, method)
    return run


def shown_step(study: Study) -> int:
    last, wanted = run_of(study, "logistic").steps, study.settings[STEP]
    return last if wanted is None else min(wanted, last)


def frame_steps(last: int, chosen: int) -> list[int]:
    """Steps to animate: every early one, where most happens, and ever fewer later."""
    spaced = (
        np.arange(last + 1)
        if last <= ANIMATION_FRAMES
        else np.geomspace(1, last, ANIMATION_FRAMES).round()
    )
    return sorted({0, chosen, *map(int, spaced)})


def surfaces_along(data: Dataset, plane: Plane, run: DescentRun, steps: list[int]) -> list[Floats]:
    design = design_for(data, run.options)
    thetas = design.scaling.to_file_units(run.descent.thetas[steps, 0])
    positive = sigmoid(thetas[:, 1:] @ design.schema.transform(plane.grid()).T + thetas[:, :1])
    return [np.stack([1 - p, p], axis=-1).reshape(*plane.shape, 2) for p in positive]


@dataclass(frozen=True)
class Landscape:
    """The cost over two parameters, with the others fixed."""

    parameters: tuple[int, int]  # places in θ, where 0 is the intercept
    terms: tuple[str, ...]
    across: Floats
    up: Floats
    costs: Floats
    sampled: bool  # the costs are from a sample of the rows


@cached
def descent_landscape(data: Dataset, run: DescentRun, axes: tuple[int, ...]) -> Landscape:
    """The cost over the axes' coefficients, around the path. With one axis, the intercept joins."""
    design = design_for(data, run.options)
    sources = design.schema.sources.tolist()
    places = [1 + sources.index(axis) for axis in axes if axis in sources]
    first, second = places if len(places) == 2 else (0, next(iter(places), 1))
    path = run.descent.thetas[:, 0]
    centre = path[-1] if run.best_theta is None else run.best_theta[0]
    # A run that flies off would otherwise shrink the bowl to a dot.
    radius = 6 * np.abs(centre).max()
    near = np.clip(path, centre - radius - 1, centre + radius + 1)
    seen = np.vstack([near, centre])[:, [first, second]]
    margin = 0.35 * np.maximum(np.ptp(seen, axis=0), 0.3 * np.ptp(seen, axis=0).max() + 1e-9)
    window = np.array([seen.min(axis=0) - margin, seen.max(axis=0) + margin]).T
    across, up = (np.linspace(low, high, 41) for low, high in window)

    sample = design.sample(LANDSCAPE_ROWS)
    X = np.column_stack([np.ones(len(sample.y)), sample.X])
    penalty = ElasticNet.of(run.options.lam, run.options.mix, np.ones(len(centre) - 1), 1)
    costs, thetas = np.empty((len(up), len(across))), np.tile(centre, (len(across), 1))
    thetas[:, first] = across
    for line, value in zip(costs, up, strict=True):
        thetas[:, second] = value
        line[:] = np.average(cross_entropy(thetas @ X.T, sample.y), axis=1, weights=sample.weights)
        line += [penalty.value(each[None]) for each in thetas]
    terms, sampled = tuple(design.schema.names), sample.cases < design.cases
    return Landscape((first, second), terms, across, up, costs, sampled)
