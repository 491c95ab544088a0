"""What the app asks of the feature that shows trained models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args

from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Offer
from logitlab.kit.files import File
from logitlab.kit.model import RowMatch
from logitlab.kit.page import Need, Page
from logitlab.kit.setting_types import Settings, SomeSettings
from logitlab.kit.study import AnyStudy, Study
from logitlab.reading.table import Table
from logitlab.text.message import Message


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainedPage(Page[Any]):
    """The page of a trained model. It replaces the page of the same name while one is loaded."""

    of_one_model: SomeSettings  # forgotten when another model is uploaded
    recognises: Callable[[bytes], bool]  # whether an upload looks like a model, and not a table
    check: Callable[[File], object]  # raises DataError if the file cannot be read as a model
    # From a model and a file, the file's rows. Its names settle what a row or two leave open.
    read_table: Callable[[File, File, Settings], Table]
    # From a model and any table with its name, the study. No target is guessed.
    open: Callable[[File, str, Table | None, Settings], AnyStudy]
    # The data panel's controls, which match the model to a table.
    data_controls: Callable[[Table, Settings, AnyStudy], Iterable[Control]]
    offers: Callable[[AnyStudy], list[Offer]]
    # The model's part of the JSON, and notes on it.
    facts: Callable[[AnyStudy], tuple[dict[str, Any], list[Message]]]
    # What the model is, and what more data would add.
    description: Callable[[AnyStudy], tuple[Message, Message]]
    # Whether the model learnt from the study's rows, and a sentence that says so.
    provenance: Callable[[Study], tuple[RowMatch, Message]]

    @cached_property
    def pinnable(self) -> SomeSettings:
        """The settings that say how a model's file is used, and matched to the data."""
        return *self.model_settings, S.CLASS_ORDER, S.FEATURES

    def pinned_study(self, study: AnyStudy, settings: Settings) -> AnyStudy:
        assert study.pinned_file
        table = study.table if study.data.has_rows else None
        return self.open(study.pinned_file, study.name, table, settings)

    def limited_to(self, given: Need) -> "TrainedPage":
        """The page with only the tabs that need no more than is given."""
        met = get_args(Need)[: get_args(Need).index(given) + 1]
        tabs = {name: tab for name, tab in self.tabs.items() if tab.needs in met}
        return replace(self, tabs=tabs)
