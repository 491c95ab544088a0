"""One row, picked or typed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis import settings as S
from analysis.common.surface import typical_row
from analysis.settings.kinds import Settings
from core.arrays import Floats
from data.dataset import Dataset
from data.reading.numbers import LARGEST


@dataclass(frozen=True, kw_only=True)
class PickedRow:
    values: Floats
    wanted: int  # the number that was asked for
    number: int  # 0 for the typical row
    place: int | None  # among the data's rows
    label: int | None  # None once the values are no longer a real row's, or if it has several
    class_cases: tuple[int, ...]  # that the file's row stands for
    test_cases: int
    only_blanks_dropped: bool  # so that is why any row is missing
    typed: tuple[int, ...]  # the features whose values were replaced
    beyond: tuple[int, ...]  # those of them that lie outside the data
    misfits: tuple[str, ...]  # typed values that could not be used


def picked_row(data: Dataset, settings: Settings) -> PickedRow:
    """A row that was dropped gives way to the next one that was kept."""
    place, wanted = None, settings[S.ROW]
    if wanted:
        place = min(int(np.searchsorted(data.row_numbers, wanted)), len(data.y) - 1)
    values = (typical_row(data) if place is None else data.values[place]).copy()
    read = {text: _typed_value(data, text) for text in settings.names(S.TYPED)}
    typed = dict(filter(None, read.values()))
    values[list(typed)] = list(typed.values())
    number = 0 if place is None else int(data.row_numbers[place])
    own = np.arange(*np.searchsorted(data.row_numbers, [number, number + 1]))
    class_cases = data.class_cases(own)
    return PickedRow(
        values=values,
        wanted=wanted,
        number=number,
        place=place,
        label=None if typed or np.count_nonzero(class_cases) != 1 else int(class_cases.argmax()),
        class_cases=tuple(class_cases.tolist()),
        test_cases=data.cases(own[np.isin(own, data.test)]),
        only_blanks_dropped=data.counts is None
        and not (settings[S.DROP_REPEATS] or settings[S.WITHOUT_ROWS]),
        typed=tuple(typed),
        beyond=tuple(j for j in typed if _is_beyond(values[j], data.values[:, j])),
        misfits=tuple(text for text, found in read.items() if found is None),
    )


def _is_beyond(value: float, column: Floats) -> bool:
    return bool(value < np.fmin.reduce(column) or value > np.fmax.reduce(column))


def _typed_value(data: Dataset, text: str) -> tuple[int, float] | None:
    for index, feature in enumerate(data.features):
        if not text.startswith(f"{feature.name}="):
            continue
        written = text[len(feature.name) + 1 :]
        if not written:
            return index, math.nan
        if written in feature.levels:
            return index, feature.levels.index(written)
        try:
            if not feature.levels and abs(float(written)) <= LARGEST:
                return index, float(written)
        except ValueError:
            continue
    return None


def typed_with(data: Dataset, typed: Sequence[str], values: Mapping[int, float]) -> tuple[str, ...]:
    """The `typed` setting after some features get new values."""
    merged = dict(filter(None, (_typed_value(data, text) for text in typed))) | dict(values)
    features = data.features
    return tuple(f"{features[j].name}={features[j].written(value)}" for j, value in merged.items())
