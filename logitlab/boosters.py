"""XGBoost's objects as files, so that they go the way of any model that is uploaded."""

import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from analysis.files import File
from data.errors import DataError
from logitlab.studying import file_at
from text.message import say

if TYPE_CHECKING:
    import xgboost

AnyTrained: TypeAlias = "xgboost.Booster | xgboost.XGBModel | str | os.PathLike[str]"
MODEL_NAME = "model.ubj"


@dataclass(frozen=True)
class Saved:
    file: File
    all_rounds: bool = False  # whether its own `predict` goes on past the best round


def saved(model: AnyTrained) -> Saved:
    if isinstance(model, str | os.PathLike):
        return Saved(file_at(Path(model).expanduser()))
    import xgboost  # slow to import, though whoever has such an object has paid for that

    if isinstance(model, xgboost.Booster):
        return Saved(_file_of(model), all_rounds=model.attr("best_iteration") is not None)
    if not isinstance(model, xgboost.XGBModel):
        refusal = say(
            "Give an XGBClassifier, a Booster or a path as the trained model, not {kind}.",
            kind=type(model).__name__,
        )
        raise TypeError(str(refusal))
    if not model.__sklearn_is_fitted__():
        raise DataError(say("This model has not been trained; call its fit first."))
    booster = model.get_booster()
    if model.missing is not None and not math.isnan(model.missing):
        booster = booster.copy()  # its file would lack `missing`, which 1.7 saved in this way
        booster.set_attr(scikit_learn=json.dumps({"missing": float(model.missing)}))
    return Saved(_file_of(booster))


def _file_of(booster: "xgboost.Booster") -> File:
    return File(MODEL_NAME, bytes(booster.save_raw("ubj")))
