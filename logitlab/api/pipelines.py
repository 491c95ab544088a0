"""A fitted scikit-learn Pipeline as plain data: the steps from each column to each input."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)
from sklearn.utils import _safe_indexing  # documented as public, despite its name

from logitlab.api.options import as_text
from logitlab.errors import DataError
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say

FORMAT = 1
Step = tuple[Any, ...]  # an operation's name and its arguments; None is a missing value
SCALERS = (StandardScaler, MinMaxScaler, RobustScaler, MaxAbsScaler)


@dataclass(frozen=True)
class _Column:
    """A column somewhere in the pipeline: one of the data's, after some steps."""

    source: str
    dtype: np.dtype[Any]
    steps: tuple[Step, ...] = ()
    categories: tuple[object, ...] = ()  # of the source, once an encoder has met it

    def then(self, *steps: Step) -> "_Column":
        return replace(self, steps=(*self.steps, *steps))

    @property
    def is_narrow(self) -> bool:
        return self.dtype in (np.float16, np.float32)

    @property
    def rounded(self) -> "_Column":
        return self.then((self.dtype.name,)) if self.is_narrow else self

    def held(self, value: Any) -> Any:
        """The value as the column's dtype holds it."""
        return self.dtype.type(value) if self.is_narrow else value

    @property
    def is_encoded(self) -> bool:
        return any(step[0] == "lookup" for step in self.steps)


@dataclass(frozen=True)
class _Matrix:
    columns: list[_Column]
    is_sparse: bool = False

    @property
    def in_one_dtype(self) -> list[_Column]:
        dtype = np.result_type(*(each.dtype for each in self.columns))
        return [replace(each, dtype=dtype) for each in self.columns]


def steps_in(step: Any) -> list[Any]:
    """The step, or a pipeline's steps with those of any inner one. Idle ones are left out."""
    if isinstance(step, Pipeline):
        return [inner for _, each in step.steps for inner in steps_in(each)]
    is_identity = type(step) is FunctionTransformer and step.func is None
    return [] if is_identity or step in (None, "passthrough") else [step]


def describe_steps(
    pipeline: Pipeline, rows: pd.DataFrame | None, classes: Sequence[object]
) -> dict[str, Any]:
    """The "pipeline" part of a saved pipeline. Of `rows`, only the dtypes are used."""
    *transformers, _ = steps = steps_in(pipeline)
    _refuse_others(transformers)
    named = list(getattr(steps[0], "feature_names_in_", ()))
    names = named or [f"f{place}" for place in range(steps[0].n_features_in_)]
    dtypes = {}
    if rows is not None:
        dtypes = dict(zip(rows.columns if named else names, rows.dtypes, strict=False))
    matrix = _through(transformers, _Matrix([_source(name, dtypes.get(name)) for name in names]))
    # XGBoost takes the cells that a sparse matrix leaves out for missing values.
    inputs = [
        each.then(("replace", 0, None)) if matrix.is_sparse else each for each in matrix.columns
    ]
    if named:
        names = [name for name in names if any(each.source == name for each in inputs)]
    levels = {name: _levels([each for each in inputs if each.source == name]) for name in names}
    return {
        "format": FORMAT,
        "columns": [{"name": name, "categories": list(levels[name])} for name in names],
        "inputs": [
            {"column": names.index(each.source), "steps": list(_plain(each, levels[each.source]))}
            for each in inputs
        ],
        "classes": list(map(as_text, classes)),
    }


def _source(name: str, dtype: Any) -> _Column:
    dtype = getattr(dtype, "numpy_dtype", dtype)
    return _Column(name, dtype if isinstance(dtype, np.dtype) else np.dtype(float)).rounded


def _refuse_others(steps: Sequence[Any]) -> None:
    for step in steps:
        if type(step) not in _TRANSFORMS:  # a subclass may do anything
            raise DataError(
                say(
                    "The pipeline's step {step} cannot be opened. The steps that can are {steps}."
                    " Apply it to the data yourself, and open the rest of the pipeline on the"
                    " result.",
                    step=type(step).__name__,
                    steps=", ".join(kind.__name__ for kind in _TRANSFORMS),
                )
            )


def _through(steps: Sequence[Any], matrix: _Matrix) -> _Matrix:
    _refuse_others(steps)
    for step in steps:
        if not hasattr(step, "feature_names_in_"):  # it is given an array
            matrix = replace(matrix, columns=matrix.in_one_dtype)
        matrix = _TRANSFORMS[type(step)](step, matrix)
    return matrix


