"""What differs between a pinned model's study and the current one: settings, rows, decisions."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.arrays import Array
from core.weighted_statistics import cases_in, counts_at
from logitlab.features.compare.differences import Predictions, predictions_by
from logitlab.kit import settings as S
from logitlab.kit.controls import shown_values
from logitlab.kit.model import Model
from logitlab.kit.pin import model_settings
from logitlab.kit.setting_types import Number, Setting
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Dataset, Observations

ChangedSettings = dict[Setting[Any], tuple[Any, Any]]  # each one's pinned and current values


def changed_settings(pinned: AnyStudy, current: AnyStudy) -> ChangedSettings:
    """The settings that differ. Of the lists, only that of the classes has an order."""
    shared = {current.target, *set(pinned.columns_as_features) & set(current.columns_as_features)}
    before, after = _values_in_force(pinned, shared), _values_in_force(current, shared)

    def compared(setting: Setting[Any], value: Any) -> Any:
        return set(value) if isinstance(value, tuple) and setting is not S.CLASS_ORDER else value

    return {
        each: (before[each], now)
        for each, now in after.items()
        if compared(each, before[each]) != compared(each, now)
    }


def _values_in_force(study: AnyStudy, columns: set[str]) -> dict[Setting[Any], Any]:
    """The pinnable values: numbers as their sliders show them, and the kinds of these columns."""
    shown = shown_values(study.page.sliders(study)).items()
    settings = model_settings(study).changed({s: v for s, v in shown if isinstance(s, Number)})
    for kind in (S.CATEGORICAL, S.NUMERIC):
        settings = settings.changed({kind: tuple(n for n in settings.names(kind) if n in columns)})
    return {each: settings[each] for each in study.page.pinnable if each is not S.EDITED}


def have_other_files(pinned: AnyStudy, current: AnyStudy) -> bool:
    """Whether they are trained models from different files."""
    return len({each.trained.file.key for each in (pinned, current) if each.trained}) > 1


def have_same_rows(pinned: AnyStudy, current: AnyStudy) -> bool:
    """Whether both predict the same classes for the same cases, held out in the same way."""
    one, other = pinned.data, current.data
    if model_settings(pinned)[S.EDITS] != model_settings(current)[S.EDITS]:
        edited = [*one.edited_rows, *other.edited_rows]
        if np.isin(_scored_rows(other)[0], edited).any():
            return False
    facts = zip(_scored_rows(one), _scored_rows(other), strict=True)
    return set(one.classes) == set(other.classes) and all(np.array_equal(*each) for each in facts)


def _scored_rows(data: Observations) -> list[Array]:
    """The numbers of the rows that are predicted; and their classes, counts and folds, if any."""
    if not isinstance(data, Dataset):
        return [data.row_numbers]
    rows = data.rows_of(data.held_out)
    by_name = np.argsort(np.argsort(data.classes))  # two files can order the classes differently
    facts = (data.row_numbers[rows.places], by_name[rows.y], rows.counts, rows.folds)
    return [np.empty(0) if each is None else each for each in facts]


def pinned_predictions(pinned: AnyStudy, model: Model, current: AnyStudy) -> Predictions:
    """The pinned model's predictions, with the classes in the current model's order."""
    found = predictions_by(pinned.data, model, pinned.threshold)
    order = [pinned.data.classes.index(name) for name in current.data.classes]
    if order == sorted(order):
        return found
    threshold = 1 - found.threshold if len(order) == 2 else found.threshold
    return replace(
        found, key=f"{found.key} {order}", logs=found.logs[:, order], threshold=threshold
    )


def changed_cases(pinned: Predictions, current: Predictions) -> tuple[int, int]:
    """How many cases get another class, and out of how many."""
    changed = np.flatnonzero(pinned.classes != current.classes)
    some = cases_in(changed, counts_at(current.counts, changed))
    return some, cases_in(current.places, current.counts)
