"""The exported script: it refits a model to its prepared table, without Logit Lab."""

import io
import textwrap
import zipfile
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from core.arrays import Array, row_blocks
from core.rows import Rows
from logitlab.export.predictions import refits_of
from logitlab.export.spreadsheet import distinct_names, header_line
from logitlab.features.evaluation.scores import curves, score
from logitlab.kit.model import Model
from logitlab.kit.page_model import PageModel, Recipe
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema
from logitlab.text.message import Message, say

HEAD = '''"""Refits a model from Logit Lab with {library}, and compares it with the app's.

In prepared.csv, a column such as `train` has each row's weight in that part, or 0 if the row is
not in it. The model's columns come last. To score a new file, use `logitlab predict`.
{notes}"""

from pathlib import Path

import numpy as np
import pandas as pd
{imports}

CLASSES = {classes!r}
table = pd.read_csv(Path(__file__).with_name("prepared.csv"))
TERMS = table.columns[{first}:]
X, y = table[TERMS].to_numpy(float), table["class"].to_numpy()


def rows_of(part):
    weights = table[part].to_numpy(float)
    return X[weights > 0], y[weights > 0], weights[weights > 0]'''
COMPARING = """probabilities = predict(model, X)
gap = np.abs(probabilities[np.arange(len(y)), y] - table["app probability"]).max()
print(f"Largest difference from the app's probabilities: {gap:.1e}")
"""
SCORING = """rows = [rows_of(part) for part in scored_by]
p = np.vstack([predict(own, X) for own, (X, _, _) in zip(scored_by.values(), rows)])
actual, w = np.hstack([y for _, y, _ in rows]), np.hstack([w for _, _, w in rows])
scores = pd.DataFrame(index=["here", "in the app"])"""
FOLD_AREAS = """areas, pairs = [], []  # a fold's AUC counts by its positives × negatives
for own, (X_k, y_k, w_k) in zip(scored_by.values(), rows):
    if y_k.min() < y_k.max():
        areas.append(metrics.roc_auc_score(y_k, predict(own, X_k)[:, 1], sample_weight=w_k))
        pairs.append((w_k @ y_k) * (w_k @ (1 - y_k)))"""
RELEARNT = say(
    "The held-out scores differ from the app's. The app repeats the preprocessing inside each fold"
    " (imputation, merging rare categories, spline knots and centring), while this table was"
    " prepared once, from all the rows."
)
TITLES = {
    "test": "Scores on the test rows",
    "folds": "Scores on held-out folds",
    "latest": "Scores on the latest rows",
    "training": "Scores on the training rows, which flatter the model: none were held out",
}


def _fold_prefix(data: Dataset, index: int) -> str:
    """What the names of a fold's parts begin with."""
    only_latest = data.held_out == "latest" and len(data.scoring_folds) == 1
    return "latest " if only_latest else f"fold {index + 1} "


def _leading_columns(data: Dataset, model: Model, recipe: Recipe, folds: int) -> dict[str, Array]:
    """The columns of prepared.csv that come before the model's.

    Each part is a column of weights. One fold number would not do: a counted row has cases in
    several folds, and with groups in time a row can be neither fitted nor held out.
    """
    own = model.probabilities(data.values)[np.arange(len(data.y)), data.y]
    columns: dict[str, Array] = {"row": data.row_numbers, "class": data.y, "app probability": own}
    if data.sampling.groups is not None:
        columns["group"] = data.sampling.groups
    parts = recipe.parts(data) | ({"test": data.rows(data.test)} if len(data.test) else {})
    for index, fold in enumerate(data.scoring_folds[:folds]):
        of_fold = recipe.parts(fold.fitting) | {"test": fold.held}
        parts |= {_fold_prefix(data, index) + name: rows for name, rows in of_fold.items()}
    return columns | {name: _weights(rows, len(data.y)) for name, rows in parts.items()}


def _weights(rows: Rows, length: int) -> Array:
    return np.bincount(rows.places, rows.weights, minlength=length)


def _write_prepared(
    file: IO[bytes], own: dict[str, Array], data: Dataset, schema: Schema, recipe: Recipe
) -> None:
    names = distinct_names([*own, *schema.names])
    file.write(header_line(names))
    for rows in row_blocks(len(data.y), schema.rows_at_once):
        terms = recipe.recoded(schema.transform(data.values[rows]))
        columns = [*(column[rows] for column in own.values()), *terms.T]
        block = pa.table([pa.array(each, from_pandas=True) for each in columns], names=names)
        csv.write_csv(block, file, csv.WriteOptions(include_header=False))


