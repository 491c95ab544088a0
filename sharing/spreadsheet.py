"""CSV for Excel: UTF-8 behind a byte-order mark, and no text that could become a formula."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from analysis.common.surface import Model
from analysis.linear.coefficients import coefficients
from analysis.linear.model import LinearModel
from analysis.study import Study
from core.metrics import predicted_classes
from data.table import Table

# An apostrophe is guarded too, so that removing one always gives the text back.
RISKY = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")


def guarded(text: str) -> str:
    return f"'{text}" if RISKY.match(text) and not NUMBER.fullmatch(text) else text


def _csv(header: Sequence[str], columns: Iterable[object]) -> bytes:
    frame = pd.DataFrame(dict(enumerate(columns)))
    return frame.to_csv(
        index=False, header=list(map(guarded, header)), lineterminator="\r\n"
    ).encode("utf-8-sig")


def coefficients_csv(study: Study, model: LinearModel) -> bytes:
    """Softmax is given against the reference class, and one-vs-rest class by class."""
    classes, names = study.data.classes, ["intercept", *model.schema.names]
    header = ["class", "against", "term", "estimate"]
    if model.method == "one-vs-rest":
        own = [
            (guarded(label), "the rest", guarded(name), value)
            for label, row in zip(classes, model.theta, strict=True)
            for name, value in zip(names, row, strict=True)
        ]
        return _csv(header, zip(*own, strict=True))
    against = guarded(classes[0 if len(model.theta) == 1 else study.data.reference])
    with np.errstate(over="ignore"):
        rows = [
            (
                guarded(classes[r.label]),
                against,
                guarded(r.term),
                r.estimate,
                r.std_error,
                r.z,
                r.p,
                r.step,
                np.exp(r.log_ratio),
                *(np.exp(r.log_interval) if r.log_interval else (None, None)),
                model.estimator,
            )
            for r in coefficients(study.data, model).rows
        ]
    return _csv(
        [
            *header,
            "std_error",
            "z",
            "p",
            "step",
            "odds_ratio",
            "odds_ratio_low",
            "odds_ratio_high",
            "estimator",
        ],
        zip(*rows, strict=True),
    )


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
    return _csv(
        ["row", "part", "actual", "predicted", *(f"P({name})" for name in data.classes)], columns
    )


def table_csv(table: Table) -> bytes:
    return _csv(
        list(table.columns),
        (list(map(guarded, column.text.to_pylist())) for column in table.columns.values()),
    )
