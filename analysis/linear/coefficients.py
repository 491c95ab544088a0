"""The coefficient table: estimates against the reference class, their errors and odds ratios."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.cache import cached
from analysis.linear.matrix import design_for
from analysis.linear.model import LinearModel
from core.arrays import Floats
from core.linear.inference import Z_95, Likelihood, p_values, standard_errors
from core.linear.losses import losses_and_probabilities, targets_for
from data.dataset import Dataset
from text.numbers import number, ratio, round_step
from text.table import Cell, TextTable

MOST_PARAMETERS = 3000
PENALISED = (
    "A penalty pulls estimates towards zero on purpose, so the usual standard errors and p-values"
    " would be wrong and are not shown."
)
WEIGHTED = (
    "Balancing treats rows as more or fewer than they are, so the usual standard errors and"
    " p-values would be wrong and are not shown."
)
FIRTH = "These are Firth's estimates. Their Wald intervals are rough for the separating columns."


@dataclass(frozen=True)
class Coefficient:
    label: int  # the class
    term: str
    estimate: float
    std_error: float | None
    step: float  # the change that the odds ratio is for
    per: str
    weight: float = 0.0  # the size of its effect over one standard deviation

    @property
    def z(self) -> float | None:
        return self.estimate / self.std_error if self.std_error else None

    @property
    def p(self) -> float | None:
        return None if self.z is None else float(p_values(np.array(self.z)))

    @property
    def log_ratio(self) -> float:
        return self.estimate * self.step

    @property
    def log_interval(self) -> tuple[float, float] | None:
        if self.std_error is None:
            return None
        reach = Z_95 * self.std_error * abs(self.step)
        return self.log_ratio - reach, self.log_ratio + reach


@dataclass(frozen=True)
class Coefficients:
    rows: tuple[Coefficient, ...]
    classes: tuple[str, ...]
    remark: str

    def of_class(self, label: int) -> "Coefficients":
        return replace(self, rows=tuple(row for row in self.rows if row.label == label))

    def table(self) -> TextTable:
        tested = self.rows[0].std_error is not None
        several = len({row.label for row in self.rows}) > 1
        header = ["Class"] * several + ["Term", "Estimate"] + ["Std. error", "z", "p"] * tested
        lines = []
        for row in self.rows:
            line: list[Cell] = [*[self.classes[row.label]] * several, row.term, row.estimate]
            if row.p is not None:
                line += [row.std_error, row.z, "< 0.0001" if row.p < 1e-4 else f"{row.p:.4f}"]
            line += [ratio(row.log_ratio) if row.per else ""]
            if row.log_interval:
                line += [" to ".join(map(ratio, row.log_interval)) if row.per else ""]
            lines.append([*line, row.per])
        return TextTable([*header, "Odds ratio", *["95% interval"] * tested, "For"], lines)


def natural_step(model: LinearModel, term: int) -> float:
    """One unit, unless the whole column spans less than that."""
    span = model.scaling.span[term]
    return 1.0 if span >= 1 else round_step(span / 2)


def reference_level(model: LinearModel, term: int) -> str:
    grouping = model.schema.groupings[model.schema.terms[term].feature]
    return grouping.names[grouping.reference]


@cached
def coefficients(data: Dataset, model: LinearModel, per_deviation: bool = False) -> Coefficients:
    single = len(model.theta) == 1
    theta = model.theta if single else model.theta - model.theta[data.reference]
    errors, remark = _errors(data, model)
    steps, wording = [1.0], [""]
    for j, term in enumerate(model.schema.terms):
        if term.group is not None:
            steps.append(1.0)
            wording.append(f"against {reference_level(model, j)}")
        else:
            steps.append(
                float(model.scaling.deviation[j]) if per_deviation else natural_step(model, j)
            )
            wording.append(f"+{number(steps[-1], 3)}")
    rows = tuple(
        Coefficient(
            1 if single else k,
            name,
            float(theta[k, j]),
            None if errors is None else float(errors[k, j]),
            steps[j],
            wording[j],
            float(abs(theta[k, j]) * model.scaling.deviation[j - 1]) if j else 0.0,
        )
        for k in range(len(theta))
        if single or k != data.reference
        for j, name in enumerate(["intercept", *model.schema.names])
    )
    return Coefficients(rows, data.classes, remark)


def _errors(data: Dataset, model: LinearModel) -> tuple[Floats | None, str]:
    if model.options.lam:
        return None, PENALISED
    if model.options.balance:
        return None, WEIGHTED
    if model.theta.size > MOST_PARAMETERS:
        return (
            None,
            f"Standard errors are not computed for more than {MOST_PARAMETERS:,} coefficients.",
        )
    design = design_for(data, model.options)
    X = design.X * design.scaling.scale
    X += design.scaling.shift
    try:
        errors = standard_errors(X, design.y, model.theta, data.reference)
    except np.linalg.LinAlgError:
        return None, "The columns are too nearly alike for standard errors to be computed."
    return errors, FIRTH if model.remedy else ""


@cached
def likelihood(data: Dataset, model: LinearModel) -> Likelihood:
    y = data.y[data.train]
    targets = targets_for(y, max(2, len(model.theta)))
    logits = model.logits(data.values, data.train)
    if len(logits) == 2:
        logits = logits[1:] - logits[:1]
    losses, _ = losses_and_probabilities(logits, targets)
    return Likelihood.of(y, float(losses.mean()), (len(data.classes) - 1) * model.theta.shape[1])


def fit_summary(data: Dataset, model: LinearModel) -> TextTable:
    fit = likelihood(data, model)
    # AIC counts every coefficient as free, which under a penalty they are not.
    aic: Cell = fit.aic
    if model.options.lam:
        aic = "not defined under a penalty"
    elif model.options.balance:  # nor is this the highest likelihood, which AIC assumes
        aic = "not defined with balancing"
    return TextTable(
        [
            "Training rows",
            "Log-likelihood",
            "Deviance",
            "Null deviance",
            "AIC",
            "McFadden's pseudo-R²",
        ],
        [
            [
                len(data.train),
                fit.log_likelihood,
                fit.deviance,
                fit.null_deviance,
                aic,
                f"{fit.pseudo_r2:.4f}",
            ]
        ],
        digits=6,
    )


def class_vectors(data: Dataset, model: LinearModel) -> TextTable:
    names = ["intercept", *model.schema.names]
    return TextTable(
        ["Term", *data.classes],
        [[name, *row] for name, row in zip(names, model.theta.T, strict=True)],
    )
