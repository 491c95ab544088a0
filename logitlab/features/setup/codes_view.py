"""The offers to read numbers as codes: for missing, or for categories."""

from collections.abc import Iterable, Iterator

from logitlab.features.setup.suspected_problems import suspected_categories, suspected_codes
from logitlab.kit import settings as S
from logitlab.kit.controls import Offer
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import choices_of
from logitlab.reading.table import Table
from logitlab.text import counts
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import say, say_count, with_minus


def code_texts(table: Table, names: Iterable[str]) -> list[str]:
    """The suspected codes of some columns, as values of the setting."""
    found = suspected_codes(table)
    return [f"{name}={code:.12g}" for name in names for code in found.get(name, ())]


def missing_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    used = {settings[S.TARGET], *settings.names(S.FEATURES), *choices_of(settings).reserved}
    found = {name: codes for name, codes in suspected_codes(table).items() if name in used}
    if not found:
        return
    places = (
        say(
            "{codes} in {column} ({rows})",
            codes=joined(with_minus(f"{code:.12g}") for code in codes),
            column=quoted(name),
            rows=counts.rows(sum(codes.values())),
        )
        for name, codes in found.items()
    )
    texts = code_texts(table, found)
    yield Offer(
        key=_key("missing", table, found),
        finding=say_count(
            "{codes} lies well outside the other values, and may be a missing-value code.",
            "{codes} lie well outside the other values, and may be missing-value codes.",
            len(texts),
            codes=joined(places, 4),
        ),
        label=say("Read as missing"),
        changes={S.MISSING_CODES: (*settings.names(S.MISSING_CODES), *texts)},
    )


def category_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    chosen = settings.names(S.CATEGORICAL)
    decided = {table.column(name).name for name in (*chosen, *settings.names(S.NUMERIC))}
    undecided = suspected_categories(table) - decided
    if found := [name for name in settings.names(S.FEATURES) if name in undecided]:
        yield Offer(
            key=_key("categories", table, found),
            finding=say_count(
                "{columns} is read as numeric, but has only a few whole numbers, which may be"
                " category codes.",
                "{columns} are read as numeric, but have only a few whole numbers, which may be"
                " category codes.",
                len(found),
                columns=listed(found),
            ),
            label=say("Read as categories"),
            changes={S.CATEGORICAL: (*chosen, *found)},
        )


def _key(kind: str, table: Table, names: Iterable[str]) -> str:
    """An offer's key, made of the columns' places, which a new name does not change."""
    places = {name: place for place, name in enumerate(table.columns)}
    return f"{kind} {sorted(places[name] for name in names)}"
