"""What the app asks of the feature that shows trained models."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Offer
from logitlab.kit.files import File
from logitlab.kit.page import Need, Page
from logitlab.kit.setting_types import Settings, SomeSettings
from logitlab.kit.study import AnyStudy, Study
from logitlab.reading.table import Table
from logitlab.text.message import Message

# Whether a model was trained on the given rows. With "part", some of them could have trained it.
RowMatch = Literal["training", "part", "other"]


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainedPage(Page[Any], ABC):
    """The page of a trained model. It replaces the page of the same name while one is loaded."""

    of_one_model: SomeSettings  # forgotten when another model is uploaded

    @abstractmethod
    def recognises(self, content: bytes) -> bool:
        """Whether an upload looks like a model, and not a table."""

    @abstractmethod
    def check(self, model: File) -> None:
        """Raises DataError if the file cannot be read as a model."""

    @abstractmethod
    def read_table(self, model: File, file: File, settings: Settings) -> Table:
        """Reads rows for the model. Its columns' names settle what a row or two leave open."""

    @abstractmethod
    def open(self, model: File, name: str, table: Table | None, settings: Settings) -> AnyStudy:
        """The model's study on the table called `name`, if there is one. No target is guessed."""

    @abstractmethod
    def data_controls(self, table: Table, settings: Settings, study: AnyStudy) -> Iterable[Control]:
        """The controls that match the model to a table, for the data panel."""

    @abstractmethod
    def offers(self, study: AnyStudy) -> list[Offer]: ...

    @abstractmethod
    def facts(self, study: AnyStudy) -> tuple[dict[str, Any], list[Message]]:
        """The model's part of the JSON, and notes on it."""

    @abstractmethod
    def description(self, study: AnyStudy) -> tuple[Message, Message]:
        """What the model is, and what more data would add."""

    @abstractmethod
    def provenance(self, study: Study) -> tuple[RowMatch, Message]:
        """Whether the model learnt from these rows, and a sentence that says so."""

    @cached_property
    def pinnable(self) -> SomeSettings:
        """The settings that say how a model's file is used, and matched to the data."""
        return *self.model_settings, S.CLASS_ORDER, S.FEATURES

    def pinned_study(self, study: AnyStudy, settings: Settings) -> AnyStudy:
        assert study.pinned_file
        table = study.table if study.data.has_rows else None
        return self.open(study.pinned_file, study.name, table, settings)

    def limited_to(self, given: Need) -> "TrainedPage":
        """The page with only the tabs that need no more than is given. A lone tab has no group."""
        met = get_args(Need)[: get_args(Need).index(given) + 1]
        tabs = {name: tab for name, tab in self.tabs.items() if tab.needs in met}
        return replace(self, tabs=tabs)
