"""The arithmetic of softmax and of one-vs-rest at one point, and the softmax calculator."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from analysis import settings as S
from analysis.linear.multiclass import Normalising, one_vs_rest_steps, read_logits, softmax_steps
from analysis.settings.kinds import Changes
from analysis.study import Study
from core.arrays import Floats
from data.errors import DataError
from figures.common.bars import bar_figure
from figures.theme import MUTED
from text.formula import formula
from text.lists import listed, quoted
from text.message import Message, Phrase, as_figure, say, say_count, sentences, verbatim
from text.numbers import number, percent
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Words
from views.common.evaluation import SCORING
from views.controls import (
    Bound,
    Control,
    Menu,
    Slider,
    bind,
    usual,
)
from views.declaring import LESSONS, Tab, nothing

SOFTMAX_FORMULA = (
    Words(say("Softmax: {formula}", formula=formula("P(k) = exp(zₖ) / (Σⱼ exp(zⱼ))")), "formula"),
    Words(say("All K logits are fitted together, so the probabilities sum to 1.")),
)
ONE_VS_REST_FORMULA = (
    Words(say("One-vs-rest: {formula}", formula=formula("P(k) = σ(zₖ) / (Σⱼ σ(zⱼ))")), "formula"),
    Words(
        say(
            "Each score σ(z) comes from a fit of its own. The largest wins; dividing by their sum"
            " gives probabilities."
        )
    ),
)


MOST_SLIDERS = 5


def calculator_controls(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.LOGITS)
    with suppress(DataError):  # the view gives the reason
        logits = read_logits(study.settings[S.LOGITS] or "").tolist()
        if len(logits) <= MOST_SLIDERS:
            yield from (_logit_slider(logits, k) for k in range(len(logits)))
        bound = bind(S.ACTUAL_CLASS, _actual_class(study, len(logits)))
        numbers = range(1, len(logits) + 1)
        yield Menu(bound, numbers, _class_name, placeholder=say("not known"), may_be_empty=True)


def _logit_slider(logits: list[float], k: int) -> Slider:
    def changes(new: float) -> Changes:
        return {S.LOGITS: ", ".join(f"{z:.10g}" for z in (*logits[:k], new, *logits[k + 1 :]))}

    bound = Bound(
        key=f"{S.LOGITS.key}-{k + 1}",
        label=say("Logit of {label}", label=_class_name(k + 1)),
        help=say("One of the logits."),
        value=logits[k],
        changes=changes,
    )
    reach = max(5, math.ceil(abs(logits[k])))
    return Slider(bound, low=-reach, high=reach, step=0.1)


def _class_name(number: int) -> Message:
    return say("class {number}", number=number)


def _actual_class(study: Study, classes: int) -> int | None:
    actual = study.settings[S.ACTUAL_CLASS]
    return actual if actual and actual <= classes else None


def calculator(study: Study) -> list[Block]:
    logits = read_logits(study.settings[S.LOGITS] or "")
    names = [_class_name(k + 1) for k in range(len(logits))]
    probabilities = softmax_steps(logits).probabilities
    actual = _actual_class(study, len(logits))
    table, sentence = softmax_arithmetic(names, logits, actual and actual - 1)
    figures = [
        bar_figure(names, logits.tolist(), say("Logit z"), say("Class"), say("Logits in"), MUTED),
        bar_figure(
            names,
            probabilities.tolist(),
            say("Probability"),
            say("Class"),
            say("Probabilities out"),
        ),
    ]
    return [
        Words(sentence, "lead"),
        Charts(figures),
        Words(say("Add the same number to every logit and nothing changes.")),
        table,
        *SOFTMAX_FORMULA,
    ]


def softmax_table(classes: Sequence[Phrase], logits: Floats, label: int | None) -> TextTable:
    steps = softmax_steps(logits)
    exponential = verbatim("exp(z − max z)") if steps.shifted else verbatim("exp z")
    header, rows = (
        [say("Class"), say("Logit z"), exponential, say("Probability")],
        _rows(classes, steps),
    )
    if label is not None:
        header.append(say("One-hot y"))
        for k, row in enumerate(rows):
            row.append(int(k in (label, len(classes))))
    return TextTable(header, rows)


def softmax_arithmetic(
    classes: Sequence[Phrase], logits: Floats, label: int | None
) -> tuple[TextTable, Message]:
    steps = softmax_steps(logits)
    said = [_winner(classes, steps)]
    if label is not None:
        p, loss = steps.probabilities[label], steps.losses[label]
        if p:
            worked = formula("−Σ y·log p = −log {p} = {loss}", p=number(p), loss=number(loss))
            said.append(say("Cross-entropy = {loss}.", loss=worked))
        else:  # too small for a float
            said.append(say("Cross-entropy = {loss}.", loss=number(loss)))
    return softmax_table(classes, logits, label), sentences(*said)


def one_vs_rest_arithmetic(
    classes: Sequence[Phrase], logits: Floats, label: int | None
) -> tuple[TextTable, Message]:
    steps = one_vs_rest_steps(logits)
    said = [_winner(classes, steps)]
    if steps.claims:
        said.append(
            say_count(
                "The point is claimed, with a score of 0.5 or more, by {count:,} model.",
                "The point is claimed, with a score of 0.5 or more, by {count:,} models.",
                steps.claims,
            )
        )
    else:
        said.append(say("The point is claimed, with a score of 0.5 or more, by no model."))
    if label is not None:
        said.append(say("Cross-entropy = {loss}.", loss=number(steps.losses[label])))
    header = [say("Class"), say("Logit z"), say("Raw score σ(z)"), say("Normalised")]
    return TextTable(header, _rows(classes, steps)), sentences(*said)


def _rows(classes: Sequence[Phrase], steps: Normalising) -> list[list[Cell]]:
    total = steps.scores.sum()

    def share(k: int) -> Cell:
        p = float(steps.probabilities[k])
        if not total:  # every score is too small for a float
            return p
        values = {"score": number(steps.scores[k]), "total": number(total), "p": number(p)}
        return as_figure(formula("{score} / {total} = {p}", **values))

    rows: list[list[Cell]] = [
        [name, steps.logits[k], steps.scores[k], share(k)] for k, name in enumerate(classes)
    ]
    return [*rows, [say("Sum"), "", total, steps.probabilities.sum()]]


def _winner(classes: Sequence[Phrase], steps: Normalising) -> Message:
    leaders = [classes[k] for k in steps.leaders]
    share = percent(float(steps.probabilities.max()))
    if len(leaders) > 1:
        return say("{leaders} tie with {share} each.", leaders=listed(leaders), share=share)
    return say("{leader} wins with {share}.", leader=quoted(leaders[0]), share=share)


CALCULATOR_TAB = Tab[Study](
    label=say("Softmax calculator"),
    view=calculator,
    controls=calculator_controls,
    settings=(S.LOGITS, S.ACTUAL_CLASS),
    ignores=(*S.PREPARING, *S.LINEAR, *SCORING),
    warnings=nothing,
    group=LESSONS,
)
