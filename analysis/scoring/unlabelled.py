"""The first file's rows that have no target. No model learns from them, and any can score them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.scoring.rows import NewRows
from analysis.study import Study, choices_of
from core.arrays import Floats, Ints
from data.choices import Choices
from data.dataset import Dataset
from data.feature import Feature
from data.preparing import rows_without_class
from data.schema import Reading
from data.table import Table


@dataclass(frozen=True, kw_only=True)
class Unlabelled:
    key: str
    row_numbers: Ints
    values: Floats

    def as_new_rows(self, features: Sequence[Feature]) -> NewRows:
        """Their cells were read with the rest of the file, whose notes speak for them."""
        blanks = np.isnan(self.values).sum(axis=0).tolist()
        named = {each.name: count for each, count in zip(features, blanks, strict=True)}
        return NewRows(self.key, Reading(self.values, {}, {}, named), ())


def unlabelled_of(study: Study) -> Unlabelled:
    choices = choices_of(study.settings)
    return _unlabelled(study.table, choices, study.data, tuple(study.noise_features))


@cached
def _unlabelled(
    table: Table, choices: Choices, data: Dataset, noise: tuple[str, ...]
) -> Unlabelled:
    """A noise column stands at its mean, 0."""
    lacking = rows_without_class(table, choices) if data.has_target else np.arange(0)
    rows = np.setdiff1d(lacking, np.array(data.edited_rows, np.intp) - 1)
    values = np.zeros((len(rows), len(data.features)))
    for place, feature in enumerate(data.features):
        if len(rows) and feature.name not in noise:
            values[:, place] = feature.read(table.columns[feature.name])[rows]
    return Unlabelled(key=f"{data.key} unlabelled", row_numbers=rows + 1, values=values)
