"""What differs between a pinned model's study and the current one: settings, rows, decisions."""

from typing import Any

import numpy as np

from core.arrays import Array
from core.weighted_statistics import cases_in, counts_at
from logitlab.features.compare.differences import Predictions
from logitlab.kit import settings as S
from logitlab.kit.controls import shown_values
from logitlab.kit.pin import model_settings
from logitlab.kit.setting_types import Number, Setting
from logitlab.kit.study import Study


def changed_settings(pinned: Study, current: Study) -> dict[Setting[Any], tuple[Any, Any]]:
    """Each setting that differs, with its pinned and current values. Lists are compared as sets."""
    shared = {current.target, *pinned.columns_as_features} & {
        current.target,
        *current.columns_as_features,
    }
    before, after = _values_in_force(pinned, shared), _values_in_force(current, shared)
    return {
        each: (before[each], now)
        for each, now in after.items()
        if (set(before[each]) != set(now) if isinstance(now, tuple) else before[each] != now)
    }


def _values_in_force(study: Study, columns: set[str]) -> dict[Setting[Any], Any]:
    """The pinnable values: numbers as their sliders show them, and the kinds of these columns."""
    shown = shown_values(study.page.sliders(study)).items()
    settings = model_settings(study).changed({s: v for s, v in shown if isinstance(s, Number)})
    for kind in (S.CATEGORICAL, S.NUMERIC):
        settings = settings.changed(
            {kind: tuple(filter(columns.__contains__, settings.names(kind)))}
        )
    return {each: settings[each] for each in study.page.pinnable if each is not S.EDITED}


def have_same_rows(pinned: Study, current: Study) -> bool:
    """Whether both are scored on the same cases, held out in the same way."""
    one, other = pinned.data, current.data
    if (one.held_out, one.classes) != (other.held_out, other.classes):
        return False
    if model_settings(pinned)[S.EDITS] != model_settings(current)[S.EDITS]:
        edited = [*one.edited_rows, *other.edited_rows]
        if np.isin(_held_out(current)[0], edited).any():
            return False
    return all(map(np.array_equal, _held_out(pinned), _held_out(current)))


def _held_out(study: Study) -> list[Array]:
    """The held-out rows' numbers, classes, counts and folds."""
    rows = study.data.rows_of(study.data.held_out)
    facts = (study.data.row_numbers[rows.places], rows.y, rows.counts, rows.folds)
    return [np.empty(0) if each is None else each for each in facts]


def changed_cases(pinned: Predictions, current: Predictions) -> tuple[int, int]:
    """How many cases get another class, and out of how many."""
    changed = np.flatnonzero(pinned.classes != current.classes)
    some = cases_in(changed, counts_at(current.counts, changed))
    return some, cases_in(current.places, current.counts)
