"""A category's levels as a model spells them, matched to a column's labels."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats
from data.column import Column
from data.feature import Feature
from data.reading.labels import LabelKey, key_of_cell
from data.reading.missing import MISSING, PADDING

NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")


@dataclass(frozen=True)
class SpeltFeature(Feature):
    """We merge "Yes" with "yes ", and take "?" for a blank, unless the model did otherwise."""

    exact: tuple[int, ...] = ()  # the levels that are found by their spelling
    blank_spelling: str | None = None  # a label that pandas took for a blank

    def read(self, column: Column) -> Floats:
        values = super().read(column)
        if self.blank_spelling:
            values[pc.equal(column.text, self.blank_spelling).to_numpy()] = np.nan
        for place in self.exact:
            level = self.levels[place]
            if level.strip(PADDING) in MISSING:
                values[_trimmed_is(column, level) & np.isnan(values)] = place
            values[pc.equal(column.text, level).to_numpy()] = place
        return values


def _trimmed_is(column: Column, level: str) -> np.ndarray:
    """Spaces alone are a level for pandas, while an empty cell is not."""
    core = level.strip(PADDING)
    return np.asarray(pc.equal(pc.utf8_trim(column.text, PADDING), core).to_numpy() & bool(core))


def is_number(level: str) -> bool:
    return bool(NUMBER.fullmatch(level))


def key_of(level: str) -> LabelKey:
    cell = level.strip(PADDING)
    return key_of_cell(cell, float(cell) if is_number(cell) else math.nan)


def is_among(level: str, column: Column) -> bool:
    return key_of(level) in column.labels.keys


def known_feature(name: str, levels: Sequence[str]) -> SpeltFeature:
    keys = tuple(map(key_of, levels))
    times = Counter(keys)
    exact = tuple(
        place
        for place, level in enumerate(levels)
        if times[keys[place]] > 1 or level.strip(PADDING) in MISSING
    )
    return SpeltFeature(name, tuple(levels), keys, exact=exact)


def feature_in(column: Column, levels: Sequence[str]) -> SpeltFeature:
    """The model's levels, and after them the column's other labels."""
    labels = column.labels
    unbanned = {_unbanned(name): name for name in labels.names if re.search(r"[\[\]<]", name)}
    feature = known_feature(column.name, [unbanned.get(_unbanned(each), each) for each in levels])
    unknown = feature.read(column) == feature.unseen if levels else labels.codes >= 0
    others = np.unique(labels.codes[unknown]).tolist()
    return replace(
        feature,
        levels=(*feature.levels, *(labels.names[code] for code in others)),
        keys=(*feature.keys, *(labels.keys[code] for code in others)),
    )


def _unbanned(level: str) -> str:
    return re.sub(r"[\[\]<()‹]", "_", level)