def _side_by_side(transformer: ColumnTransformer, matrix: _Matrix) -> _Matrix:
    names = getattr(transformer, "feature_names_in_", None)
    places, columns = pd.DataFrame([range(len(matrix.columns))], columns=names), []
    for name, step, chosen in transformer.transformers_:
        own = [matrix.columns[at] for at in np.ravel(_safe_indexing(places, chosen, axis=1))]
        if step == "drop" or not own:
            continue
        outputs = _through(steps_in(step), replace(matrix, columns=own)).columns
        weight = (transformer.transformer_weights or {}).get(name)
        if weight is not None and weight <= 0:
            raise DataError(say("The pipeline's transformer_weights must be positive."))
        columns += [each if weight is None else _scaled(each, multiply=weight) for each in outputs]
    return _Matrix(columns, transformer.sparse_output_)


def _scaled(column: _Column, *, in_float64: bool = False, **amounts: Any) -> _Column:
    """The column after arithmetic in its own dtype. `in_float64` leaves the amounts unrounded."""
    for name, amount in amounts.items():
        column = column.then((name, amount if in_float64 else column.held(amount))).rounded
    return column if column.is_narrow else replace(column, dtype=np.dtype(float))


def _scale(scaler: Any, matrix: _Matrix) -> _Matrix:
    limits = None
    if isinstance(scaler, MinMaxScaler):
        amounts, limits = {"multiply": scaler.scale_, "add": scaler.min_}, scaler.feature_range
    elif isinstance(scaler, MaxAbsScaler):
        amounts, limits = {"divide": scaler.scale_}, (-1, 1)
    elif isinstance(scaler, RobustScaler):
        amounts = {"subtract": scaler.center_, "divide": scaler.scale_}
    else:
        amounts = {"subtract": scaler.mean_ if scaler.with_mean else None, "divide": scaler.scale_}
    amounts = {name: each for name, each in amounts.items() if each is not None}
    if matrix.is_sparse and amounts:
        amounts = {"multiply": 1 / amounts["divide"]}
    in_float64 = matrix.is_sparse or not isinstance(scaler, StandardScaler)
    columns = [
        _scaled(column, in_float64=in_float64, **{name: each[at] for name, each in amounts.items()})
        for at, column in enumerate(matrix.in_one_dtype)
    ]
    if limits and scaler.clip:
        columns = [each.then(("clip", *limits)) for each in columns]
    return replace(matrix, columns=columns)


def _impute(imputer: SimpleImputer, matrix: _Matrix) -> _Matrix:
    if matrix.is_sparse:  # a fill of 0 would be present, beside zeros that are missing
        raise DataError(
            say("The pipeline's SimpleImputer follows a sparse step; impute before encoding.")
        )
    columns = matrix.in_one_dtype
    if not pd.isna(imputer.missing_values):
        columns = [each.then(("replace", imputer.missing_values, None)) for each in columns]
    filled = [
        each.then(("replace", None, each.held(fill)))
        for each, fill in zip(columns, imputer.statistics_, strict=True)
        if imputer.keep_empty_features or fill is None or not pd.isna(fill)
    ]
    marked = imputer.indicator_.features_ if imputer.add_indicator else ()
    return _Matrix([*filled, *(columns[at].then(("lookup", 0, None, 1)) for at in marked)])


def _encoded(encoder: Any, matrix: _Matrix) -> Iterator[tuple[_Column, list[Any], list[Any]]]:
    """Yields each of an encoder's columns, with its frequent and its infrequent categories."""
    rare = getattr(encoder, "infrequent_categories_", None) or [None] * len(matrix.columns)
    for column, categories, own in zip(matrix.columns, encoder.categories_, rare, strict=True):
        known, infrequent = categories.tolist(), [] if own is None else own.tolist()
        if not column.is_encoded:
            # An imputer of NaN passes None on, so then a missing value is not filled.
            steps = [s for s in column.steps if not (None in known and s[:2] == ("replace", None))]
            column = replace(column, steps=tuple(steps), categories=tuple(known))
        frequent = np.array(known, dtype=object)[~pd.Index(known).isin(infrequent)].tolist()
        yield replace(column, dtype=np.dtype(encoder.dtype)), frequent, infrequent


