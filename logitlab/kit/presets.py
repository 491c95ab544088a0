"""Where a sample's settings start, if not at the defaults."""

from collections.abc import Mapping
from typing import Any

from logitlab.features.boosting.settings import (
    MAX_DEPTH,
    MIN_CHILD_WEIGHT,
    N_ESTIMATORS,
    REG_LAMBDA,
)
from logitlab.features.linear.settings import LAM, THETAS
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Changes, Settings

OF_EVERY_SAMPLE: Changes = {
    S.TEST_FRACTION: 0.25
}  # test rows can be seen in a picture; folds cannot
PRESETS: dict[str, Changes] = {
    "line": dict(zip(THETAS, (-2.0, 1.0, 0.5), strict=True)),
    "dosage": {N_ESTIMATORS: 10, MAX_DEPTH: 2, REG_LAMBDA: 0.0, MIN_CHILD_WEIGHT: 0.0},
    "tumour": {S.TEST_FRACTION: 0.0},
    "blobs": {LAM: 0.001},
    "iris": {LAM: 0.01},
    "wine": {LAM: 0.01},
    "penguins": {LAM: 0.01},
    "breast_cancer": {LAM: 0.01},
}


def over_presets(data: str, chosen: Mapping[str, Any]) -> Settings:
    own = {} if data == S.FILE else {**OF_EVERY_SAMPLE, **PRESETS.get(data, {})}
    presets = {setting.key: value for setting, value in own.items()}
    return Settings({S.DATA.key: data, **presets, **chosen})
