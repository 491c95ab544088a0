"""A Python script that reproduces a model from the original file, without Logit Lab."""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from data.dividing import drawn_cases, held_cases

from analysis import settings as S
from analysis.common.model import Model
from analysis.study import Study
from data.spline import spline_bend
from sharing.script_counts import counting_lines, leaving_lines, trial_lines
from sharing.script_data import row_lines, term_lines
from sharing.script_parts import as_number, cell_text
from sharing.script_reading import reading_lines
from sharing.script_scoring import SCORING_HELPERS, scoring_constants, scoring_lines
from sharing.script_target import target_lines
from text.message import Message
from views.common.script import balanced_counts, split_lines
from views.fitted import Fitted, Recipe

IMPORTS = {
    "CalamineWorkbook": "python_calamine",
    "minimize": "scipy.optimize",
    "log_expit": "scipy.special",
    "logsumexp": "scipy.special",
    "softmax": "scipy.special",
    "set_config": "sklearn",
    "LogisticRegression": "sklearn.linear_model",
    "train_test_split": "sklearn.model_selection",
    "OneVsRestClassifier": "sklearn.multiclass",
    "StandardScaler": "sklearn.preprocessing",
    "compute_sample_weight": "sklearn.utils.class_weight",
    "XGBClassifier": "xgboost",
}


def script_for(study: Study, fitted: Fitted[Any]) -> str:
    model, recipe = fitted.model, fitted.recipe(study)
    steps = [
        reading_lines(study),
        target_lines(study) if study.settings[S.TRIALS] is None else trial_lines(study),
        row_lines(study),
        term_lines(study, model.schema),
        counting_lines(study),
        _split(study),
        recipe.lines,
        _predicting(recipe),
        _accuracy(study),
        _comparison(study, model, recipe.if_different),
        scoring_constants(),
        [*(f"\n\n{_source(each).rstrip()}" for each in SCORING_HELPERS), "\n"],
        scoring_lines(study, model.schema, recipe, _predicted(study)),
    ]
    body = "\n".join(line for step in steps for line in step)
    offered: list[Callable[..., Any]] = [
        cell_text,
        as_number,
        spline_bend,
        held_cases,
        drawn_cases,
        balanced_counts,
        *recipe.helpers,
    ]
    helpers = ""
    for each in offered:
        if each.__name__ in helpers + body:
            helpers += f"\n\n{_source(each)}"
    return "\n".join([*_head(study, helpers + body), *recipe.constants, f"{helpers}\n", body, ""])


def _head(study: Study, code: str) -> Iterator[str]:
    yield (
        '"""Refits a model from Logit Lab. Run it beside the data file, or give that file\'s'
        " path.\n\nTo score the rows of another file too: python model.py FILE NEW [OUTPUT]\n"
        '"""\n'
    )
    yield from ("import sys\n", "import numpy as np", "import pandas as pd")
    for name, module in IMPORTS.items():
        if re.search(rf"\b{name}[(.]", code):
            yield f"from {module} import {name}"
    yield f"\nFILE = sys.argv[1] if len(sys.argv) > 1 else {study.name!r}"


def _predicting(recipe: Recipe) -> Iterator[str]:
    yield "\n\ndef predict(X):"
    yield from (f"    {line}" for line in recipe.prediction)
    yield "\n\nprobabilities = predict(X)"


def _predicted(study: Study) -> str:
    if len(study.data.classes) == 2:
        return f"(probabilities[:, 1] >= {study.threshold!r}).astype(int)"
    return "probabilities.argmax(axis=1)"


def _accuracy(study: Study) -> Iterator[str]:
    yield f"predicted = {_predicted(study)}"
    yield f'print("Training accuracy:", {_mean(study, "(predicted == y)", "train")})'
    if len(study.data.test):
        yield f'print("Test accuracy:", {_mean(study, "(predicted == y)", "test")})'


def _mean(study: Study, values: str, rows: str) -> str:
    if study.data.counts is None:
        return f"{values}[{rows}].mean()"
    return f"np.average({values}[{rows}], weights=counts[{rows}])"


def _source(helper: Callable[..., Any]) -> str:
    return re.sub(r"(:| ->) (Any|Ints)\b", "", inspect.getsource(helper))


def _comparison(study: Study, model: Model, if_different: Message) -> Iterator[str]:
    """The script tests its result against one number from the app, in which every row counts."""
    data = study.data
    own = model.probabilities(data.values)[np.arange(len(data.y)), data.y]
    ours, here = np.average(own, weights=data.counts), "probabilities[np.arange(len(y)), y]"
    here = (
        f"{here}.mean(dtype=float)"
        if data.counts is None
        else f"np.average({here}, weights=counts)"
    )
    yield "\n# The mean probability of each row's own class, here and in the app."
    yield f"here, in_app = {here}, {ours:.9f}"
    yield 'print(f"Mean probability of the actual class: {here:.6f}; in the app: {in_app:.6f}")'
    yield "if not abs(here - in_app) < 1e-6:"
    yield f"    print({str(if_different)!r})"


def _split(study: Study) -> Iterator[str]:
    whole, data = study.whole, study.data
    yield "\ntrain = np.arange(len(y))"
    if len(whole.test):
        yield from split_lines(study, whole.y, "train", "test", whole.cases(whole.test))
    yield from leaving_lines(study)
    if data.classes != whole.classes:
        yield (
            f"y, CLASSES = (y == {whole.positive}).astype(int), {list(data.classes)!r}  # 1 is the"
            " positive class"
        )
    yield ""
