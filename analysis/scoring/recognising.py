"""Telling a file that is meant to be scored from one that is meant to be learnt from."""

from analysis import settings as S
from analysis.files import File, table_of
from analysis.scoring.layout import layout_of, own_features
from analysis.scoring.outcomes import outcomes_in
from analysis.scoring.reading import SMALL_BYTES, table_to_score
from analysis.settings.kinds import Settings
from analysis.study import Study
from data.errors import DataError
from data.identifiers import identifiers
from data.matching import find_columns
from data.table import Table


def seems_for_scoring(study: Study, file: File) -> bool:
    """Whether it has the study's features, and no value of its target."""
    features = own_features(study)
    try:
        # A large file is read as new data would be, so that it is read only once if it is that.
        is_large = len(file.content) > SMALL_BYTES
        table = table_of(file, Settings({})) if is_large else table_to_score(study, file)
        found = find_columns(table, layout_of(study), features)
        if len(found) < len(features) or outcomes_in(study, table):
            return False
        # Whoever has only looked at a sample may well bring its like, with a target of their own.
        return study.settings[S.DATA] == S.FILE or not _has_other_column(study, table)
    except DataError:
        return False


def _has_other_column(study: Study, table: Table) -> bool:
    layout = layout_of(study)
    known = [*find_columns(table, layout, layout.columns).values(), *identifiers(table, ())]
    return any(each not in known and not each.left_out for each in table.columns.values())
