"""How an exported script counts cases. From here on, each row of `X` has its `counts`."""

from collections.abc import Iterator

import numpy as np

from analysis import settings as S
from analysis.study import Study
from data.repeats import first_occurrences
from sharing.script_cells import number_expression


def trial_lines(study: Study) -> Iterator[str]:
    """In place of the lines that find each row's class."""
    yield f"\nCLASSES = {list(study.whole.classes)!r}"
    yield f"y = {_numbers(study, study.whole.target)}  # the events, for now"


def keeping_lines(study: Study) -> Iterator[str]:
    """They narrow `kept` to the rows that have cases."""
    if study.settings[S.DROP_REPEATS]:
        repeats = np.flatnonzero(~first_occurrences(study.table)).tolist()
        yield "# These rows repeat an earlier one in every column, also in those not read here."
        yield f"kept &= ~np.isin(np.arange(len(kept)), {repeats})"
    if (trials := study.settings[S.TRIALS]) is not None:
        yield f"trials = {_numbers(study, trials)}"
        yield "kept &= trials > 0"
    if (count := study.settings[S.COUNT]) is not None:
        yield f"counts = {_numbers(study, count)}"
        yield "kept &= counts > 0"


def counting_lines(study: Study) -> Iterator[str]:
    has_count = study.settings[S.COUNT] is not None
    if has_count:
        yield "counts = counts[kept].to_numpy(int, copy=True)"
    if study.settings[S.TRIALS] is not None:
        yield "\n# One row for the failures and one for the events, each with its count."
        yield "cases = np.column_stack([trials[kept].to_numpy(int) - y, y])"
        if has_count:
            yield "cases *= counts[:, None]"
        yield "rows, y = np.nonzero(cases)"
        yield "X, counts = X[rows], cases[rows, y]"


def leaving_lines(study: Study) -> Iterator[str]:
    """After the split, so that the other rows keep their side of it."""
    if not (numbers := study.settings.names(S.WITHOUT_ROWS)):
        return
    counted, split = study.whole.counts is not None, len(study.whole.test) > 0
    yield "\n# Rows that are left out, by their number in the file."
    yield f"stays = ~np.isin(np.flatnonzero(kept) + 1, {sorted(map(int, numbers))})"
    if study.settings[S.TRIALS] is not None:
        yield "stays = stays[rows]"
    if counted and split:
        yield "stays = np.append(stays, stays[copied])"
    yield "X, y, places = X[stays], y[stays], np.cumsum(stays) - 1"
    yield "train = places[train[stays[train]]]"
    if split:
        yield "test = places[test[stays[test]]]"
    if counted:
        yield "counts = counts[stays]"


def _numbers(study: Study, name: str) -> str:
    return number_expression(study.table.column(name))