def _lookup(otherwise: float, values: Sequence[tuple[Any, float]]) -> Step:
    keyed = {None if pd.isna(key) else key: value for key, value in values}
    return "lookup", otherwise, *(x for pair in keyed.items() if pair[1] != otherwise for x in pair)


def _one_hot(encoder: OneHotEncoder, matrix: _Matrix) -> _Matrix:
    columns = []
    for at, (column, frequent, infrequent) in enumerate(_encoded(encoder, matrix)):
        dropped = None if encoder.drop_idx_ is None else encoder.drop_idx_[at]
        gone = [] if dropped is None else [encoder.categories_[at][dropped]]
        kept = ~pd.Index(frequent, dtype=object).isin(gone)
        columns += [
            column.then(_lookup(0, [(each, 1)]))
            for each, is_kept in zip(frequent, kept, strict=True)
            if is_kept
        ]
        drops_infrequent = dropped is not None and kept.all()
        if infrequent and not drops_infrequent:
            takes_unseen = encoder.handle_unknown in ("infrequent_if_exist", "warn")
            values = [*((each, 0) for each in frequent), *((each, 1) for each in infrequent)]
            columns.append(column.then(_lookup(takes_unseen, values)))
    return _Matrix(columns, encoder.sparse_output)


def _ordinal(encoder: OrdinalEncoder, matrix: _Matrix) -> _Matrix:
    unseen = encoder.unknown_value if encoder.handle_unknown == "use_encoded_value" else np.nan
    columns = []
    for column, frequent, infrequent in _encoded(encoder, matrix):
        coded = [each for each in frequent if each is None or not pd.isna(each)]
        values = [*zip(coded, range(len(coded)), strict=True)]
        values += [(each, len(coded)) for each in infrequent]
        if len(coded) < len(frequent):
            values.append((None, encoder.encoded_missing_value))
        columns.append(column.then(_lookup(unseen, values)))
    return _Matrix(columns)


_TRANSFORMS: dict[type, Callable[[Any, _Matrix], _Matrix]] = {
    ColumnTransformer: _side_by_side,
    **dict.fromkeys(SCALERS, _scale),
    SimpleImputer: _impute,
    OneHotEncoder: _one_hot,
    OrdinalEncoder: _ordinal,
}


def _before_encoding(column: _Column) -> list[Step]:
    ends = (at for at, step in enumerate(column.steps) if step[0] == "lookup")
    return [step for step in column.steps[: next(ends, None)] if len(step) > 1]  # not roundings


def _levels(uses: Sequence[_Column]) -> dict[str, int]:
    """The place of each category of a column that is used in these ways; none for a number."""
    values = [value for own in dict.fromkeys(each.categories for each in uses) for value in own]
    if not values:
        return {}
    for each in uses:
        early = _before_encoding(each)
        if not each.is_encoded or any(step[0] != "replace" for step in early):
            raise DataError(_used_twice(each.source))
        values += [value for step in early for value in step[1:]]
    names = dict.fromkeys(_level_name(value) for value in values if not pd.isna(value))
    return {name: place for place, name in enumerate(names or ["nan"])}  # even if all are missing


def _level_name(value: Any) -> str:
    """A category as a file writes it: float32's 0.10000000149 is 0.1."""
    if isinstance(value, float | np.floating):
        short = float(f"{value:.6g}")
        value = short if float(np.float32(short)) == float(value) else float(value)
    return as_text(value)


def _used_twice(name: str) -> Message:
    return say(
        "The pipeline treats {column} both as a number and as categories, which cannot be opened;"
        " give it a copy of the column for one of the two.",
        column=quoted(name),
    )


def _plain(column: _Column, levels: dict[str, int]) -> Iterator[list[Any]]:
    """Yields the steps as JSON. Until a category is encoded, it is its place among the levels."""

    def number(value: Any, *, is_level: bool) -> float | None:
        return None if pd.isna(value) else levels[_level_name(value)] if is_level else float(value)

    is_raw = bool(levels)
    for name, *values in column.steps:
        is_lookup = name == "lookup"  # whose keys are at the odd places
        yield [
            name,
            *(
                number(value, is_level=is_raw and (not is_lookup or at % 2 == 1))
                for at, value in enumerate(values)
            ),
        ]
        is_raw &= not is_lookup
