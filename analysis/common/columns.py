"""What the file's columns are, and what became of each."""

from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.settings.kinds import Settings
from analysis.study import choices_of
from data.column import Kind
from data.preparing import default_features, kinds
from data.table import Table
from text.lists import joined
from text.numbers import number, percent
from text.table import TextTable

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60


@dataclass(frozen=True)
class Profile:
    missing: int
    mean: float | None
    bars: tuple[int, ...]  # a histogram, or the counts of the commonest levels
    description: str


@dataclass(frozen=True)
class Role:
    name: str
    kind: Kind
    used: bool
    is_target: bool
    why: str


def roles(table: Table, settings: Settings) -> list[Role]:
    choices = choices_of(settings)
    target = table.column(choices.target).name if choices.target else ""
    features = default_features(table, target) if choices.features is None else choices.features
    used = {table.column(name).name for name in features}
    found = []
    for name, kind in kinds(table, choices).items():
        reason = table.columns[name].left_out
        if name == target:
            why = "The target."
        elif name in used:
            why = f"Used, although {reason}." if reason else "Used."
        else:
            why = f"Left out because {reason}." if reason else "Not chosen."
        found.append(Role(name, kind, name in used, name == target, why))
    return found


@cached
def profile(table: Table, name: str, kind: Kind) -> Profile:
    column = table.columns[name]
    if kind == "number":
        values = column.numbers.values
        present = values[~np.isnan(values)]
        if not len(present):
            return Profile(len(values), None, (), "no values")
        low, high, mean = float(present.min()), float(present.max()), float(present.mean())
        bins = np.minimum((present - low) / (high - low or 1) * 16, 15).astype(np.intp)
        description = f"{number(low)} to {number(high)}, mean {number(mean)}"
        return Profile(
            len(values) - len(present),
            mean,
            tuple(np.bincount(bins, minlength=16).tolist()),
            description,
        )
    if kind != "category":
        return Profile(column.missing, None, (), f"{column.distinct:,} different values")
    labels = column.labels
    counts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
    order = np.argsort(-counts, kind="stable")
    shares = [f"{labels.names[k]} {percent(counts[k] / counts.sum(), 0)}" for k in order[:3]]
    shares += [f"{len(order) - 3:,} more"] * (len(order) > 3)
    return Profile(
        int((labels.codes < 0).sum()),
        None,
        tuple(counts[order[:16]].tolist()),
        joined(shares) if shares else "no values",
    )


def column_table(table: Table, settings: Settings) -> TextTable:
    found = [(role, profile(table, role.name, role.kind)) for role in roles(table, settings)]
    return TextTable(
        ["Column", "Kind", "Blanks", "Distribution", "Values", "Use"],
        [[r.name, r.kind, p.missing, p.bars, p.description, r.why] for r, p in found],
    )


def preview(table: Table) -> TextTable:
    """The first cells, as the file writes them."""
    columns = list(table.columns.values())[:PREVIEW_COLUMNS]
    cells = zip(*(column.text[:PREVIEW_ROWS].to_pylist() for column in columns), strict=True)
    return TextTable(
        ["Row", *(column.name for column in columns)],
        [[index, *row] for index, row in enumerate(cells, start=1)],
    )


def reading_summary(table: Table) -> str:
    dialect = table.dialect
    if table.placement is None:
        return "This data came with a link, already read."
    source = (
        f"sheet “{dialect.sheet}”"
        if dialect.sheet
        else f"{dialect.encoding} text, {dialect.separator}-separated"
    )
    header = f"the header in row {dialect.header_row}" if dialect.header_row else "no header"
    return (
        f"Read as {source}, with a decimal {dialect.decimal} and {header}: {table.rows:,} rows and"
        f" {len(table.columns):,} columns."
    )
