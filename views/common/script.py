"""Lines that any model's part of an exported script may need."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from analysis import settings as S
from analysis.study import Study
from core.arrays import Ints


def split_lines(study: Study, y: Ints, rows: str, held: str, count: int) -> Iterator[str]:
    """Moves `count` of the rows named `rows`, whose classes are `y`, into `held`."""
    movable = rows
    if 1 in np.bincount(y):
        yield (
            f"movable = {rows}[np.bincount(y[{rows}])[y[{rows}]] > 1]  # a class's only row stays"
            " in training"
        )
        movable = "movable"
    yield (
        f"_, {held} = train_test_split({movable}, test_size={count}, stratify=y[{movable}],"
        f" random_state={study.settings[S.SEED]})"
    )
    yield f"{rows} = np.setdiff1d({rows}, {held})"


def call_text(name: str, arguments: Mapping[str, Any]) -> str:
    written = (
        f"    {key}={'np.inf' if value == float('inf') else repr(value)},\n"
        for key, value in arguments.items()
    )
    return f"{name}(\n{''.join(written)})"
