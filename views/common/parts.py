"""A tab that has several parts, of which one is open."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from analysis.settings.kinds import Choice, Setting
from analysis.study import Study
from text.message import Message
from views.blocks import Block
from views.controls import Control, all_usual, usual
from views.declaring import nothing


@dataclass(frozen=True)
class Part:
    view: Callable[[Study], list[Block]]
    controls: Callable[[Study], Iterable[Control]]
    warnings: Callable[[Study], Iterable[Message]] = nothing


@dataclass(frozen=True)
class Parts:
    setting: Choice
    parts: Mapping[str, Part]  # by the setting's values

    def _open(self, study: Study) -> Part:
        return self.parts[study.settings[self.setting]]

    def view(self, study: Study) -> list[Block]:
        return self._open(study).view(study)

    def controls(self, study: Study) -> Iterator[Control]:
        yield usual(study.settings, self.setting)
        yield from self._open(study).controls(study)

    def warnings(self, study: Study) -> Iterable[Message]:
        return self._open(study).warnings(study)


def controls_of(*settings: Setting[Any]) -> Callable[[Study], list[Control]]:
    return lambda study: all_usual(study.settings, settings)
