"""How often a model is right, in a sentence."""

from collections.abc import Iterator, Mapping

from analysis import settings as S
from analysis.common.evaluation import majority_score, score
from analysis.common.model import Model
from analysis.study import Study
from data.parts import PART_ROWS, Part
from text import counts
from text.message import NOTHING, Message, say, sentences
from text.numbers import percent
from views.blocks import Beside, Block, Words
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
    figures = _figures(study, model)
    return sentences(figures, _guess(study), *_conditions(study), how_scored(study.data))


def score_details(study: Study, model: Model) -> Message:
    """What `score_sentence` has to add under a headline from `accuracy_sentence`."""
    if is_waiting(study, model):
        return NOTHING
    method = NOTHING if study.data.held_out == "training" else how_scored(study.data)
    return sentences(_figures(study, model), *_conditions(study), method)


def scores_beside(study: Study, models: Mapping[Message, Model]) -> list[Block]:
    """Each model's held-out scores, under its own chart."""
    part = study.data.held_out
    if part == "training":
        return [Words(TOO_FEW)]
    if is_waiting(study, *models.values()):
        return []
    each = (
        say(
            "{model}: accuracy {accuracy} (log loss {loss:.3f}) on the {rows}.",
            model=name,
            rows=PART_ROWS[part],
            **_values(study, model, part),
        )
        for name, model in models.items()
    )
    notes = sentences(_guess(study), *_conditions(study), how_scored(study.data))
    return [Beside([[Words(sentence)] for sentence in each]), Words(notes)]


def _values(study: Study, model: Model, part: Part) -> dict[str, str | float]:
    found = score(study.data, model, part, study.threshold)
    return {"accuracy": percent(found.accuracy.value), "loss": found.log_loss}


def _figures(study: Study, model: Model) -> Message:
    data, values = study.data, _values(study, model, study.data.held_out)
    if data.given:
        rows = counts.rows(data.cases())
        return say("Accuracy {accuracy} (log loss {loss:.3f}) on all {rows}.", rows=rows, **values)
    if data.held_out == "training":
        return say("Training accuracy {accuracy} (log loss {loss:.3f}).", **values)
    trained = _values(study, model, "training")
    return say(
        "Accuracy {accuracy} (log loss {loss:.3f}) on the {rows}, and {training_accuracy} (log"
        " loss {training_loss:.3f}) in training.",
        rows=PART_ROWS[data.held_out],
        training_accuracy=trained["accuracy"],
        training_loss=trained["loss"],
        **values,
    )


def _guess(study: Study) -> Message:
    share = percent(majority_score(study.data).accuracy.value)
    return say("Always guessing the majority gets {share}.", share=share)


def _conditions(study: Study) -> Iterator[Message]:
    if study.threshold != 0.5 and len(study.data.classes) == 2:
        yield say("The threshold is {threshold:g}.", threshold=study.threshold)
    if study.settings[S.BALANCE]:
        yield BALANCED


def beats_guessing(study: Study, *models: Model) -> bool:
    """Whether any has a lower held-out log loss than giving every row the classes' shares."""
    data = study.data
    losses = (score(data, model, data.held_out, study.threshold).log_loss for model in models)
    # Balancing shifts every probability on purpose, which the log loss would count against it.
    is_shifted = study.settings[S.BALANCE] or study.settings[S.SCALE_POS_WEIGHT] != 1
    return is_shifted or min(losses) < majority_score(data).log_loss
