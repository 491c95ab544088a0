"""The rows that Predictions lists, with one model's probabilities, and their order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.metrics import predicted_classes
from core.weighted_statistics import Counts, tally
from logitlab.features.scoring.matching import find_columns
from logitlab.features.scoring.new_file import layout_of, new_table, own_features
from logitlab.features.scoring.scored import NewRows, scored_by
from logitlab.features.scoring.settings import LISTED
from logitlab.kit.model import Model
from logitlab.kit.study import AnyStudy, choices_of
from logitlab.limits.cache import cached
from logitlab.preparing.choices import Choices
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.prepare import rows_without_class
from logitlab.preparing.schema import Reading
from logitlab.reading.column import COUNTER_NAME, ID_NAME, Column, LeftOut
from logitlab.reading.table import Table

IDENTIFYING = (
    LeftOut.IDENTIFIER_NAME,
    LeftOut.RUNNING_COUNT,
    LeftOut.ALL_DIFFERENT,
    LeftOut.FREE_TEXT,
)


Source = Literal["new", "unlabelled", "used", "test"]
HISTOGRAM_BINS = 20


def identifiers(table: Table, in_use: Collection[str]) -> list[Column]:
    """The unused columns that identify rows; first those that are named as identifiers."""
    unused = [column for name, column in table.columns.items() if name not in in_use]
    named = [each for each in unused if ID_NAME.search(each.name) or COUNTER_NAME.search(each.name)]
    return named + [each for each in unused if each.left_out in IDENTIFYING and each not in named]


@dataclass(frozen=True, kw_only=True)
class Unlabelled:
    """The first file's rows that have no target."""

    key: str
    row_numbers: Ints
    values: Floats

    def as_new_rows(self, features: Sequence[Feature]) -> NewRows:
        """These rows as a new file's, with no notes: those of the first file speak for them."""
        blanks = np.isnan(self.values).sum(axis=0).tolist()
        named = {each.name: count for each, count in zip(features, blanks, strict=True)}
        return NewRows(self.key, Reading(self.values, {}, named), ())


def unlabelled_of(study: AnyStudy) -> Unlabelled:
    choices = choices_of(study.settings)
    return _unlabelled(study.table, choices, study.data, tuple(study.noise_features))


@cached
def _unlabelled(
    table: Table, choices: Choices, data: Observations, noise: tuple[str, ...]
) -> Unlabelled:
    """Reads the rows that have no target. A noise column stands at its mean, 0."""
    lacking = rows_without_class(table, choices) if isinstance(data, Dataset) else np.arange(0)
    rows = lacking[~np.isin(table.row_numbers[lacking], data.edited_rows)]
    values = np.zeros((len(rows), len(data.features)))
    for place, feature in enumerate(data.features):
        if len(rows) and feature.name not in noise:
            values[:, place] = feature.read(table.columns[feature.name])[rows]
    return Unlabelled(
        key=f"{data.key} unlabelled", row_numbers=table.row_numbers[rows], values=values
    )


@dataclass(frozen=True, kw_only=True)
class Listing:
    """Rows with their probabilities. It refers to its table, so it is never cached itself."""

    source: Source
    table: Table
    identifiers: list[Column]
    row_numbers: Ints
    probabilities: Floats
    places: Ints | None = None  # among the dataset's rows, if they are in it
    counts: Counts = None

    def predicted(self, threshold: float) -> Ints:
        return predicted_classes(self.probabilities, threshold)

    def predicted_cases(self, threshold: float) -> Ints:
        return tally(self.predicted(threshold), self.counts, self.probabilities.shape[1])

    def histogram(self, label: int, threshold: float) -> Ints:
        """(2, bins) of the class's probability: cases predicted as another, and as it."""
        bins = (self.probabilities[:, label] * HISTOGRAM_BINS).astype(np.intp)
        is_predicted = self.predicted(threshold) == label
        cells = np.minimum(bins, HISTOGRAM_BINS - 1) + HISTOGRAM_BINS * is_predicted
        return tally(cells, self.counts, 2 * HISTOGRAM_BINS).reshape(2, -1)

    def order(self, label: int, ranking: str) -> Ints:
        """The rows' places in the order that `ranking` names. Ties keep the file's order."""
        if ranking == "file":
            return np.arange(len(self.row_numbers))
        p = self.probabilities[:, label]
        return np.argsort(-p if ranking == "highest" else p, kind="stable")


def sources_of(study: AnyStudy) -> list[Source]:
    """The sources that have rows. The first is listed unless another is chosen."""
    has_rows: dict[Source, bool] = {
        "new": study.new_file is not None,
        "unlabelled": len(unlabelled_of(study).row_numbers) > 0,
        "used": True,
        "test": len(study.data.test) > 0,
    }
    return [source for source, has in has_rows.items() if has]


def listed_source(study: AnyStudy) -> Source:
    sources = sources_of(study)
    return next((each for each in sources if each == study.settings[LISTED]), sources[0])


def listing_of(study: AnyStudy, model: Model, source: Source) -> Listing:
    if source == "new":
        return _of_new_file(study, model)
    data, places = study.data, None
    if source == "unlabelled":
        rows = unlabelled_of(study)
        numbers, probabilities = rows.row_numbers, _probabilities(rows, model)
    else:
        places = np.sort(data.test) if source == "test" else np.arange(len(data.values))
        numbers, probabilities = data.row_numbers[places], _probabilities(data, model)[places]
    return Listing(
        source=source,
        table=study.table,
        identifiers=identifiers(study.table, study.columns_in_use),
        row_numbers=numbers,
        probabilities=probabilities,
        places=places,
        counts=None if places is None else data.counts_of(places),
    )


@cached
def _probabilities(rows: Observations | Unlabelled, model: Model) -> Floats:
    return model.probabilities(rows.values)


def _of_new_file(study: AnyStudy, model: Model) -> Listing:
    table = new_table(study)
    scored = scored_by(study, model, table)
    used = find_columns(table, layout_of(study), filter(None, (*own_features(study), study.target)))
    return Listing(
        source="new",
        table=table,
        identifiers=identifiers(table, {column.name for column in used.values()}),
        row_numbers=np.arange(1, table.rows + 1),
        probabilities=scored.probabilities,
    )
