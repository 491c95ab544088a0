"""Every offer for a table, the weightiest first."""

import shlex
from collections.abc import Iterator

from analysis import settings as S
from analysis.sampling import with_found_columns
from analysis.settings.kinds import Changes, Flag, Names, Settings
from analysis.study import usual_features
from data.table import Table
from text.message import Message, say, sentences
from views.offers.coding import category_offers, missing_offers
from views.offers.counting import counting_offers
from views.offers.offer import Offer
from views.offers.sampling import group_offers, time_offers, weights_offers
from views.offers.target import constant_target_offers, cut_offers

SOURCES = (
    constant_target_offers,
    counting_offers,
    weights_offers,
    missing_offers,
    cut_offers,
    category_offers,
    group_offers,
    time_offers,
)


def offers_for(table: Table, settings: Settings) -> list[Offer]:
    """`settings` name the target. Each source gets it, and the features, spelt as in the table."""
    settings = settings.changed({S.TARGET: table.column(settings[S.TARGET] or "").name})
    settings = with_found_columns(table, settings)
    features = settings[S.FEATURES] or usual_features(table, settings)
    spelt_out = settings.changed({S.FEATURES: tuple(table.column(name).name for name in features)})
    return [offer for source in SOURCES for offer in source(table, spelt_out)]


def with_flags(offer: Offer) -> Message:
    """For a report, which has no button."""
    if not offer.changes:
        return offer.finding
    flags = shlex.join(_flags(offer.changes))
    return sentences(
        offer.finding,
        say("{action}: add {flags} to the command.", action=offer.label, flags=flags),
    )


def _flags(changes: Changes) -> Iterator[str]:
    for setting, value in changes.items():
        name = setting.key.replace("_", "-")
        if isinstance(setting, Flag):
            yield f"--{name}" if value else f"--no-{name}"
        elif isinstance(setting, Names) and value:
            yield from (f"--{name}", *value)
        elif value not in (None, ()):
            yield from (f"--{name}", *setting.format(value))
