"""Building the study of a trained model, and reading the table that goes with it."""

import math
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel, most_important_first
from logitlab.features.scoring.new_file import LIKELY_ENCODINGS, SMALL_BYTES
from logitlab.features.trained.checking.flow import GivenRows
from logitlab.features.trained.checking.notes import drift_or_refusal, preparation_notes
from logitlab.features.trained.checking.verdict import judge_rows
from logitlab.features.trained.column_matching import goes_by_position
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.file.steps import as_missing
from logitlab.features.trained.matched_data import (
    data_with_target,
    data_without_rows,
    data_without_target,
)
from logitlab.features.trained.matched_schema import schema_with
from logitlab.features.trained.settings import ALL_ROUNDS, AS_GIVEN, MATCHING
from logitlab.features.trained.size import check_predicting
from logitlab.features.trained.trained_trees import TrainedTrees, contents_of
from logitlab.kit import settings as S
from logitlab.kit.axes import most_informative_pair
from logitlab.kit.files import File, dialect_of, shaped
from logitlab.kit.named_values import in_codes, in_labels
from logitlab.kit.setting_types import Setting, Settings, SomeSettings
from logitlab.kit.study import AnyStudy, Study, axes_for, choices_of, with_found_columns
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.filtering import check_filter
from logitlab.preparing.labelling import unlabelled
from logitlab.preparing.schema import Schema
from logitlab.reading.file import read_table
from logitlab.reading.header import ExpectedHeader
from logitlab.reading.table import Dialect, Table
from logitlab.text.message import NOTHING, Message, say, sentences

if TYPE_CHECKING:  # it leads to Plotly, which numbers may not import
    from logitlab.kit.trained_page import TrainedPage

ZERO = re.compile(r"0(\.0*)?")
NO_TABLE = Table(key="no table", columns={}, rows=0, dialect=Dialect(), notes=())
# Other pages may have set these for the same data.
TRAINING_SETTINGS = (*(s for s in S.PREPARING if s not in (*MATCHING, S.POSITIVE)), S.BALANCE)


def trained_study(
    page: "TrainedPage", file: File, name: str, table: Table | None, settings: Settings
) -> AnyStudy:
    trained = contents_of(file, settings[ALL_ROUNDS])
    idle: list[Setting[Any]] = [*TRAINING_SETTINGS]
    if table is None or settings[S.TARGET] is None:
        idle += [*S.NEEDING_A_TARGET, S.POSITIVE]
    if table is None:
        idle += [*S.SHAPING, S.ROW, S.NEW_ROW]
    settings = settings.changed({each: each.default for each in idle})
    trained, own_codes = _with_zeros_missing(trained, settings)
    codes = tuple(each for each in settings.names(S.MISSING_CODES) if each not in own_codes)
    table = shaped(table, settings.changed({S.MISSING_CODES: codes})) if table else None
    if table and settings[S.LABELS]:
        table, settings = _with_only_classes_labelled(table, settings, (*page.settings, S.POSITIVE))
    if table and settings[S.TARGET]:  # no row is held out, so their order in time plays no part
        settings = with_found_columns(table, settings).changed({S.TIME: None})
    schema, whole = _matched(trained, table, settings)
    reading = drift = NOTHING
    if table and not settings[AS_GIVEN]:
        unchecked = BoostedModel(whole.key, schema, trained.ensemble)
        trained, reading, drift = _checked(trained, unchecked, whole, table)
        schema, whole = _matched(trained, table, settings)
    by_position = table is not None and goes_by_position(trained, table)
    position_note = schema.notes[0] if by_position else NOTHING
    data = whole.positive_last if isinstance(whole, Dataset) else whole
    model = TrainedTrees(
        key=f"trained on {data.key} {settings[AS_GIVEN]}",
        schema=replace(schema, notes=tuple(filter(None, (reading, *schema.notes)))),
        ensemble=trained.ensemble,
        file=file,
        contents=trained,
        by_position=by_position,
        own_codes=own_codes,
        checks_rows=not settings[AS_GIVEN],
        warnings=tuple(filter(None, (position_note, reading, drift))),
    )
    names, axes = data.feature_names, axes_for(data, settings, _axis_features(data, model))
    filled: dict[Setting[Any], Any] = {S.GIVEN: "nothing", S.FEATURES: None, S.X: None, S.Y: None}
    if table:
        filled |= {S.GIVEN: "rows", S.FEATURES: tuple(names)}
        filled |= dict(zip((S.X, S.Y), (names[each] for each in axes), strict=False))
    study = AnyStudy(
        page=page.limited_to("rows" if table else "model"),
        name=name if table else "",
        table=table or NO_TABLE,
        settings=settings.changed(filled),
        whole=whole,
        data=data,
        axes=axes,
        trained=model,
    )
    if not isinstance(data, Dataset):
        return study
    filled |= {S.GIVEN: "target", S.TARGET: data.target, S.CLASS_ORDER: data.classes}
    return Study(**vars(replace(study, page=page, settings=settings.changed(filled))))


