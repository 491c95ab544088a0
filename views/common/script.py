"""A model's part of the exported script."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Array
from core.rows import Rows
from data.dataset import Dataset
from text.message import Message

BALANCING = (
    "    totals = np.bincount(y, weights)\n"
    "    weights = weights * totals.mean() / totals[y]  # every class weighs the same"
)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Its code can use `X`, `y`, `TERMS`, `CLASSES` and `rows_of(part)`.

    Users' text enters a script only through `repr`, and never into a comment.
    """

    library: str
    imports: Sequence[str]
    functions: Sequence[str]  # among them `predict(model, X)`
    # The expression that fits this model or refit, given what its parts' names begin with.
    fitting: Callable[[Any, str], str]
    printing: str = ""  # of `model`
    parts: Callable[[Dataset], dict[str, Rows]] = lambda data: {"train": data.rows(data.train)}
    recoded: Callable[[Array], Array] = np.asarray  # the model's columns, as the table has them
    notes: Sequence[str] = ()  # on the table
    if_different: Message  # what it prints if its results are not the app's
