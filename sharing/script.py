"""A Python script that reproduces a model from the original file, without Logit Lab."""

from collections.abc import Iterator, Mapping
from typing import Any

from analysis.boosting import BoostedModel, tree_rows
from analysis.cross_check import expected_difference, sklearn_arguments, xgboost_arguments
from analysis.linear import LinearModel
from analysis.models import AnyModel
from analysis.study import Study
from sharing.script_data import reading_lines, row_lines, source_of, split_lines, term_lines

HELPERS = ("cell_text", "as_number", "fit_firth")
IMPORTS = {
    "CalamineWorkbook": "python_calamine",
    "set_config": "sklearn",
    "LogisticRegression": "sklearn.linear_model",
    "train_test_split": "sklearn.model_selection",
    "OneVsRestClassifier": "sklearn.multiclass",
    "StandardScaler": "sklearn.preprocessing",
    "compute_sample_weight": "sklearn.utils.class_weight",
    "XGBClassifier": "xgboost",
}


def script_for(study: Study, model: AnyModel) -> str:
    lines = [
        *reading_lines(study),
        *row_lines(study),
        *term_lines(study, model.encoding),
        *_split(study),
    ]
    lines += _linear(study, model) if isinstance(model, LinearModel) else _boosted(study, model)
    lines.append(
        f"predicted = (probabilities[:, 1] >= {study.threshold!r}).astype(int)"
        if len(study.data.classes) == 2
        else "predicted = probabilities.argmax(axis=1)"
    )
    lines += [
        f'print("{part} accuracy:", (predicted == y)[{rows}].mean())'
        for part, rows in zip(study.data.parts, ("train", "test"), strict=False)
    ]
    body = "\n".join(lines)
    head = [
        (
            '"""Reproduces a model from Logit Lab. Run it beside the data file, or give that'
            ' file\'s path."""\n'
        ),
        "import sys\n",
        "import numpy as np",
        "import pandas as pd",
        *(f"from {module} import {name}" for name, module in IMPORTS.items() if name in body),
        f"\nFILE = sys.argv[1] if len(sys.argv) > 1 else {study.name!r}\n",
        *(f"\n{source_of(name)}\n" for name in HELPERS if name in body),
    ]
    return "\n".join([*head, body, ""])


def _split(study: Study) -> Iterator[str]:
    whole, data = study.whole, study.data
    yield "\ntrain = np.arange(len(y))"
    if len(data.test):
        yield from split_lines(study, whole.y, "train", "test", len(data.test))
    if data.classes != whole.classes:
        yield (
            f"y, CLASSES = (y == {whole.positive}).astype(int), {list(data.classes)!r}  # 1 is the"
            " positive class"
        )
    yield ""


def _call(name: str, arguments: Mapping[str, Any]) -> str:
    written = (
        f"    {key}={'np.inf' if value == float('inf') else repr(value)},\n"
        for key, value in arguments.items()
    )
    return f"{name}(\n{''.join(written)})"


def _linear(study: Study, model: LinearModel) -> Iterator[str]:
    if model.options.standardise:
        yield "X = StandardScaler().fit(X[train]).transform(X)"
    if model.remedy == "firth":
        yield "theta = fit_firth(X[train], y[train])"
        yield "p = np.exp(-np.logaddexp(0, -theta[0] - X @ theta[1:]))"
        yield "probabilities = np.column_stack([1 - p, p])"
        return
    arguments = sklearn_arguments(model, len(study.data.train), len(study.data.classes))
    yield (
        "# C is 1/(mλ), for m training rows."
        + " saga, the solver for this penalty, can be slow." * (arguments["solver"] == "saga")
    )
    yield f"model = {_call('LogisticRegression', arguments)}"
    weights = ', sample_weight=compute_sample_weight("balanced", y[train])' * model.options.balance
    if model.method == "one-vs-rest":
        if weights:
            yield "set_config(enable_metadata_routing=True)"
        yield (
            "model ="
            f" OneVsRestClassifier(model{'.set_fit_request(sample_weight=True)' * bool(weights)})"
        )
    yield f"model.fit(X[train], y[train]{weights})"
    yield "probabilities = model.predict_proba(X)"


def _boosted(study: Study, model: BoostedModel) -> Iterator[str]:
    data, fitting = study.data, "train"
    if watched := len(tree_rows(data, model.options).watched):
        yield "# Early stopping watched these rows and chose the number of trees."
        fitting = "growing"
        yield "growing = train"
        yield from split_lines(study, data.y[data.train], fitting, "watched", watched)
    yield f"model = {_call('XGBClassifier', xgboost_arguments(model))}"
    weights = (
        f', sample_weight=compute_sample_weight("balanced", y[{fitting}])'
        * model.fit.params.balance_classes
    )
    yield f"model.fit(X[{fitting}], y[{fitting}]{weights})"
    if expected_difference(model):
        yield "# XGBoost bins and samples in its own way, so these trees only resemble the app's."
        yield "# For the very same ones, download the model from the app and use the next line."
        yield '# model.load_model("model.json")'
    yield "probabilities = model.predict_proba(X)"
