"""What a linear model's estimators and terms are called on screen, and warnings about its fit."""

import math
from collections.abc import Iterable

from core.linear.separation import Separation
from logitlab.features.linear.coefficients.estimates import Coefficient
from logitlab.features.linear.model import Estimator, LinearModel
from logitlab.kit.page import models_of
from logitlab.kit.study import Study
from logitlab.text.lists import listed
from logitlab.text.message import Message, Phrase, as_figure, say, say_count, sentences, verbatim
from logitlab.text.numbers import number

ESTIMATORS: dict[Estimator, Message] = {
    "ridge": say("ridge"),
    "lasso": say("lasso"),
    "elastic net": say("elastic net"),
    "Firth": say("Firth"),
    "light ridge": say("light ridge"),
    "weighted likelihood": say("weighted likelihood"),
    "maximum likelihood": say("maximum likelihood"),
}
NOT_CONVERGED = say(
    "The fit did not converge, so its numbers are approximate. Raise λ, lower the polynomial"
    " degree, or switch on Standardise."
)


def model_warnings(model: LinearModel) -> list[Message]:
    warnings = [] if model.converged else [NOT_CONVERGED]
    if not model.separation:
        return warnings
    separation = _separation_sentence(model.separation, model)
    return [sentences(separation, _remedy_sentence(model)), *warnings]


def brief_warnings(study: Study) -> list[Message]:
    """The models' warnings, with only a pointer to the tab that explains a separation."""
    models: list[LinearModel] = [fitted.model for fitted in models_of(study)]
    warnings = [] if all(model.converged for model in models) else [NOT_CONVERGED]
    if not models[0].separation:
        return warnings
    pointer = say(
        "The estimates are penalised, because of separation by {columns}. See Coefficients.",
        columns=listed(models[0].separating),
    )
    return [pointer, *warnings]


def _separation_sentence(separation: Separation, model: LinearModel) -> Message:
    count, columns = len(model.separating), listed(model.separating)
    rows = say_count("{count:,} training row", "{count:,} training rows", separation.rows)
    if separation.complete and separation.each_alone and count > 1:
        return say(
            "Complete separation: {columns} each predict the outcome perfectly in the training"
            " rows.",
            columns=columns,
        )
    if separation.complete:
        return say_count(
            "Complete separation: {columns} predicts the outcome perfectly in the training rows.",
            "Complete separation: {columns} together predict the outcome perfectly in the training"
            " rows.",
            count,
            columns=columns,
        )
    if separation.complete is None:
        return say(
            "Separation: at some values of {columns}, a class never occurs (at least {rows}).",
            columns=columns,
            rows=rows,
        )
    if model.isolated:
        return say(
            "Quasi-complete separation: {classes} can be told from the other classes without error"
            " by {columns}.",
            columns=columns,
            classes=listed(model.isolated),
        )
    return say(
        "Quasi-complete separation: at some values of {columns}, a class never occurs ({rows}).",
        columns=columns,
        rows=rows,
    )


def _remedy_sentence(model: LinearModel) -> Message:
    if model.remedy == "firth":
        return say(
            "Ordinary coefficients would be infinite, so Firth's estimates are shown instead."
        )
    return say(
        "Ordinary coefficients would be infinite, so a light ridge penalty (C = 1, λ = {lam}) is"
        " used.",
        lam=number(model.options.lam, 3),
    )


def parameter_names(terms: Iterable[str]) -> list[Phrase]:
    return [say("intercept"), *terms]


def step_text(row: Coefficient) -> Phrase:
    return as_figure(verbatim("+{amount}", amount=_step_with_unit(row)), value=row.step)


def _step_with_unit(row: Coefficient) -> Phrase:
    return row.feature.difference(_amount(row.step)) if row.feature else _amount(row.step)


def term_with_unit(row: Coefficient) -> Phrase:
    if row.blank_in is not None:
        return say("{column} is missing", column=row.blank_in)
    if row.of_levels:
        return row.term
    if row.ends and row.feature:
        low, high = (row.feature.shown(end, 4) for end in row.ends)
        return say("{term}, {high} against {low}", term=row.term, low=low, high=high)
    if not row.doublings:
        return say("{term}, per {amount}", term=row.term, amount=_step_with_unit(row))
    others = float(f"{row.step / math.log(2) ** row.doublings:.12g}")
    if others == 1:
        return say("{term}, per doubling", term=row.term)
    return say("{term}, per {amount} and per doubling", term=row.term, amount=_amount(others))


def _amount(step: float) -> str:
    """A step as text. One that someone may have typed is not rounded."""
    return number(step, 6 if float(f"{step:.6g}") == step else 3)
