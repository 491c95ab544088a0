"""The Cross-validation tab, which chooses λ."""

from collections.abc import Iterator
from functools import partial

from logitlab.features.evaluation.scores_view import how_folded
from logitlab.features.linear.settings import LAM, MIX
from logitlab.features.regularization.marker_view import move_marker
from logitlab.features.regularization.path import Path, marked_path
from logitlab.features.regularization.path_figure import validation_figure
from logitlab.features.regularization.settings import L1_RATIO, MARKER, SCALE
from logitlab.features.regularization.validation import Validation, validation_of
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Words, method_fold
from logitlab.kit.controls import Button, Control
from logitlab.kit.page import Tab, controls_of
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.text import counts
from logitlab.text.message import NOTHING, Message, say
from logitlab.text.numbers import number
from logitlab.text.table import Cell, TextTable

UNCONVERGED_FOLDS = say("Some folds did not converge at every λ, so the curve is approximate.")
BALANCED_FOLDS = say(
    "The classes are balanced in fitting, but not in the cross-validated log loss."
)


def validation(study: Study) -> list[Block]:
    (path, marker), result = marked_path(study), validation_of(study)
    choices = [
        (say("Best on the path"), result.best),
        (say("One-standard-error rule"), result.one_standard_error),
        (say("The marker"), marker),
    ]
    lams, cs = path.lams, path.positions("c")
    rows: list[list[Cell]] = [
        [name, lams[i], cs[i], result.mean[i], result.error[i], path.count_in_use(i)]
        for name, i in choices
    ]
    return [
        Words(_best_sentence(path, result), "lead"),
        Charts(
            [validation_figure(path, result, marker, study.settings[SCALE])],
            partial(move_marker, study),
        ),
        Words(_one_error_sentence(path, result)),
        Words(NOTHING if result.converged else UNCONVERGED_FOLDS, "warning"),
        TextTable(
            [say("Choice"), "λ", "C", say("Log loss"), say("Standard error"), say("Terms in use")],
            rows,
        ),
        Words(BALANCED_FOLDS if path.options.balance else NOTHING, "small"),
        *method_fold(how_folded(study.data, result.folds)),
    ]


def _best_sentence(path: Path, result: Validation) -> Message:
    lam = number(path.lams[result.best], 3)
    if result.best == len(path.lams) - 1:
        return say(
            "The cross-validated log loss is still falling at the weakest penalty tried, λ ="
            " {lam}, so a weaker one, or none, may be better.",
            lam=lam,
        )
    if result.best == 0:
        return say(
            "The cross-validated log loss is lowest at the strongest penalty tried, λ = {lam}, so"
            " no weaker penalty helps.",
            lam=lam,
        )
    return say("The cross-validated log loss is lowest at λ = {lam}.", lam=lam)


def _one_error_sentence(path: Path, result: Validation) -> Message:
    index = result.one_standard_error
    if index == result.best:
        return say("No stronger penalty on the path scores within one standard error of the best.")
    lam = number(path.lams[index], 3)
    count, at_best = path.count_in_use(index), path.count_in_use(result.best)
    if count < at_best:
        return say(
            "λ = {lam} gives a simpler model, with {terms} instead of {at_best:,}. It is the"
            " strongest penalty whose score is within one standard error of the best.",
            lam=lam,
            terms=counts.terms(count),
            at_best=at_best,
        )
    return say(
        "λ = {lam} is the strongest penalty whose score is within one standard error of the best."
        " It shrinks the coefficients more, but uses no fewer terms.",
        lam=lam,
    )


def _actions(study: Study) -> Iterator[Control]:
    result, (path, _) = validation_of(study), marked_path(study)
    page = "logistic" if len(study.data.classes) == 2 else "multiclass"
    choices = {
        say("Use the best λ on the model page"): result.best,
        say("Use the one-standard-error λ on the model page"): result.one_standard_error,
    }
    for label, index in choices.items():
        lam = min(float(path.lams[index]), LAM.high)
        changes: Changes = {LAM: lam, MIX: study.settings[L1_RATIO]}
        yield Button(label, changes, say("Opens it with this data and penalty."), opens=page)
    yield Button(
        say("Move the marker to the best λ"),
        {MARKER: float(path.lams[result.best])},
        say("The other tabs then show that model."),
    )


VALIDATION_TAB = Tab[Study](
    label=say("Cross-validation"),
    view=validation,
    controls=controls_of(SCALE),
    actions=_actions,
    acts_early=True,
    settings=(SCALE,),
    ignores=(S.THRESHOLD,),
)
