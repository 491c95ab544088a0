"""CSV for Excel: UTF-8 behind a byte-order mark, and no text that could become a formula."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from analysis.common.model import Model
from analysis.study import Study
from core.metrics import predicted_classes
from data.table import Table
from text.cells import guarded
from views.fitted import Records


def _csv(header: Sequence[str], columns: Iterable[object]) -> bytes:
    frame = pd.DataFrame(dict(enumerate(columns)))
    return frame.to_csv(
        index=False, header=list(map(guarded, header)), lineterminator="\r\n"
    ).encode("utf-8-sig")


def sheet_csv(sheet: Records) -> bytes:
    rows = ([guarded(c) if isinstance(c, str) else c for c in row] for row in sheet.rows)
    return _csv(sheet.header, zip(*rows, strict=True))


def predictions_csv(study: Study, model: Model) -> bytes:
    data = study.data
    probabilities, names = (
        model.probabilities(data.values),
        np.array(list(map(guarded, data.classes)), dtype=object),
    )
    part = np.full(len(data.y), "training", dtype=object)
    part[data.test] = "test"
    columns = [
        data.row_numbers,
        part,
        names[data.y],
        names[predicted_classes(probabilities, study.threshold)],
        *probabilities.T,
    ]
    header = ["row", "part", "actual", "predicted", *(f"P({name})" for name in data.classes)]
    if data.counts is not None:
        return _csv([*header, "count"], [*columns, data.counts])
    return _csv(header, columns)


def table_csv(table: Table) -> bytes:
    return _csv(
        list(table.columns),
        (list(map(guarded, column.text.to_pylist())) for column in table.columns.values()),
    )