def _with_zeros_missing(
    trained: TrainedFile, settings: Settings
) -> tuple[TrainedFile, tuple[str, ...]]:
    """The model, and the missing-value codes that it applies itself.

    The code 0 must reach the trees' inputs, which include dummies, so no table can apply it.
    """
    zeros = tuple(each for each in settings.names(S.MISSING_CODES) if ZERO.fullmatch(each))
    return (_sparse(trained), zeros) if zeros and not trained.is_pipeline else (trained, ())


@cached
def _sparse(trained: TrainedFile) -> TrainedFile:
    note = say("The model treats {value:g} as missing, in every column.", value=0)
    noted = replace(trained, notes=tuple(dict.fromkeys([*trained.notes, note])))
    return noted.with_steps([as_missing(0)] * len(trained.inputs))


def _with_only_classes_labelled(
    table: Table, settings: Settings, among: SomeSettings
) -> tuple[Table, Settings]:
    """The table and settings with codes in every other column, since the model learnt those."""
    target = settings[S.TARGET] and table.column(settings[S.TARGET] or "").name
    columns = {n: each if n == target else unlabelled(each) for n, each in table.columns.items()}
    settings = in_codes(table, settings, (S.TYPED,), None)
    coded = replace(table, key=f"{table.key} coded but {target!r}", columns=columns)
    return coded, in_labels(coded, settings, among, target)


@cached
def _axis_features(data: Observations, model: BoostedModel) -> tuple[int, ...]:
    """The features for the axes, best first. Without a target, those that gained most."""
    if isinstance(data, Dataset):
        return most_informative_pair(data)
    return tuple(most_important_first(model))


def _matched(
    trained: TrainedFile, table: Table | None, settings: Settings
) -> tuple[Schema, Observations]:
    if table is None:
        return data_without_rows(trained)
    check_filter(table)
    check_predicting(trained, table.rows)
    if not goes_by_position(trained, table):
        settings = settings.changed({S.FEATURES: None})
    if settings[S.TARGET] is None:
        return data_without_target(trained, table, settings[S.FEATURES])
    return data_with_target(trained, table, choices_of(settings), settings.names(S.CLASS_ORDER))


@cached
def _checked(
    trained: TrainedFile, model: BoostedModel, data: Observations, table: Table
) -> tuple[TrainedFile, Message, Message]:
    """The model with any steps that the rows settle, a note on those, and a note on drift.

    Raises DataError if the rows seem to be prepared otherwise than in training.
    """
    y = data.positive_last.y if isinstance(data, Dataset) else None
    factors = [table.columns[each.name].factor or 1 for each in data.features]
    rows = GivenRows(trained, model.schema, data.values * factors, data.weights_of(data.train), y)
    verdict = judge_rows(rows)
    if verdict.settled:
        prepared = trained.with_steps(verdict.settled.steps(rows))
        return prepared, sentences(*preparation_notes(rows, verdict.settled)), NOTHING
    return trained, NOTHING, drift_or_refusal(rows, verdict)


def table_for(model: File, file: File, settings: Settings) -> Table:
    """The file's table. The model's names help to read a row or two, which say little."""
    trained, wanted = contents_of(model, settings[ALL_ROUNDS]), dialect_of(settings)
    prefixes = (name[: cut.start()] for name in trained.names for cut in re.finditer("[_=]", name))
    expected = ExpectedHeader(names=(*trained.names, *prefixes), header_rows=1)

    def misfit(dialect: Dialect) -> float:
        """The number of levels, to which misread labels add. Infinite if columns are lacking."""
        try:
            table = shaped(_read(file, dialect, expected), settings)
            return sum(len(each.levels) for each in schema_with(trained, table).features)
        except DataError:
            return math.inf

    try:
        table = _read(file, wanted, expected)
    except DataError:  # a lone column has no separator, but may be all that the model needs
        wanted = replace(wanted, separator=wanted.separator or "tab")
        if misfit(wanted) == math.inf:
            raise
        table = _read(file, wanted, expected)
    if wanted.encoding is None and table.encoding_note and len(file.content) <= SMALL_BYTES:
        others = (replace(wanted, encoding=each) for each in LIKELY_ENCODINGS)
        return _read(file, min(wanted, *others, key=misfit), expected)
    return table


@cached
def _read(file: File, dialect: Dialect, expected: ExpectedHeader) -> Table:
    return read_table(file.content, dialect, expected)
