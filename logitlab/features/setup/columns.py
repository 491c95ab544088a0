"""What the file's columns are, and what became of each."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import choices_of, usual_features
from logitlab.limits.cache import cached
from logitlab.preparing.choices import kinds
from logitlab.preparing.roles import left_out_reasons
from logitlab.reading.column import Kind, LeftOut
from logitlab.reading.labels import Labels
from logitlab.reading.table import Table

BARS, MOST_NAMED = 16, 3


@dataclass(frozen=True, kw_only=True)
class Profile:
    missing: int
    distinct: int = 0  # not of a number
    bars: tuple[int, ...] = ()  # a histogram, or the counts of the commonest levels
    mean: float | None = None  # not of dates
    unit: str = ""
    extent: tuple[float, float] | None = None
    commonest: tuple[tuple[str, float], ...] = ()  # levels, with their shares


@dataclass(frozen=True, kw_only=True)
class Role:
    name: str
    kind: Kind
    used: bool
    job: str | None  # "target", "count", "weights", "group" or "time"
    left_out: LeftOut | None  # why it is not a feature by default


def roles(table: Table, settings: Settings) -> list[Role]:
    choices = choices_of(settings)
    target = table.column(choices.target).name if choices.target else ""
    reasons = {name: column.left_out for name, column in table.columns.items()}
    features = choices.features
    if target:
        reasons, features = _reasons(table, choices), features or usual_features(table, settings)
    used = {table.column(name).name for name in features or ()}
    jobs = {
        table.column(name).name: job
        for job, name in (
            ("time", choices.time_column),
            ("group", choices.group_column),
            ("weights", choices.weights),
            ("count", choices.count),
            ("count", choices.trials),
            ("target", target),
        )
        if name
    }
    return [
        Role(
            name=name, kind=kind, used=name in used, job=jobs.get(name), left_out=reasons.get(name)
        )
        for name, kind in kinds(table, choices).items()
    ]


_reasons = cached(left_out_reasons)


@cached
def profile(table: Table, name: str, kind: Kind) -> Profile:
    column = table.columns[name]
    if kind == "number":
        return replace(_number_profile(column.numbers.values), unit=column.numbers.unit)
    if kind == "date" and column.dates.is_readable and column.dates.order:
        return replace(_number_profile(column.dates.days), mean=None)
    if kind == "category":
        return _level_profile(column.labels)
    return Profile(missing=column.missing, distinct=column.distinct)


def _number_profile(values: Floats) -> Profile:
    present = values[~np.isnan(values)]
    if not len(present):
        return Profile(missing=len(values))
    low, high = float(present.min()), float(present.max())
    bins = np.minimum((present - low) / (high - low or 1) * BARS, BARS - 1).astype(np.intp)
    return Profile(
        missing=len(values) - len(present),
        bars=tuple(np.bincount(bins, minlength=BARS).tolist()),
        mean=float(present.mean()),
        extent=(low, high),
    )


def _level_profile(labels: Labels) -> Profile:
    rows = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
    order = np.argsort(-rows, kind="stable")
    drawn, named = order[:BARS], order[:MOST_NAMED]
    if labels.keys != labels.spelt.keys:  # they have an order of their own, as months do
        drawn, named = np.sort(drawn), np.sort(named)
    return Profile(
        missing=int((labels.codes < 0).sum()),
        distinct=len(order),
        bars=tuple(rows[drawn].tolist()),
        commonest=tuple((labels.names[k], rows[k] / rows.sum()) for k in named),
    )
