"""What is said of an opened model as a whole, and of the rows beside it."""

from collections.abc import Iterator

from analysis.boosting.replay import Replay, Rows, replay_of
from analysis.opened.model import Opened, outline_of
from analysis.study import Study
from data.dataset import Dataset
from text import counts
from text.lists import joined
from text.message import NOTHING, Message, say
from text.numbers import exact
from text.table import Cell, TextTable
from views.boosting.replay import replay_words
from views.opened.fitted import opened_of

WHOSE_ROWS: dict[Rows, Message] = {
    "training": say("The model learnt from these very rows, so new ones may do worse."),
    "part": say(
        "The figures are for these rows. The model may have learnt from some of them, so new ones"
        " may do worse."
    ),
    "other": say(
        "The figures are for these rows. The model's file cannot tell whether it learnt from any"
        " of them."
    ),
}


def size_sentence(opened: Opened) -> Message:
    trained = opened.trained
    return say(
        "The model has {trees}, up to {depth} deep, and predicts one of {classes} classes from"
        " {columns}.",
        trees=counts.trees(len(trained.ensemble.trees)),
        depth=outline_of(trained).depth,
        classes=trained.classes,
        columns=counts.columns(len(trained.names)),
    )


def what_it_lacks(data: Dataset) -> Message:
    if not data.has_rows:
        return say(
            "This is the model alone. Rows with its columns add its surface, effects and"
            " predictions, and their target adds evaluation."
        )
    if not data.has_target:
        return say("With no target, the model is not evaluated, and its classes go by number.")
    return NOTHING


def replay_in(study: Study) -> Replay:
    """It needs a target."""
    opened = opened_of(study)
    return replay_of(opened.trained, opened.model, study.data)


def how_it_grew(study: Study) -> Message:
    if study.data.has_target:
        return replay_words(replay_in(study))
    return say(
        "With its training rows and their target, each node also gets its residuals, its"
        " similarity and the splits that lost."
    )


def whose_rows(study: Study) -> Message:
    """What scores on them are worth."""
    return WHOSE_ROWS[replay_in(study).rows]


def facts_table(opened: Opened) -> TextTable:
    return TextTable([say("Property"), say("Value")], list(_facts(opened)))


def _facts(opened: Opened) -> Iterator[list[Cell]]:
    trained = opened.trained
    yield [say("Saved by"), f"XGBoost {trained.version}"]
    yield [say("Objective"), trained.objective]
    yield [say("Booster"), trained.booster]
    yield [say("Rounds saved"), f"{trained.rounds_saved:,}"]
    if trained.best_iteration is not None:
        yield [say("Best round"), f"{trained.best_iteration + 1:,}"]
    yield [say("Leaves in use"), f"{outline_of(trained).leaves:,}"]
    first = joined(map(exact, trained.ensemble.first_leaf), 12)
    if opened.model.several_classes:
        yield [say("First leaves, as logits"), first]
    else:
        yield [say("First leaf, as log-odds"), first]
    if trained.scale_pos_weight != 1:
        yield ["scale_pos_weight", exact(trained.scale_pos_weight)]
    yield [say("Columns"), joined(trained.names, 60)]
