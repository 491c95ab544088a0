"""The open tab's blocks, in the two parts that the controls stand between on a phone."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

from views.blocks import Block, Charts, PickTable, Words, charts_in
from views.markup import html_of
from views.pages import warnings_of
from views.presenting import arithmetic_in, picture_in
from visit.scene import Scene

Parts = dict[str, list[Block]]


def subject_of(scene: Scene) -> Any:
    """What the page's tabs are about; None if the data did not get that far."""
    if scene.table is None:
        return None
    return scene.page.subject(scene.table, scene.settings, scene.study)


def parts_of(scene: Scene) -> Parts:
    """The picture is the first charts with the verdict above them. Warnings follow it."""
    name = scene.settings[scene.page.tab]
    warnings = warnings_of(scene.study, name) if scene.study else []
    blocks = scene.page.tabs[name].view(subject_of(scene))
    end = next((place + 1 for place, block in enumerate(blocks) if charts_in([block])), len(blocks))
    cautions = [Words(each, "warning") for each in warnings]
    return {"picture": blocks[:end], "rest": [*cautions, *blocks[end:]]}


def presented_parts_of(scene: Scene) -> Parts:
    parts = parts_of(scene)
    return {"picture": picture_in(parts["picture"]), "rest": arithmetic_in(parts["rest"])}


@dataclass(frozen=True)
class Shown:
    """A part as the browser gets it, and what answers a click on it."""

    html: str
    charts: list[Charts]  # without their figures
    tables: list[PickTable]


def shown(scene: Scene, parts: Parts) -> dict[str, Shown]:
    return {
        name: Shown(
            html_of(blocks, revision_of(scene)),
            [replace(each, figures=[], offline=None) for each in charts_in(blocks)],
            [each for each in blocks if isinstance(each, PickTable)],
        )
        for name, blocks in parts.items()
    }


def revision_of(scene: Scene) -> str:
    """Charts keep their zoom for as long as this stays the same."""
    key = scene.study.whole.key if scene.study else ""
    return hashlib.sha256(key.encode()).hexdigest()[:8]
