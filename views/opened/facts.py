"""What is said of an opened model as a whole, and of the rows beside it."""

from collections.abc import Iterator

from analysis.opened.model import Opened, outline_of
from analysis.study import Study
from data.dataset import Dataset
from text import counts
from text.lists import joined
from text.message import NOTHING, Message, say
from text.numbers import exact
from text.table import Cell, TextTable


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
        return say(
            "These rows have no target, so the model is not evaluated, and its classes go by"
            " number."
        )
    return NOTHING


def whose_rows(study: Study) -> Message:
    return say("The figures are for these rows.")


def facts_table(opened: Opened) -> TextTable:
    return TextTable([say("In the model's file"), say("Value")], list(_facts(opened)))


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
