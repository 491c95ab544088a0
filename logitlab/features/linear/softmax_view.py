"""Tables and sentences that work through softmax and one-vs-rest at one point."""

from collections.abc import Sequence

from core.arrays import Floats
from logitlab.features.linear.softmax import ProbabilitySteps, one_vs_rest_steps, softmax_steps
from logitlab.kit.blocks import Words
from logitlab.text.formula import formula
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, Phrase, as_figure, say, say_count, sentences, verbatim
from logitlab.text.numbers import number, percent
from logitlab.text.table import Cell, TextTable

SOFTMAX_FORMULA = (
    Words(say("Softmax: {formula}", formula=formula("P(k) = exp(zₖ) / (Σⱼ exp(zⱼ))")), "formula"),
    Words(say("All K logits are fitted together, so the probabilities sum to 1.")),
)
ONE_VS_REST_FORMULA = (
    Words(say("One-vs-rest: {formula}", formula=formula("P(k) = σ(zₖ) / (Σⱼ σ(zⱼ))")), "formula"),
    Words(
        say(
            "Each score σ(z) comes from a separate model. The largest wins, and dividing by their"
            " sum gives probabilities."
        )
    ),
)


def softmax_table(classes: Sequence[Phrase], logits: Floats, label: int | None) -> TextTable:
    steps = softmax_steps(logits)
    exponential = verbatim("exp(z − max z)") if steps.shifted else verbatim("exp z")
    header = [say("Class"), say("Logit z"), exponential, say("Probability")]
    rows = _rows(classes, steps)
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
        worked = formula("−Σ y·log p = −log {p} = {loss}", p=number(p), loss=number(loss))
        # A probability that is too small for a float has no logarithm to show.
        said.append(say("Cross-entropy = {loss}.", loss=worked if p else number(loss)))
    return softmax_table(classes, logits, label), sentences(*said)


def one_vs_rest_arithmetic(
    classes: Sequence[Phrase], logits: Floats, label: int | None
) -> tuple[TextTable, Message]:
    steps = one_vs_rest_steps(logits)
    said = [_winner(classes, steps), say("No model scores this point at 0.5 or more.")]
    if positive := [
        name for name, score in zip(classes, steps.scores, strict=True) if score >= 0.5
    ]:
        said[1] = say_count(
            "Only the {names} model scores this point at 0.5 or more.",
            "The {names} models each score this point at 0.5 or more.",
            len(positive),
            names=listed(positive),
        )
    if label is not None:
        said.append(say("Cross-entropy = {loss}.", loss=number(steps.losses[label])))
    header = [say("Class"), say("Logit z"), say("Raw score σ(z)"), say("Normalised")]
    return TextTable(header, _rows(classes, steps)), sentences(*said)


def _rows(classes: Sequence[Phrase], steps: ProbabilitySteps) -> list[list[Cell]]:
    total = steps.scores.sum()

    def share(k: int) -> Cell:
        p = float(steps.probabilities[k])
        if not total:  # every score is too small for a float
            return p
        values = {"score": number(steps.scores[k]), "total": number(total), "value": number(p)}
        return as_figure(formula("{score} / {total} = {value}", **values))

    rows: list[list[Cell]] = [
        [name, steps.logits[k], steps.scores[k], share(k)] for k, name in enumerate(classes)
    ]
    return [*rows, [say("Sum"), "", total, steps.probabilities.sum()]]


def _winner(classes: Sequence[Phrase], steps: ProbabilitySteps) -> Message:
    leaders = [classes[k] for k in steps.leaders]
    share = percent(float(steps.probabilities.max()))
    if len(leaders) > 1:
        return say("{leaders} tie with {share} each.", leaders=listed(leaders), share=share)
    return say("{leader} wins with {share}.", leader=quoted(leaders[0]), share=share)
