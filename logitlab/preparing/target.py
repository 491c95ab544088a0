"""Reading the target's classes: as they are, cut in two, or with some combined."""

import numpy as np

from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.preparing.choices import Choices
from logitlab.reading.column import Column
from logitlab.reading.labels import Labels, place_of_label
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say


class ContinuousTargetError(DataError):
    def __init__(self, column: Column, cut: float) -> None:
        self.cut = cut
        super().__init__(
            say(
                "{column} is a measurement with {distinct:,} different values, but these models"
                " predict classes; choose another outcome, or cut it into two classes at a value"
                " such as {cut:.10g}.",
                column=quoted(column.name),
                distinct=column.distinct,
                cut=cut,
            )
        )


def suggested_cut(column: Column) -> float | None:
    """The median, or the next value if nothing lies below that; None if the values are equal."""
    values = column.numbers.values[~np.isnan(column.numbers.values)]
    if not len(values) or values.min() == values.max():
        return None
    cut = max(float(np.median(values)), float(values[values > values.min()].min()))
    short = float(f"{cut:.10g}")
    return short if np.array_equal(values >= short, values >= cut) else cut


def is_continuous(column: Column) -> bool:
    if column.kind != "number" or column.distinct <= 10:
        return False
    values = column.numbers.values
    fractional = bool(np.nanmax(np.abs(values - np.round(values)), initial=0))
    too_many = column.distinct > min(max(50, sizes.CLASSES.value), len(values) / 3)
    return fractional or too_many


def read_classes(column: Column, choices: Choices) -> Labels:
    labels = _own_classes(column) if choices.cut is None else _cut_in_two(column, choices.cut)
    labels = labels.sorted() if choices.sorted_classes else labels
    return _taken_together(labels, choices.together, column.name)


def _own_classes(column: Column) -> Labels:
    if is_continuous(column) and (cut := suggested_cut(column)) is not None:
        raise ContinuousTargetError(column, cut)

    def too_many(limit: int) -> Message:
        return say(
            "The outcome {target} has more than the limit of {limit:,} classes; choose a column"
            " with fewer.",
            target=quoted(column.name),
            limit=limit,
        )

    # Variant spellings merge, but not twenty to one; this saves labelling a million names.
    sizes.CLASSES.check(column.distinct / 20, too_many)
    sizes.CLASSES.check(len(column.labels.names), too_many)
    return column.labels


def _cut_in_two(column: Column, cut: float) -> Labels:
    values = column.numbers.values
    codes = np.where(np.isnan(values), -1, values >= cut).astype(np.int32)
    if not ((codes == 0).any() and (codes == 1).any()):
        raise DataError(
            say(
                "Cutting {target} at {cut:.10g} leaves a single class; choose another cut-off.",
                target=quoted(column.name),
                cut=cut,
            )
        )
    return Labels(codes=codes, names=cut_names(cut), notes=column.numbers.notes)


def cut_names(cut: float) -> tuple[str, str]:
    return f"< {cut:.10g}", f"≥ {cut:.10g}"


def _taken_together(labels: Labels, together: tuple[str, ...], target: str) -> Labels:
    """The labels with those in `together` as one class, which is last and so positive."""
    joint = sorted({place_of_label(labels.names, name, target) for name in together})
    if len(joint) < 2:
        return labels
    apart = [place for place in range(len(labels.names)) if place not in joint]
    if not apart:
        raise DataError(
            say(
                "Combining every class of {target} leaves a single class; leave one out.",
                target=quoted(target),
            )
        )
    members, others = [labels.names[k] for k in joint], [labels.names[k] for k in apart]
    name = " / ".join(each for each in labels.sorted().names if each in members)
    while name in others:
        name = f"({name})"
    code_of = np.full(len(labels.names) + 1, len(apart), dtype=np.int32)
    code_of[apart], code_of[-1] = np.arange(len(apart)), -1
    note = say(
        "{target}: {members} are combined into one class.",
        target=quoted(target),
        members=listed(members, 12),
    )
    return Labels(
        codes=code_of[labels.codes],
        names=(*others, name),
        notes=(*labels.notes, note),
    )
