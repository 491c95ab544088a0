"""A trained model as a Model."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.trained.checking.flow import GivenRows
from logitlab.features.trained.checking.notes import drift_or_refusal
from logitlab.features.trained.checking.verdict import judge_rows
from logitlab.features.trained.file.categories import INDICATOR
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.size import check_predicting
from logitlab.kit.files import File
from logitlab.kit.study import AnyStudy
from logitlab.limits.cache import cached
from logitlab.text.message import NOTHING, Message


@dataclass(frozen=True, kw_only=True)
class TrainedTrees(BoostedModel):
    """The trees of a model file, with the columns of a study's table."""

    file: File
    contents: TrainedFile
    by_position: bool  # whether the columns were matched by position, not by name
    own_codes: tuple[str, ...]
    checks_rows: bool
    warnings: tuple[Message, ...]  # on how the study's rows are read

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.contents.notes

    @property
    def empty_row(self) -> Floats:
        return np.where(np.array(self.contents.types) == INDICATOR, 0.0, np.nan)

    def check_rows(self, values: Floats) -> Message:
        if not self.checks_rows:
            return NOTHING
        check_predicting(self.contents, len(values))
        rows = GivenRows(self.contents, self.schema, values)
        return drift_or_refusal(rows, judge_rows(rows))

    def _logits(self, values: Floats, rows: Ints | None) -> Floats:
        check_predicting(self.contents, len(values if rows is None else rows))
        return super()._logits(values, rows)


@cached
def contents_of(file: File, all_rounds: bool) -> TrainedFile:
    return read_trained(file.content, all_rounds=all_rounds)


def trained_of(study: AnyStudy) -> TrainedTrees:
    assert isinstance(study.trained, TrainedTrees)
    return study.trained
