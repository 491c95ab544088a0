"""The new rows' actual classes, which of them meet the conditions, and files without a target."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Ints
from core.weighted_statistics import Counts
from logitlab.errors import DataError
from logitlab.features.scoring.listing import identifiers
from logitlab.features.scoring.matching import Layout, find_columns, matched_table
from logitlab.features.scoring.new_file import SMALL_BYTES, layout_of, own_features, table_to_score
from logitlab.features.scoring.scored import Scored
from logitlab.kit import settings as S
from logitlab.kit.files import File, table_of
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import Study, choices_of
from logitlab.limits.cache import cached
from logitlab.preparing.choices import NONE, Choices
from logitlab.preparing.conditions import Condition
from logitlab.preparing.counting import cases_of, event_labels
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.filtering import conditions_of
from logitlab.preparing.sampling import Sampling, sampling_of
from logitlab.preparing.target import read_classes
from logitlab.reading.column import Column
from logitlab.reading.table import Table


@dataclass(frozen=True, kw_only=True)
class Outcomes:
    """The new rows' classes: one entry for each row and class that it has cases of."""

    key: str
    rows: Ints
    y: Ints  # among the file's classes
    counts: Counts
    sampling: Sampling
    blank: int  # rows without a class
    unknown: dict[str, int]  # labels that are no class of the model's, and their rows
    uncounted: bool  # the first file had counts or weights, and this one lacks them


@dataclass(frozen=True)
class CheckedRows:
    """Which new rows meet the conditions that the first file's rows were chosen by."""

    met: Bools
    unchecked: dict[str, Condition]  # those whose column the new file lacks, or leaves in doubt


@cached
def checked_rows(table: Table, layout: Layout, first: Table) -> CheckedRows:
    met, unchecked = np.ones(table.rows, dtype=bool), {}
    for text, condition in conditions_of(first).items():
        try:
            matched = matched_table(table, layout, [condition.column])
            met &= condition.met_in(matched.columns[condition.column])
        except DataError:
            unchecked[text] = condition
    return CheckedRows(met, unchecked)


def outcomes_in(study: Study, table: Table) -> Outcomes | None:
    """The table's outcomes; None if it has none. Counts that make no sense are refused."""
    choices = Choices(
        target=study.whole.target,
        together=choices_of(study.settings).together,
        cut=study.settings[S.CUT],
        count=study.settings[S.COUNT],
        trials=study.settings[S.TRIALS],
        weights=study.settings[S.WEIGHTS],
        group=study.whole.sampling.group_column,
    )
    return _outcomes(table, layout_of(study), study.table, choices, study.whole.classes)


@cached
def _outcomes(
    table: Table, layout: Layout, first: Table, choices: Choices, classes: tuple[str, ...]
) -> Outcomes | None:
    name = first.column(choices.target or "").name
    count, trials, weights, group = (
        each and first.column(each).name
        for each in (choices.count, choices.trials, choices.weights, choices.group)
    )
    found = find_columns(table, layout, filter(None, (name, count, trials, weights, group)))
    if name not in found or found[name].missing == table.rows:
        return None
    counting = replace(
        choices,
        count=count if count in found else None,
        trials=trials,
        weights=weights if weights in found else None,
        group=group if group in found and found[group].distinct > 1 else NONE,
    )
    matched = matched_table(table, layout, (name, *counting.sampling_columns))
    target, unknown = matched.columns[name], dict[str, int]()
    met = checked_rows(table, layout, first).met
    if trials:
        codes = event_labels(target, choices).codes
    elif choices.cut is not None:
        values = target.numbers.values
        codes = np.where(np.isnan(values), -1, values >= choices.cut)
    else:
        codes, unknown = _by_label(target, first.columns[name], choices, classes, met)
    has_class = met & (codes >= 0)
    cases = cases_of(matched, target, counting if has_class.any() else Choices(), codes, has_class)
    return Outcomes(
        key=f"{matched.key} {choices!r}",
        rows=cases.rows,
        y=cases.codes.astype(np.intp),
        counts=cases.counts,
        sampling=sampling_of(matched, counting, cases) if len(cases.rows) > 1 else Sampling(),
        blank=int((met & ~has_class).sum()) - sum(unknown.values()),
        unknown=unknown,
        uncounted=len(counting.reserved) < len(choices.reserved),
    )


def _by_label(
    new: Column, first: Column, choices: Choices, classes: tuple[str, ...], met: Bools
) -> tuple[Ints, dict[str, int]]:
    """Each row's class, as its label had in the first file; and those in `met` that had none."""
    labels, joint = first.labels, read_classes(first, choices)
    feature = Feature(first.name, labels.names, labels.keys)
    places = [classes.index(name) if name in classes else -1 for name in joint.names]
    class_of = np.full(len(labels.names) + 2, -1)  # then for an unseen label, and for a blank
    class_of[labels.codes] = np.array([*places, -1])[joint.codes]
    levels = feature.read(new)
    codes = class_of[np.nan_to_num(levels, nan=-1).astype(np.intp)]
    return codes, new.labels.tally(met & (codes < 0) & ~np.isnan(levels))


def with_new_test_rows(study: Study, scored: Scored, outcomes: Outcomes) -> Study:
    """The study with the new rows in place of its test rows, for any view that judges a model.

    A trained model has no test rows, so there they take the place of all its rows.
    """
    regrouped = study.data.classes != study.whole.classes
    positive = study.whole.positive if regrouped else None
    return replace(study, data=_joined(study.data, scored, outcomes, positive))


@cached
def _joined(data: Dataset, scored: Scored, outcomes: Outcomes, positive: int | None) -> Dataset:
    y = outcomes.y if positive is None else (outcomes.y == positive).astype(np.intp)
    train, counts = data.train if data.is_for_training else data.train[:0], None
    if data.counts is not None:
        new = np.ones(len(y), np.intp) if outcomes.counts is None else outcomes.counts
        counts = np.concatenate([data.counts[train], new])
    sampling = outcomes.sampling.at(np.append(np.full(len(train), -1), np.arange(len(y))))
    if sampling.weights is not None and data.sampling.weights is not None:
        sampling.weights[: len(train)] = data.sampling.weights[train]
    added = len(train) + np.arange(len(y))
    return replace(
        data,
        key=f"{data.key} tested on {outcomes.key}",
        values=np.vstack([data.values[train], scored.values[outcomes.rows]]),
        y=np.concatenate([data.y[train], y]),
        row_numbers=np.concatenate([data.row_numbers[train], outcomes.rows + 1]),
        counts=counts,
        sampling=sampling,
        train=np.arange(len(train)) if data.is_for_training else added,
        test=added if data.is_for_training else added[:0],
    )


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
