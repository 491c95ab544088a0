"""What a linear model's estimators and terms are called on screen, and warnings about its fit."""

import math
from collections.abc import Iterable

from core.linear.separation import Separation
from logitlab.features.linear.coefficients.estimates import Coefficient
from logitlab.features.linear.model import Estimator, LinearModel
from logitlab.text.lists import listed
from logitlab.text.message import Message, Phrase, say, say_count, sentences, verbatim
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
    "The fit did not converge, so its numbers are approximate; raise λ, lower the degree or"
    " standardise."
)


def model_warnings(model: LinearModel) -> list[Message]:
    warnings = []
    if model.separation:
        warnings.append(
            sentences(_separation_sentence(model.separation, model), _remedy_sentence(model))
        )
    if not model.converged:
        warnings.append(NOT_CONVERGED)
    return warnings


def _separation_sentence(separation: Separation, model: LinearModel) -> Message:
    count, columns = len(model.separating), listed(model.separating)
    rows = say_count("{count:,} training row", "{count:,} training rows", separation.rows)
    if separation.complete and separation.each_alone and count > 1:
        return say(
            "Complete separation: {columns} each tell the classes apart without a single training"
            " error, so plain coefficients would grow without end.",
            columns=columns,
        )
    if separation.complete:
        return say_count(
            "Complete separation: {columns} tells the classes apart without a single training"
            " error, so plain coefficients would grow without end.",
            "Complete separation: {columns} tell the classes apart without a single training"
            " error, so plain coefficients would grow without end.",
            count,
            columns=columns,
        )
    if separation.complete is None:
        return say(
            "Separation: at least {rows} can be ruled out of some class for certain, from"
            " {columns}, so plain coefficients would grow without end.",
            columns=columns,
            rows=rows,
        )
    if model.isolated:
        return say_count(
            "Quasi-complete separation: {columns} tells {classes} from the other classes without"
            " error, so plain coefficients would grow without end.",
            "Quasi-complete separation: {columns} tell {classes} from the other classes without"
            " error, so plain coefficients would grow without end.",
            count,
            columns=columns,
            classes=listed(model.isolated),
        )
    return say_count(
        "Quasi-complete separation: {columns} tells for certain which class {rows} cannot have, so"
        " plain coefficients would grow without end.",
        "Quasi-complete separation: {columns} tell for certain which class {rows} cannot have, so"
        " plain coefficients would grow without end.",
        count,
        columns=columns,
        rows=rows,
    )


def _remedy_sentence(model: LinearModel) -> Message:
    if model.remedy == "firth":
        return say("Firth's estimates, which stay finite, are shown instead.")
    return say(
        "A light ridge (C = 1, λ = {lam}) is shown instead.", lam=number(model.options.lam, 3)
    )


def parameter_names(terms: Iterable[str]) -> list[Phrase]:
    return [say("intercept"), *terms]


def step_text(row: Coefficient) -> Phrase:
    return verbatim("+{amount}", amount=_step_with_unit(row))


def _step_with_unit(row: Coefficient) -> Phrase:
    return row.feature.difference(_amount(row.step)) if row.feature else _amount(row.step)


def term_with_unit(row: Coefficient) -> Phrase:
    if row.blank_in is not None:
        return say("{column} is blank", column=row.blank_in)
    if row.of_levels:
        return row.term
    if not row.doublings:
        return say("{term}, per {amount}", term=row.term, amount=_step_with_unit(row))
    others = float(f"{row.step / math.log(2) ** row.doublings:.12g}")
    if others == 1:
        return say("{term}, per doubling", term=row.term)
    return say("{term}, per {amount} and per doubling", term=row.term, amount=_amount(others))


def _amount(step: float) -> str:
    """A step as text. One that someone may have typed is not rounded."""
    return number(step, 6 if float(f"{step:.6g}") == step else 3)
