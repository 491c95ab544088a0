"""The rows that Predictions lists, with one model's probabilities, and their order."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis import settings as S
from analysis.cache import cached
from analysis.common.model import Model
from analysis.scoring.layout import layout_of, own_features
from analysis.scoring.reading import new_table
from analysis.scoring.training import scored_by
from analysis.scoring.unlabelled import Unlabelled, unlabelled_of
from analysis.study import Study
from core.arrays import Floats, Ints
from core.cases import Counts, tally
from core.metrics import predicted_classes
from data.column import Column
from data.dataset import Dataset
from data.identifiers import identifiers
from data.matching import find_columns
from data.table import Table

Source = Literal["new", "unlabelled", "used", "test"]
HISTOGRAM_BINS = 20


@dataclass(frozen=True, kw_only=True)
class Listing:
    """It refers to its table, so it is never cached itself."""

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
        """Rows that tie keep the file's order."""
        if ranking == "file":
            return np.arange(len(self.row_numbers))
        p = self.probabilities[:, label]
        return np.argsort(-p if ranking == "highest" else p, kind="stable")


def sources_of(study: Study) -> list[Source]:
    """Those that have rows. The first is listed unless another is chosen."""
    has_rows: dict[Source, bool] = {
        "new": study.new_file is not None,
        "unlabelled": len(unlabelled_of(study).row_numbers) > 0,
        "used": True,
        "test": len(study.data.test) > 0,
    }
    return [source for source, has in has_rows.items() if has]


def listed_source(study: Study) -> Source:
    sources = sources_of(study)
    return next((each for each in sources if each == study.settings[S.LISTED]), sources[0])


def listing_of(study: Study, model: Model, source: Source) -> Listing:
    if source == "new":
        return _of_new_file(study, model)
    data, places = study.data, None
    if source == "unlabelled":
        rows = unlabelled_of(study)
        numbers, probabilities = rows.row_numbers, _probabilities(rows, model)
    else:
        places = np.sort(data.test) if source == "test" else np.arange(len(data.y))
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
def _probabilities(rows: Dataset | Unlabelled, model: Model) -> Floats:
    return model.probabilities(rows.values)


def _of_new_file(study: Study, model: Model) -> Listing:
    table = new_table(study)
    scored = scored_by(study, model, table)
    used = find_columns(table, layout_of(study), (*own_features(study), study.whole.target))
    return Listing(
        source="new",
        table=table,
        identifiers=identifiers(table, {column.name for column in used.values()}),
        row_numbers=np.arange(1, table.rows + 1),
        probabilities=scored.probabilities,
    )
