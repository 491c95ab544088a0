"""A cost curve for each part of the rows."""

from collections.abc import Mapping

from core.arrays import Floats
from data.parts import PART_NAMES, Part
from figures.theme import ACCENT, INK, MUTED, Trace, line

PART_LOOKS = {
    "training": (MUTED, "solid"),
    "validation": (INK, "dot"),
    "test": (ACCENT, "solid"),
    "folds": (ACCENT, "solid"),
    "latest": (ACCENT, "solid"),
    "all": (ACCENT, "solid"),
}


def part_lines(x: Floats, costs: Mapping[Part, Floats]) -> list[Trace]:
    return [
        line(
            x[: len(cost)],
            cost,
            PART_NAMES[part],
            PART_LOOKS[part][0],
            dash=PART_LOOKS[part][1],
            width=2.5,
        )
        for part, cost in costs.items()
    ]
