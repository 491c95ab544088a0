"""Predictions as CSV: of the first file, of a new file, and of the Predictions tab's list."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from core.arrays import Array
from core.metrics import predicted_classes
from logitlab.errors import DataError
from logitlab.export.spreadsheet import arrow_csv, columns_csv, distinct_names
from logitlab.features.scoring.listing import Listing, listed_source, listing_of
from logitlab.features.scoring.new_rows_view import cell_notes, evaluation_notes, reading_notes
from logitlab.features.scoring.scored import contributions_of, scored_by
from logitlab.features.scoring.settings import RANKING
from logitlab.kit.model import Model, fold_models, predictions
from logitlab.kit.page_model import Download
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.splitting import REFITTED
from logitlab.reading.table import Table
from logitlab.text.escaping import spreadsheet_safe
from logitlab.text.message import Message, say


def scored_frame(
    study: AnyStudy, model: Model, table: Table, *, contributions: bool = False
) -> pd.DataFrame:
    """A new file's own columns, as text, and then its predictions."""
    frame: pd.DataFrame = _scored_table(
        study, model, table, contributions=contributions
    ).to_pandas()
    return frame


def scored_csv(
    study: AnyStudy, model: Model, table: Table, *, contributions: bool = False
) -> bytes:
    return arrow_csv(_scored_table(study, model, table, contributions=contributions))


def scoring_notes(study: AnyStudy, model: Model, table: Table) -> list[Message]:
    return [
        *reading_notes(study, table),
        *cell_notes(study, model, scored_by(study, model, table).rows),
        *evaluation_notes(study, model, table),
    ]


def _scored_table(study: AnyStudy, model: Model, table: Table, *, contributions: bool) -> pa.Table:
    """The file's columns and its predictions. An added name that it already has gets a number."""
    scored, classes = scored_by(study, model, table), study.data.classes
    predicted = pa.array(classes).take(predicted_classes(scored.probabilities, study.threshold))
    names = [*table.columns, "predicted", *(f"P({name})" for name in classes)]
    columns = [*(each.text for each in table.columns.values()), predicted, *scored.probabilities.T]
    if contributions:
        names += [*(f"shap({each.name})" for each in model.schema.features), "shap(base)"]
        columns += list(contributions_of(study.data, model, scored).T)
    return pa.table(columns, names=distinct_names(names))


def predictions_csv(study: AnyStudy, model: Model) -> bytes:
    """The rows in use and those that have no target, in the file's order."""
    held_out = _held_out(study.data, model) if isinstance(study, Study) else ()
    frame = _frame(study, listing_of(study, model, "used"), held_out)
    if len(unlabelled := _frame(study, listing_of(study, model, "unlabelled"))):
        frame = pd.concat([frame, unlabelled]).sort_values("row", kind="stable")
    return _csv(frame)


def refits_of(data: Dataset, model: Model) -> list[Model | None]:
    """The refits that score the model; none if there are no folds or the host refuses the work."""
    with suppress(DataError):
        return fold_models(data, model) if data.held_out in REFITTED else []
    return []


def _held_out(data: Dataset, model: Model) -> Iterator[tuple[str, object]]:
    """Columns of each row's fold and held-out probabilities; none if a row is in several folds."""
    places = data.rows_of(data.held_out).places
    if np.bincount(places).max() > 1 or not refits_of(data, model):
        return
    folds = np.full(len(data.y), "", dtype=object)
    for number, fold in enumerate(data.scoring_folds, 1):
        folds[fold.held.places] = number
    yield "fold", folds
    held = np.full((len(data.y), len(data.classes)), np.nan)
    held[places] = predictions(data, model, data.held_out)
    yield from zip((f"held-out P({name})" for name in data.classes), held.T, strict=True)


def listing_downloads(study: AnyStudy, model: Model) -> Iterator[Download]:
    """The downloads of the rows that the Predictions tab lists, in its order."""
    listing = listing_of(study, model, listed_source(study))
    is_new = listing.source == "new"
    source = study.new_file.file.name if is_new and study.new_file else ""
    yield Download(
        label=say("Download the list (CSV)"),
        help=say("All of the listed rows in this order, with the probability of each class."),
        file_name="list.csv",
        source=source,
        build=partial(_listing_csv, study, model, listing),
    )
    if is_new:
        yield Download(
            label=say("With SHAP values (CSV)"),
            help=say("Adds each predictor's contribution to each row's log-odds."),
            file_name="reasons.csv",
            source=source,
            build=partial(_listing_csv, study, model, listing, contributions=True),
        )


def _listing_csv(
    study: AnyStudy, model: Model, listing: Listing, *, contributions: bool = False
) -> bytes:
    order = listing.order(study.shown_class, study.settings[RANKING])
    if listing.source == "new":
        scored = _scored_table(study, model, listing.table, contributions=contributions)
        return arrow_csv(scored.take(order))
    return _csv(_frame(study, listing).iloc[order])


def _csv(frame: pd.DataFrame) -> bytes:
    return columns_csv(list(frame.columns), (frame[name].to_numpy() for name in frame.columns))


def _frame(
    study: AnyStudy, listing: Listing, more: Iterable[tuple[str, object]] = ()
) -> pd.DataFrame:
    """The listed rows' columns. Released ones keep their places, so `more` come last."""
    data, places, numbers = study.data, listing.places, listing.row_numbers
    names = np.array(list(map(spreadsheet_safe, data.classes)), dtype=object)
    actual = names[data.y[places]] if places is not None and isinstance(data, Dataset) else ""
    columns: list[tuple[str, object]] = [
        ("row", numbers),
        ("part", "unlabelled" if places is None else _parts(study)[places]),
        ("actual", actual),
        ("predicted", names[listing.predicted(study.threshold)]),
        *zip((f"P({name})" for name in data.classes), listing.probabilities.T, strict=True),
    ]
    if data.counts is not None:
        columns.append(("count", "" if listing.counts is None else listing.counts))
    for column in listing.identifiers:
        cells = np.array([*map(spreadsheet_safe, column.text.to_pylist()), ""], dtype=object)
        columns.append((column.name, cells[listing.table.places_of(numbers)]))
    columns += more
    header = distinct_names(name for name, _ in columns)
    return pd.DataFrame({name: cells for name, (_, cells) in zip(header, columns, strict=True)})


def _parts(study: AnyStudy) -> Array:
    parts = np.full(len(study.data.values), "unlabelled", dtype=object)
    if isinstance(study, Study):
        for part, rows in study.data.parts.items():
            parts[rows] = part
    return parts
