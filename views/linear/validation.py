"""Choosing λ by cross-validation."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.linear.marker import marked_path
from analysis.linear.path import Path
from analysis.linear.validation import Validation, validation_of
from analysis.settings.kinds import Changes
from analysis.study import Study
from figures.linear.path import (
    validation_figure,
)
from text.counts import counted
from text.message import say
from text.numbers import number
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Words
from views.controls import (
    Button,
    Control,
    usual,
)
from views.linear.marker import move_marker

BALANCED_FOLDS = (
    "The classes are balanced in fitting, but the held-out loss counts every row the same."
)


def fold_controls(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.SCALE)
    yield usual(study.settings, S.FOLDS, 200)


def validation(study: Study) -> list[Block]:
    (path, marker), found = marked_path(study), validation_of(study)
    rows: list[list[Cell]] = [
        [
            name,
            path.lams[i],
            path.positions("c")[i],
            found.mean[i],
            found.error[i],
            int(path.in_use(i).sum()),
        ]
        for name, i in (
            ("Best on the path", found.best),
            ("One standard error", found.one_standard_error),
            ("The marker", marker),
        )
    ]
    return [
        Charts(
            [validation_figure(path, found, marker, study.settings[S.SCALE])],
            partial(move_marker, study),
        ),
        Words(f"{_best_sentence(path, found)} {_one_error_sentence(path, found)}", "lead"),
        Words(
            "Some folds did not converge at every λ, so the curve is approximate."
            * (not found.converged),
            "warning",
        ),
        TextTable(["Choice", "λ", "C", "Log loss", "Standard error", "Terms in use"], rows),
        Words(
            f"{found.folds} stratified folds of the training rows; each fills and scales from its"
            " own rows. Test rows play no part.",
            "small",
        ),
        Words(BALANCED_FOLDS if path.options.balance else "", "small"),
    ]


def _best_sentence(path: Path, found: Validation) -> str:
    lam = number(path.lams[found.best], 3)
    if found.best == len(path.lams) - 1:
        return (
            f"The held-out loss is still falling where the path ends, at λ = {lam}, so a weaker"
            " penalty, or none, may be better still."
        )
    if found.best == 0:
        return (
            f"The held-out loss is lowest where the path starts, at λ = {lam}, so no weaker penalty"
            " helps."
        )
    return f"The held-out loss is lowest at λ = {lam}."


def _one_error_sentence(path: Path, found: Validation) -> str:
    index = found.one_standard_error
    if index == found.best:
        return "No stronger penalty on the path comes within one standard error of that."
    lam, terms, at_best = number(path.lams[index], 3), path.in_use(index), path.in_use(found.best)
    if terms.sum() < at_best.sum():
        return (
            f"The strongest penalty within one standard error of that, λ = {lam}, gives a simpler"
            f" model that is about as good: {counted(int(terms.sum()), 'term')} instead of"
            f" {at_best.sum():,}."
        )
    return (
        f"The strongest penalty within one standard error of that, λ = {lam}, is about as good. It"
        " shrinks the coefficients more, but uses no fewer terms."
    )


def take_to_model_page(study: Study) -> Iterator[Control]:
    found, (path, _) = validation_of(study), marked_path(study)
    page = "logistic" if len(study.data.classes) == 2 else "multiclass"
    choices = {
        say("Use the best λ on the model page"): found.best,
        say("Use the one-standard-error λ on the model page"): found.one_standard_error,
    }
    for label, index in choices.items():
        lam = min(float(path.lams[index]), S.LAM.high)
        changes: Changes = {S.LAM: lam, S.MIX: study.settings[S.L1_RATIO]}
        yield Button(label, changes, say("Opens it with this data and penalty."), opens=page)
    yield Button(
        say("Move the marker to the best λ"),
        {S.MARKER: float(path.lams[found.best])},
        say("The other tabs then show that model."),
    )
