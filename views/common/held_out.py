"""How a model's scores were got, in words; and whether they wait for a slider's release."""

from collections.abc import Callable, Iterable, Iterator

from analysis.cache import is_cached
from analysis.common.held_out import fold_models
from analysis.common.model import Model
from analysis.study import Study
from data.dataset import Dataset
from data.parts import REFITTED
from text import counts
from text.lists import quoted
from text.message import NOTHING, Message, say, sentences
from views.blocks import Block, Words

View = Callable[[Study], list[Block]]

WAITING = say("The held-out scores follow when you let go…")
TOO_FEW = say("There are too few rows to hold any out, so nothing shows how new rows would do.")


def is_waiting(study: Study, *models: Model) -> bool:
    """Whether a slider is moving, and the scores would take refits that slow its frames."""
    if study.before_drag is None or study.data.held_out not in REFITTED:
        return False
    return not all(is_cached(fold_models, study.data, model) for model in models)


def on_release(view: View, models_of: Callable[[Study], Iterable[Model]]) -> View:
    """For a view that is all scores: while they wait, it keeps its picture and says so."""

    def shown(study: Study) -> list[Block]:
        if study.before_drag is None or not is_waiting(study, *models_of(study)):
            return view(study)
        _, *picture = view(study.before_drag)
        return [Words(WAITING, "lead"), *picture]

    return shown


def how_scored(data: Dataset) -> Message:
    """Which rows the scores come from, and which model predicted them."""
    if data.given:
        return weighting(data)
    if data.held_out == "training":
        return sentences(TOO_FEW, weighting(data))
    return sentences(*_held_rows(data), grouping(data), weighting(data))


def _held_rows(data: Dataset) -> Iterator[Message]:
    rows, time = counts.rows(data.rows_of(data.held_out).cases), data.sampling.time_column
    if len(data.test) and time and data.sampling.groups is not None:
        yield say(
            "The test rows are {rows} of the latest groups by {time}, which the model did not see.",
            rows=rows,
            time=quoted(time),
        )
    elif len(data.test) and time:
        yield say(
            "The test rows are the latest {rows} by {time}, which the model did not see.",
            rows=rows,
            time=quoted(time),
        )
    elif len(data.test):
        yield say("The model is scored on {rows} that it did not see.", rows=rows)
    elif time:
        yield say(
            "The model learns from every row. To score it, it is refitted to the earlier rows and"
            " predicts the latest {rows} by {time}.",
            rows=rows,
            time=quoted(time),
        )
    elif len(data.scoring_folds) == 1:
        yield say(
            "The model learns from every row. To score it, it is refitted without {rows}, drawn at"
            " random, and predicts those.",
            rows=rows,
        )
    else:
        yield say(
            "The model learns from every row. To score it, the rows are cut into {folds} folds, and"
            " each is predicted by a refit to the others (cross-validation).",
            folds=len(data.scoring_folds),
        )


def how_folded(data: Dataset, folds: int) -> Message:
    """How the folds that choose a setting were cut."""
    time = data.sampling.time_column
    if time and data.sampling.groups is not None:
        cut = say(
            "The latest quarter of the training rows by {time} is cut into {folds} folds, and each"
            " is predicted by a refit to the earlier rows of other groups.",
            folds=folds,
            time=quoted(time),
        )
    elif time:
        cut = say(
            "The later half of the training rows is cut into {folds} slices by {time}, and each is"
            " predicted by a refit to the rows before it.",
            folds=folds,
            time=quoted(time),
        )
    else:
        cut = say(
            "The training rows are cut into {folds} stratified folds, and each is predicted by a"
            " refit to the others.",
            folds=folds,
        )
    untouched = say("Test rows play no part.") if len(data.test) else NOTHING
    return sentences(cut, grouping(data), weighting(data), untouched)


def grouping(data: Dataset) -> Message:
    if column := data.sampling.group_column:
        return say("Rows with the same {column} are held out together.", column=quoted(column))
    return (
        NOTHING if data.sampling.groups is None else say("Copies of a row are held out together.")
    )


def rows_heading(data: Dataset) -> Message:
    """For a column of totals, which are sums of weights if there are any."""
    return say("Rows") if data.sampling.weights is None else say("Weighted rows")


def weighting(data: Dataset) -> Message:
    if column := data.sampling.weights_column:
        return say("Rows are weighted by {column}, scaled to a mean of 1.", column=quoted(column))
    return NOTHING
