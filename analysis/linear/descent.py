"""Gradient descent on a Dataset: its course, its verdict, and the cost landscape it crosses."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis import settings as S
from analysis import workload
from analysis.cache import cached
from analysis.common.surface import Plane
from analysis.linear.matrix import LinearOptions, design_for
from analysis.linear.model import Method, linear_model, optimum, theta_of
from analysis.study import Study
from core import progress
from core.arrays import Floats
from core.linear.descent import CLOSE_ENOUGH, Descent, Verdict, gradient_descent
from core.linear.fit import OneVsRestFit
from core.linear.losses import sigmoid
from core.linear.separation import separated_pairs
from core.progress import Task
from data.dataset import Dataset
from text.numbers import number
from text.table import Cell, TextTable


@dataclass(frozen=True)
class Course:
    key: str
    options: LinearOptions
    rate: float
    names: tuple[str, ...]
    descent: Descent
    best_theta: Floats | None  # None under separation, where no optimum exists
    lowest_cost: float  # under separation, the limit that the cost approaches

    @property
    def steps(self) -> int:
        return len(self.descent.costs) - 1

    @property
    def gap(self) -> float:
        return float(self.descent.costs[-1] - self.lowest_cost)

    @property
    def verdict(self) -> Verdict | Literal["separated"]:
        verdict = self.descent.verdict(self.lowest_cost)
        return "separated" if self.best_theta is None and verdict != "diverged" else verdict

    def caption(self, step: int) -> str:
        cost = number(self.descent.costs[step], 6)
        if self.options.lam:
            return f"At step {step:,} the cost is {cost}, penalty included."
        return f"At step {step:,} the cost is {cost}."

    @property
    def advice(self) -> str:
        """About the whole run, whichever step is shown."""
        cost, lowest = number(self.descent.costs[-1], 6), number(round(self.lowest_cost, 8), 6)
        if self.verdict == "converged":
            too_high = np.flatnonzero(self.descent.costs - self.lowest_cost >= CLOSE_ENOUGH)
            return (
                f"Converged: from step {too_high.max(initial=-1) + 1:,} the cost is within"
                f" {CLOSE_ENOUGH:g} of its lowest, {lowest}."
            )
        if self.verdict == "separated":
            return (
                f"No optimum: the classes are separated, so the cost only nears {lowest} while θ"
                " grows without end. Add a penalty λ."
            )
        if self.verdict == "diverged":
            finding = (
                f"Diverged: the steps overshoot, and the run ends at step {self.steps:,} with a"
                f" cost of {cost} instead of {lowest}."
            )
            remedy = "Lower the learning rate."
        else:
            finding = (
                f"Still falling: the run ends at step {self.steps:,} with a cost of {cost}, and"
                f" could reach {lowest}."
            )
            remedy = "Take more steps or raise the learning rate."
        if self.options.standardise:
            return f"{finding} {remedy}"
        return f"{finding} {remedy} Or switch on Standardise."

    @property
    def rule(self) -> str:
        gradient = "mean(w·(h − y)·xⱼ)" if self.options.balance else "mean((h − y)·xⱼ)"
        if self.options.lam and self.options.mix < 1:
            gradient += " + λ(1 − a)·θⱼ"
        return f"θⱼ ← θⱼ − α × gradient, for all j at once, where gradient = {gradient}"

    def update(self, step: int) -> TextTable:
        """The update that leads to `step`."""
        step = max(step, 1)
        before, after = self.descent.thetas[step - 1 : step + 1, 0]
        gradient = self.descent.gradients[step - 1, 0]
        moved = before - self.rate * gradient
        shrinks = bool(self.options.lam * self.options.mix)
        rows: list[list[Cell]] = [
            [
                name,
                before[j],
                gradient[j],
                f"{number(before[j], 6)} − {number(self.rate)} × ({number(gradient[j], 6)})",
                moved[j],
                *[after[j]] * shrinks,
            ]
            for j, name in enumerate(self.names)
        ]
        header = [
            "Term",
            f"θ at step {step - 1:,}",
            "Gradient",
            "θ − α × gradient",
            *["Result"] * shrinks,
        ]
        last = f"θ at step {step:,}" + (", soft-thresholded" if shrinks else "")
        return TextTable([*header, last], rows, digits=6)


@cached
def courses(
    data: Dataset, options: LinearOptions, method: Method, rate: float, iterations: int
) -> list[Course]:
    """One course; or, for one-vs-rest, one for each class."""
    design, best = design_for(data, options), optimum(data, options, method)
    outputs = 1 if method == "logistic" else len(data.classes)
    seconds = iterations * workload.pass_seconds(len(design.X), design.X.shape[1], outputs)
    workload.check(seconds, f"{iterations:,} steps over {len(design.y):,} rows", "take fewer steps")
    remedied = linear_model(data, options, method).remedy is not None
    fits = best.models if isinstance(best, OneVsRestFit) else (best,)
    found = []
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
        key = f"{data.key} {options} {method} {rate} {iterations} {k}"
        names = ("intercept", *design.schema.names)
        # One class may part from the rest while the others do not.
        separated = remedied and separated_pairs(design.X, y, fit).any()
        best_theta = None if separated else theta_of(fit)
        found.append(Course(key, options, rate, names, descent, best_theta, float(fit.costs[-1])))
    return found


def frame_steps(last: int, chosen: int, most: int = 50) -> list[int]:
    """Steps to animate: every early one, where most happens, and ever fewer later."""
    spaced = np.arange(last + 1) if last <= most else np.geomspace(1, last, most).round()
    return sorted({0, chosen, *map(int, spaced)})


def surfaces_along(data: Dataset, plane: Plane, course: Course, steps: list[int]) -> list[Floats]:
    design = design_for(data, course.options)
    thetas = design.scaling.to_file_units(course.descent.thetas[steps, 0])
    positive = sigmoid(thetas[:, 1:] @ design.schema.transform(plane.grid()).T + thetas[:, :1])
    return [np.stack([1 - p, p], axis=-1).reshape(*plane.shape, 2) for p in positive]


def courses_of(study: Study, method: Method) -> list[Course]:
    settings = study.settings
    return courses(
        study.data, LinearOptions.of(settings), method, settings[S.RATE], settings[S.ITERATIONS]
    )


def shown_step(study: Study) -> int:
    last, wanted = courses_of(study, "logistic")[0].steps, study.settings[S.STEP]
    return last if wanted is None else min(wanted, last)
