"""A Python script that reproduces a model from the original file, without Logit Lab."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from analysis.boosting.model import BoostedModel, tree_rows
from analysis.libraries import (
    ROOM_FOR_OUR_BINS,
    bin_numbers,
    logistic_regression,
    our_bins,
    samples,
    sklearn_arguments,
    xgboost_arguments,
)
from analysis.linear.model import LinearModel
from analysis.models import AnyModel
from analysis.study import Study
from sharing.script_data import reading_lines, row_lines, split_lines, term_lines
from sharing.script_parts import as_number, cell_text, fit_firth, fit_lasso

HELPERS: tuple[Callable[..., Any], ...] = (
    cell_text,
    as_number,
    fit_firth,
    fit_lasso,
    logistic_regression,
    bin_numbers,
)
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
JSON_ROUTE = (
    "For the very same trees, put the XGBoost model (JSON) from Export beside the script, and set"
    " MODEL_FILE in the script to its name."
)


def script_caveat(model: AnyModel) -> str:
    """Why the script cannot reach this model's probabilities, and what does; or nothing."""
    if isinstance(model, BoostedModel) and samples(model):
        return (
            "The script will not give the app's probabilities, because XGBoost samples other rows"
            f" and columns. {JSON_ROUTE}"
        )
    return ""


def script_for(study: Study, model: AnyModel) -> str:
    lines = [
        *reading_lines(study),
        *row_lines(study),
        *term_lines(study, model.schema),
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
    body = "\n".join([*lines, *_comparison(study, model)])
    helpers = "".join(f"\n\n{_source(each)}" for each in HELPERS if each.__name__ in body)
    head = [
        (
            '"""Refits a model from Logit Lab. Run it beside the data file, or give that'
            ' file\'s path."""\n'
        ),
        "import sys\n",
        "import numpy as np",
        "import pandas as pd",
        *(
            f"from {module} import {name}"
            for name, module in IMPORTS.items()
            if re.search(rf"\b{name}[(.]", helpers + body)
        ),
        f"\nFILE = sys.argv[1] if len(sys.argv) > 1 else {study.name!r}",
    ]
    if isinstance(model, BoostedModel):
        head.append('MODEL_FILE = None  # "model.json", from Export, loads the app\'s own trees')
    return "\n".join([*head, f"{helpers}\n", body, ""])


def _source(helper: Callable[..., Any]) -> str:
    return inspect.getsource(helper).replace(": Any", "").replace(" -> Any", "")


def _comparison(study: Study, model: AnyModel) -> Iterator[str]:
    """The script tests its result against one number from the app, in which every row counts."""
    data = study.data
    ours = model.probabilities(data.values)[np.arange(len(data.y)), data.y].mean()
    yield "\n# The mean probability of each row's own class, here and in the app."
    yield f"here, in_app = probabilities[np.arange(len(y)), y].mean(dtype=float), {ours:.9f}"
    yield 'print(f"Mean probability of the actual class: {here:.6f}; in the app: {in_app:.6f}")'
    yield "if not abs(here - in_app) < 1e-6:"
    yield f"    print({_why_not_reproduced(model)!r})"


def _why_not_reproduced(model: AnyModel) -> str:
    if isinstance(model, LinearModel):
        return (
            "These are not the app's probabilities: the file has changed, or a solver stopped"
            " short. Coefficients (CSV) and Predictions (CSV) in Export hold the app's own model."
        )
    if caveat := script_caveat(model):
        return caveat
    if model.fit.outputs > 1:
        return (
            "These are not the app's probabilities: the file has changed, XGBoost's rounding broke"
            " a tie the other way, or it is version 3.5 or later, which has another cover for three"
            f" or more classes. {JSON_ROUTE}"
        )
    return (
        "These are not the app's probabilities: the file has changed, or XGBoost's rounding broke"
        f" a tie the other way. {JSON_ROUTE}"
    )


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
    if model.options.lam and model.options.mix:
        yield from _lasso(model)
        return
    arguments = sklearn_arguments(model, len(study.data.train), len(study.data.classes))
    yield "# C is 1/(mλ), for m training rows."
    yield f"model = {_call('logistic_regression', arguments)}"
    weights = ""
    if model.options.balance:
        weights = ', sample_weight=compute_sample_weight("balanced", y[train])'
    if model.method == "one-vs-rest":
        if weights:
            yield "set_config(enable_metadata_routing=True)"
            yield "model.set_fit_request(sample_weight=True)"
        yield "model = OneVsRestClassifier(model)"
    yield f"model.fit(X[train], y[train]{weights})"
    yield "probabilities = model.predict_proba(X)"


def _lasso(model: LinearModel) -> Iterator[str]:
    options = model.options
    rest = f"weights, lam={options.lam!r}, share={options.mix!r}"
    if options.balance:
        yield 'weights = compute_sample_weight("balanced", y[train])'
    else:
        yield "weights = np.ones(len(train))"
    yield "targets = np.eye(len(CLASSES))[y[train]]"
    if model.method == "one-vs-rest":
        yield f"theta = np.hstack([fit_lasso(X[train], own[:, None], {rest}) for own in targets.T])"
        yield "probabilities = softmax(log_expit(theta[0] + X @ theta[1:]), axis=1)"
    elif model.method == "softmax":
        yield f"theta = fit_lasso(X[train], targets, {rest})"
        yield "probabilities = softmax(theta[0] + X @ theta[1:], axis=1)"
    else:
        yield f"theta = fit_lasso(X[train], targets[:, 1:], {rest})"
        yield "probabilities = np.exp(log_expit((theta[0] + X @ theta[1:]) * [-1, 1]))"


def _boosted(study: Study, model: BoostedModel) -> Iterator[str]:
    data, grown = study.data, tree_rows(study.data, model.options)
    arguments, columns, rows, more = xgboost_arguments(model), "X", "train", ""
    if model.fit.method == "hist":
        yield "# XGBoost would choose other bins, so it is given the app's. For each column:"
        yield "# the direction in which it is scanned, and the edges."
        yield "BINS = ["
        for direction, edges in our_bins(grown.X):
            yield f"    ({direction}, [{', '.join(map(str, edges))}]),"
        yield "]"
        yield "binned = bin_numbers(X, BINS)"
        arguments["max_bin"], columns = ROOM_FOR_OUR_BINS, "binned"
    if len(grown.watched):
        yield "# Early stopping watches some of the training rows, and the trees grow on the rest."
        rows = "growing"
        yield "growing = train"
        yield from split_lines(study, data.y[data.train], rows, "watched", len(grown.watched))
        more += f", eval_set=[({columns}[watched], y[watched])], verbose=False"
    if model.fit.params.balance_classes:
        more += f', sample_weight=compute_sample_weight("balanced", y[{rows}])'
    yield f"model = {_call('XGBClassifier', arguments)}"
    yield "if MODEL_FILE:"
    yield "    model.load_model(MODEL_FILE)"
    yield "    probabilities = model.predict_proba(X)"
    yield "else:"
    yield f"    model.fit({columns}[{rows}], y[{rows}]{more})"
    yield f"    probabilities = model.predict_proba({columns})"
