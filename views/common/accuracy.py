"""A model's accuracy and log loss, in a sentence."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.common.evaluation import majority_score, score
from analysis.common.model import Model
from analysis.study import Study
from data.parts import PART_ROWS
from text import counts
from text.message import Message, say, sentences
from text.numbers import percent
from views.common.held_out import TOO_FEW, WAITING, how_scored, is_waiting

BALANCED = say("The classes are balanced in training, but not in these scores.")


def accuracy_sentence(study: Study, model: Model) -> Message:
    """The short form of `score_sentence`, for a headline."""
    if study.data.held_out == "training":
        return TOO_FEW
    if is_waiting(study, model):
        return WAITING
    return say(
        "The model is right on {accuracy} of the {rows}; always guessing the majority gets"
        " {guess}.",
        accuracy=held_out_accuracy(study, model),
        rows=PART_ROWS[study.data.held_out],
        guess=percent(majority_score(study.data).accuracy.value),
    )


def held_out_accuracy(study: Study, model: Model) -> str:
    return percent(score(study.data, model, study.data.held_out, study.threshold).accuracy.value)


def score_sentence(study: Study, model: Model) -> Message:
    if is_waiting(study, model):
        return WAITING
    return sentences(*_score_sentences(study, model))


def _score_sentences(study: Study, model: Model) -> Iterator[Message]:
    data, guess = study.data, percent(majority_score(study.data).accuracy.value)
    found = score(data, model, data.held_out, study.threshold)
    values = {"accuracy": percent(found.accuracy.value), "loss": found.log_loss}
    if data.given:
        rows = counts.rows(data.cases())
        yield say("Accuracy {accuracy} (log loss {loss:.3f}) on all {rows}.", rows=rows, **values)
    elif data.held_out == "training":
        yield say("Training accuracy {accuracy} (log loss {loss:.3f}).", **values)
    else:
        trained = score(data, model, "training", study.threshold)
        yield say(
            "Accuracy {accuracy} (log loss {loss:.3f}) on the {rows}, and {training_accuracy} (log"
            " loss {training_loss:.3f}) in training.",
            rows=PART_ROWS[data.held_out],
            training_accuracy=percent(trained.accuracy.value),
            training_loss=trained.log_loss,
            **values,
        )
    yield say("Always guessing the majority gets {share}.", share=guess)
    if study.threshold != 0.5 and len(data.classes) == 2:
        yield say("The threshold is {threshold:g}.", threshold=study.threshold)
    if study.settings[S.BALANCE]:
        yield BALANCED
    yield how_scored(data)
