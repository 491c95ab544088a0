"""The pinned and the current model on the same rows: scores, and rows whose class changes."""

from collections.abc import Iterator, Mapping

import numpy as np

from core import metrics
from logitlab.features.compare.differences import (
    Difference,
    Gaps,
    Measure,
    Predictions,
    differences,
    predictions_by,
)
from logitlab.features.compare.differences_view import difference_table, gaps_table
from logitlab.features.pin.changes import changed_cases, pinned_predictions
from logitlab.features.scoring.listing import identifiers
from logitlab.kit.blocks import Block, Words
from logitlab.kit.page import models_of, warnings_of
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text.message import NOTHING, Message, Phrase, say, verbatim
from logitlab.text.numbers import fixed, percent

TITLES = (say("Pinned model"), say("Current model"))
NOT_COMPARABLE = say(
    "The two models do not have the same rows and classes, so their predictions are not compared."
)


def arrow(before: Phrase, after: Phrase) -> Message:
    return verbatim("{before} → {after}", before=before, after=after)


def paired_predictions(pinned: AnyStudy, study: AnyStudy) -> dict[Message, list[Predictions]]:
    """The pinned and the current predictions of each of the page's models, by its title."""
    return {
        now.title: [
            pinned_predictions(pinned, before.model, study),
            predictions_by(study.data, now.model, study.threshold),
        ]
        for before, now in zip(models_of(pinned), models_of(study), strict=True)
    }


def pinned_warnings(pinned: AnyStudy, study: AnyStudy) -> Iterator[Block]:
    """The warnings about the pinned model that the page does not give about the current one."""
    for warning in warnings_of(pinned):
        if warning not in warnings_of(study):
            yield Words(say("Pinned model: {warning}", warning=warning), "warning")


def score_change(data: Dataset, pinned: Predictions, current: Predictions) -> Message:
    """Both models' accuracy and log loss, and whether the latter differs by more than chance."""
    rows, both = data.rows_of(data.held_out), (pinned, current)
    accuracies = (rows.mean(1.0 * (each.classes == rows.y)).value for each in both)
    values = {"rows": PART_ROWS[data.held_out], "accuracy": arrow(*map(percent, accuracies))}
    if np.array_equal(pinned.logs, current.logs):
        return say("On the {rows}: accuracy {accuracy}, from the same probabilities.", **values)
    losses = (rows.mean(metrics.log_losses(rows.y, each.logs)).value for each in both)
    values["loss"] = arrow(*(fixed(each, 3) for each in losses))
    if (loss := differences(data, pinned, current).get("log loss")) is None:
        return say("On the {rows}: accuracy {accuracy}, log loss {loss}.", **values)
    return {
        0: say("On the {rows}: accuracy {accuracy}, log loss {loss} (clearly worse).", **values),
        1: say("On the {rows}: accuracy {accuracy}, log loss {loss} (clearly better).", **values),
        None: say("On the {rows}: accuracy {accuracy}, log loss {loss} (may be chance).", **values),
    }[loss.winner]


def advantage_table(found: Mapping[Measure, Difference]) -> list[Block]:
    return difference_table(found, TITLES, say("The current model's advantage (95% interval)"))


def class_change(data: Observations, pinned: Predictions, current: Predictions) -> Message:
    some, count = changed_cases(pinned, current)
    rows = PART_ROWS[data.held_out if isinstance(data, Dataset) else "all"]
    if not some:
        return say(
            "The predicted class is the same for all {count:,} {rows}.", count=count, rows=rows
        )
    return say(
        "The predicted class changes for {some:,} of the {count:,} {rows}.",
        some=some,
        count=count,
        rows=rows,
    )


def changed_rows(study: AnyStudy, gaps: Gaps, most: int) -> list[Block]:
    """The table of the rows whose class changes. `gaps` list at most `most` of them."""
    if not len(gaps.listed):
        return []
    data, table = study.data, study.table
    numbers = data.row_numbers[gaps.places[gaps.listed]].tolist()
    names = [
        (column.name, [table.cell(column, number) for number in numbers])
        for column in identifiers(table, study.columns_in_use)[:1]
    ]
    moves = [arrow(data.classes[a], data.classes[b]) for a, b in gaps.classes[:, gaps.listed].T]
    cut = say("These are the {most:,} whose probability changes most.", most=most)
    return [
        Words(cut if len(gaps.listed) == most else NOTHING),
        gaps_table(data, gaps, TITLES, [*names, (say("Predicted class"), moves)]),
    ]