def script_zip(study: Study, fitted: PageModel[Any]) -> bytes:
    """A ZIP of model.py and the table that it reads."""
    data, model, packed = study.data, fitted.model, io.BytesIO()
    refits = refits_of(data, model)
    recipe = fitted.recipe(study, [each for each in refits if each])
    own = _leading_columns(data, model, recipe, folds=len(refits))
    lines = _script(study, model, refits, recipe, len(own))
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model.py", "\n".join([*lines, ""]))
        with archive.open("prepared.csv", "w", force_zip64=True) as file:
            _write_prepared(file, own, data, model.schema, recipe)
    return packed.getvalue()


def _script(
    study: Study, model: Model, refits: Sequence[Model | None], recipe: Recipe, first_term: int
) -> Iterator[str]:
    data = study.data
    dates = ["A date is its days since 1970-01-01."] * any(each.is_date for each in data.features)
    yield HEAD.format(
        library=recipe.library,
        notes="".join(f"{note}\n" for note in (*dates, *recipe.notes)),
        imports="\n".join([*recipe.imports, "from sklearn import metrics"]),
        classes=list(data.classes),
        first=first_term,
    )
    yield from (f"\n\n{function}" for function in recipe.functions)
    yield f"\n\nmodel = {recipe.fitting(model, '')}"
    yield from recipe.printing.splitlines()
    yield COMPARING
    yield "# Each part that is scored, with the model that predicts it."
    yield from _scored_by(data, model, refits, recipe)
    yield SCORING
    yield from _scores(study, model, refits)
    differs = 'not np.allclose(scores.loc["here"], scores.loc["in the app"], rtol=0, atol=1e-4)'
    same = all(each and _same_columns(data, model.schema, each.schema) for each in refits)
    yield f"if not gap < 1e-5 or {differs}:" if same else "if not gap < 1e-5:"
    yield _print_statement(recipe.if_different)
    if not same:
        yield f"elif {differs}:\n{_print_statement(RELEARNT)}"


def _print_statement(message: Message) -> str:
    lines = textwrap.wrap(str(message), 84, drop_whitespace=False)
    return "    print(" + "\n          ".join(map(repr, lines)) + ")"


def _scored_by(
    data: Dataset, model: Model, refits: Sequence[Model | None], recipe: Recipe
) -> Iterator[str]:
    """The lines that define `scored_by`: a loop over folds, unless they need different fits."""

    def entry(refit: Model | None, prefix: str) -> str:
        return f'"{prefix}test": {recipe.fitting(refit or model, prefix)}'

    if not refits:
        yield f'scored_by = {{"{"test" if len(data.test) else "train"}": model}}'
    elif len(refits) > 1 and len({entry(each, "") for each in refits}) == 1:
        each_fold = entry(refits[0], "fold {k} ").replace('"fold', 'f"fold')
        yield f"scored_by = {{\n    {each_fold} for k in range(1, {len(refits) + 1})\n}}"
    else:
        yield "scored_by = {"
        yield from (f"    {entry(each, _fold_prefix(data, k))}," for k, each in enumerate(refits))
        yield "}"


def _scores(study: Study, model: Model, refits: Sequence[Model | None]) -> Iterator[str]:
    data = study.data
    part = data.held_out if refits or len(data.test) else "training"
    found, two = score(data, model, part, study.threshold), len(data.classes) == 2
    predicted = f"p[:, 1] >= {study.threshold!r}" if two else "p.argmax(axis=1)"
    figures = {
        "log loss": ("log_loss(actual, p, labels=np.unique(y)", found.log_loss),
        "accuracy": (f"accuracy_score(actual, {predicted}", found.accuracy.value),
    }
    areas = [curve.auc for curve in curves(data, model, part)] if two else []
    by_fold = len(refits) > 1 and any(np.ptp(fold.held.y) for fold in data.scoring_folds)
    if areas and not by_fold:
        figures["AUC"] = ("roc_auc_score(actual, p[:, 1]", areas[0])
    for name, (call, value) in figures.items():
        yield f'scores["{name}"] = metrics.{call}, sample_weight=w), {value:.6f}'
    if areas and by_fold:
        yield FOLD_AREAS
        yield f'scores["AUC"] = np.average(areas, weights=pairs), {areas[0]:.6f}'
    yield f'print("{TITLES[part]}", scores.round(4), sep="\\n")'


def _same_columns(data: Dataset, one: Schema, other: Schema) -> bool:
    blocks = (data.values[rows] for rows in row_blocks(len(data.y), one.rows_at_once))
    return one is other or all(
        np.array_equal(one.transform(values), other.transform(values)) for values in blocks
    )
