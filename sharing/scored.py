"""New rows with their predictions, as a DataFrame and as CSV.

`table` is the new file as it was read, unshaped. Get it from
`analysis.scoring.reading.table_to_score`: `analysis.files.table_of` does as well for most files,
but it may miss the header above a row or two, and it refuses a lone column.
"""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from analysis.common.model import Model
from analysis.scoring.contributions import contributions_of
from analysis.scoring.rows import Scored
from analysis.scoring.training import scored_by
from analysis.study import Study
from core.arrays import Floats
from core.metrics import predicted_classes
from data.table import Table
from sharing.spreadsheet import arrow_csv, distinct_names
from text.message import Message
from views.scoring.notes import cell_notes, evaluation_notes, reading_notes


def scored_frame(
    study: Study, model: Model, table: Table, *, contributions: bool = False
) -> pd.DataFrame:
    """The file's own columns stay text."""
    frame: pd.DataFrame = scored_arrow(study, model, table, contributions=contributions).to_pandas()
    return frame


def scored_csv(study: Study, model: Model, table: Table, *, contributions: bool = False) -> bytes:
    return arrow_csv(scored_arrow(study, model, table, contributions=contributions))


def scoring_notes(study: Study, model: Model, table: Table) -> list[Message]:
    return [
        *reading_notes(study, table),
        *cell_notes(study, model, scored_by(study, model, table).rows),
        *evaluation_notes(study, model, table),
    ]


def scored_arrow(study: Study, model: Model, table: Table, *, contributions: bool) -> pa.Table:
    scored = scored_by(study, model, table)
    amounts = contributions_of(study.data, model, scored) if contributions else None
    return scored_table(table, model, scored, study.data.classes, study.threshold, amounts)


def scored_table(
    table: Table,
    model: Model,
    scored: Scored,
    classes: Sequence[str],
    threshold: float,
    contributions: Floats | None = None,
) -> pa.Table:
    """It needs no study. An added name that the file already has gets a number."""
    predicted = pa.array(classes).take(predicted_classes(scored.probabilities, threshold))
    names = [*table.columns, "predicted", *(f"P({name})" for name in classes)]
    columns = [*(each.text for each in table.columns.values()), predicted, *scored.probabilities.T]
    if contributions is not None:
        names += [*(f"shap({each.name})" for each in model.schema.features), "shap(base)"]
        columns += list(contributions.T)
    return pa.table(columns, names=distinct_names(names))
