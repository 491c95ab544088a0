"""A model's accuracy and log loss, in a sentence."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.common.evaluation import held_out, majority_score, scores
from analysis.common.model import Model
from analysis.study import Study
from data.parts import PART_ROWS
from text import counts
from text.message import Message, say, sentences
from text.numbers import percent


def accuracy_sentence(study: Study, model: Model) -> Message:
    """The short form of `score_sentence`."""
    return say(
        "The model is right on {accuracy} of the {rows}; always guessing the majority gets"
        " {guess}.",
        accuracy=held_out_accuracy(study, model),
        rows=PART_ROWS[held_out(study.data)],
        guess=percent(majority_score(study.data).accuracy.value),
    )


def held_out_accuracy(study: Study, model: Model) -> str:
    found = scores(study.data, model, study.threshold)
    return percent(found[held_out(study.data)].accuracy.value)


def score_sentence(study: Study, model: Model) -> Message:
    return sentences(*_score_sentences(study, model))


def _score_sentences(study: Study, model: Model) -> Iterator[Message]:
    found = scores(study.data, model, study.threshold)
    first, guess = next(iter(found.values())), percent(majority_score(study.data).accuracy.value)
    values = {"accuracy": percent(first.accuracy.value), "loss": first.log_loss}
    if study.data.given:
        yield say(
            "Accuracy {accuracy} (log loss {loss:.3f}) on all {rows}.",
            rows=counts.rows(study.data.cases()),
            **values,
        )
        yield say("Always guessing the majority gets {share}.", share=guess)
    elif test := found.get("test"):
        yield say(
            "Training accuracy {accuracy} (log loss {loss:.3f}), test accuracy {test_accuracy} (log"
            " loss {test_loss:.3f}).",
            test_accuracy=percent(test.accuracy.value),
            test_loss=test.log_loss,
            **values,
        )
        yield say("Always guessing the majority gets {share} of the test rows.", share=guess)
    else:
        yield say(
            "Training accuracy {accuracy} (log loss {loss:.3f}); no rows are held out, so these are"
            " training scores.",
            **values,
        )
        yield say("Always guessing the majority gets {share}.", share=guess)
    if study.threshold != 0.5 and len(study.data.classes) == 2:
        yield say("The threshold is {threshold:g}.", threshold=study.threshold)
    if study.settings[S.BALANCE]:
        yield say("The classes are balanced in training, but not in these scores.")
