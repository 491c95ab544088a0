"""Rows that stand for several cases, and rows that repeat."""

from collections.abc import Iterator

from analysis.settings.kinds import Settings
from data.table import Table
from views.controls import Control
from views.offers.offer import Offer


def counting_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    yield from ()


def counting_controls(table: Table, settings: Settings) -> Iterator[Control]:
    yield from ()
