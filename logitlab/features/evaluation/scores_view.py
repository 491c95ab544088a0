"""Sentences on how often a model is right and how it was scored. They wait during a drag."""

from collections.abc import Callable, Iterator, Mapping

from logitlab.features.evaluation.scores import majority_score, score
from logitlab.kit import settings as S
from logitlab.kit.blocks import Beside, Block, Words
from logitlab.kit.model import Model, fold_models
from logitlab.kit.page import models_of
from logitlab.kit.study import Study
from logitlab.limits.cache import is_cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.splitting import PART_ROWS, REFITTED, Part
from logitlab.text import counts
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import percent

View = Callable[[Study], list[Block]]

WAITING = say("The held-out scores update when you release the slider…")
TOO_FEW = say("There are too few rows to hold any out, so performance on new data is unknown.")
BALANCED = say("The classes are balanced in training, but not in these scores.")


def is_waiting(study: Study, *models: Model) -> bool:
    """Whether a slider is moving, and the scores would take refits that slow its frames."""
    if study.before_drag is None or study.data.held_out not in REFITTED:
        return False
    return not all(is_cached(fold_models, study.data, model) for model in models)


def on_release(view: View) -> View:
    """Wraps a view of scores, so that it keeps its old picture while they wait, and says so."""

    def shown(study: Study) -> list[Block]:
        models = (fitted.model for fitted in models_of(study))
        if study.before_drag is None or not is_waiting(study, *models):
            return view(study)
        _, *picture = view(study.before_drag)
        return [Words(WAITING, "lead"), *picture]

    return shown


def how_scored(data: Dataset) -> Message:
    """Which rows the scores come from, and which model predicted them."""
    if not data.is_for_training:
        return weighting(data)
    if data.held_out == "training":
        return sentences(TOO_FEW, weighting(data))
    return sentences(_held_rows(data), grouping(data), weighting(data))


def _held_rows(data: Dataset) -> Message:
    rows, time = counts.rows(data.rows_of(data.held_out).cases), data.sampling.time_column
    if len(data.test) and time and data.sampling.groups is not None:
        return say(
            "The test rows are {rows} of the latest groups by {time}, which the model did not see.",
            rows=rows,
            time=quoted(time),
        )
    if len(data.test) and time:
        return say(
            "The test rows are the latest {rows} by {time}, which the model did not see.",
            rows=rows,
            time=quoted(time),
        )
    if len(data.test):
        return say("The model is scored on {rows} that it did not see.", rows=rows)
    if time:
        return say(
            "Scores come from the latest {rows} by {time}, predicted by a fit to the earlier rows."
            " The final model uses all rows.",
            rows=rows,
            time=quoted(time),
        )
    if len(data.scoring_folds) == 1:
        return say(
            "Scores come from {rows} held out at random, predicted by a fit to the others. The"
            " final model uses all rows.",
            rows=rows,
        )
    return say(
        "Each case is scored by a model that was fitted without it ({folds}-fold"
        " cross-validation). The final model uses all rows.",
        folds=len(data.scoring_folds),
    )


def how_folded(data: Dataset, folds: int) -> Message:
    """How the folds that choose a setting were cut."""
    time = data.sampling.time_column
    if time and data.sampling.groups is not None:
        cut = say(
            "The latest quarter of the training rows by {time} is split into {folds} folds. Each"
            " is predicted by a fit to the earlier rows of other groups.",
            folds=folds,
            time=quoted(time),
        )
    elif time:
        cut = say(
            "The later half of the training rows by {time} is split into {folds} periods. Each is"
            " predicted by a fit to the rows before it.",
            folds=folds,
            time=quoted(time),
        )
    else:
        cut = say(
            "This is stratified {folds}-fold cross-validation on the training rows.",
            folds=folds,
        )
    untouched = say("The test rows are not used.") if len(data.test) else NOTHING
    return sentences(cut, grouping(data), weighting(data), untouched)


def grouping(data: Dataset) -> Message:
    if column := data.sampling.group_column:
        return say("Rows with the same {column} are held out together.", column=quoted(column))
    return NOTHING if data.sampling.groups is None else say("Duplicate rows are held out together.")


def rows_heading(data: Dataset) -> Message:
    """The heading of a column of totals, which are sums of weights if there are any."""
    return say("Rows") if data.sampling.weights is None else say("Weighted rows")


def weighting(data: Dataset) -> Message:
    if column := data.sampling.weights_column:
        return say("Rows are weighted by {column}, scaled to a mean of 1.", column=quoted(column))
    return NOTHING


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
    if not data.is_for_training:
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
    is_shifted = any(model.reweights_classes for model in models)
    return is_shifted or min(losses) < majority_score(data).log_loss
