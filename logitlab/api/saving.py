"""An XGBoost object or a scikit-learn Pipeline as a file, like any upload."""

import json
import math
import os
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from logitlab.api.options import file_at
from logitlab.errors import DataError
from logitlab.kit.files import File
from logitlab.text.message import say

if TYPE_CHECKING:  # both are slow to import, though whoever has their objects has paid for that
    from sklearn.pipeline import Pipeline
    from xgboost import Booster, XGBModel

AnyTrained: TypeAlias = "Booster | XGBModel | Pipeline | str | os.PathLike[str]"
MODEL_NAME, PIPELINE_NAME = "model.ubj", "pipeline.json"


@dataclass(frozen=True)
class SavedModel:
    file: File
    all_rounds: bool = False  # whether its own `predict` goes on past the best round
    pipeline: "Pipeline | None" = None  # a copy, to be saved again for rows of other dtypes


def saved_model(model: AnyTrained, rows: pd.DataFrame | None) -> SavedModel:
    if isinstance(model, str | os.PathLike):
        return SavedModel(file_at(Path(model).expanduser()))
    from sklearn.pipeline import Pipeline
    from xgboost import Booster, XGBModel

    if isinstance(model, Booster):
        return SavedModel(_booster_file(model), all_rounds=model.attr("best_iteration") is not None)
    if isinstance(model, XGBModel):
        return SavedModel(_booster_file(_booster_of(model)))
    if isinstance(model, Pipeline):
        return SavedModel(pipeline_file(model, rows), pipeline=deepcopy(model))
    refusal = say(
        "Give an XGBClassifier, a Booster, a Pipeline or a path as the trained model, not {kind}.",
        kind=type(model).__name__,
    )
    raise TypeError(str(refusal))


def pipeline_file(pipeline: Any, rows: pd.DataFrame | None, classes: Sequence[object] = ()) -> File:
    """The pipeline as JSON: its steps, and then its classifier as XGBoost saves that."""
    from xgboost import XGBModel

    from logitlab.api.pipelines import describe_steps, steps_in

    *_, classifier = None, *steps_in(pipeline)
    if not isinstance(classifier, XGBModel):
        raise DataError(
            say(
                "The pipeline ends in {step}, and only one that ends in an XGBClassifier can be"
                " opened.",
                step=type(classifier).__name__,
            )
        )
    trees = bytes(_booster_of(classifier).save_raw("json"))
    steps = json.dumps(describe_steps(pipeline, rows, classes), ensure_ascii=False).encode()
    return File(PIPELINE_NAME, b'{"pipeline": %b,\n"classifier": %b}\n' % (steps, trees))


def _booster_of(model: "XGBModel") -> "Booster":
    if not model.__sklearn_is_fitted__():
        raise DataError(say("This model has not been trained; call its fit first."))
    booster = model.get_booster()
    if model.missing is not None and not math.isnan(model.missing):
        booster = booster.copy()  # its file would lack `missing`, which 1.7 saved in this way
        booster.set_attr(scikit_learn=json.dumps({"missing": float(model.missing)}))
    return booster


def _booster_file(booster: "Booster") -> File:
    return File(MODEL_NAME, bytes(booster.save_raw("ubj")))
