"""The Data page's Columns tab, where each column gets its role; and its plain form for reports.

It needs only a table, so it works when no model can be fitted.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from logitlab.errors import DataError
from logitlab.features.boosting.training import TreeOptions, tree_rows
from logitlab.features.linear.design_matrix import LinearOptions, design_for
from logitlab.features.setup.codes_view import category_offers, missing_offers
from logitlab.features.setup.columns import (
    Breakdown,
    Outcomes,
    Profile,
    Role,
    breakdown,
    default_predictors,
    profile,
    roles,
)
from logitlab.features.setup.labels_view import label_controls
from logitlab.features.setup.notes_view import notes_for
from logitlab.features.setup.offers_view import offers_for, study_offers
from logitlab.features.setup.roles_view import KINDS, ROLES, offered_kinds, offered_roles
from logitlab.features.setup.rows_view import row_controls
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, ColumnRow, ColumnTable, StackedBar, Words
from logitlab.kit.charts.theme import class_colour
from logitlab.kit.controls import Caption, Control, Fold, Line, Offer
from logitlab.kit.menus import reference_menu
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.pooling import grouping_of
from logitlab.preparing.shaping import source_of
from logitlab.reading.column import LeftOut
from logitlab.reading.table import Table
from logitlab.text.lists import column_named_in, joined
from logitlab.text.message import NOTHING, Message, Phrase, say, verbatim
from logitlab.text.numbers import percent
from logitlab.text.table import Cell, TextTable

MOST_REFERENCES, MOST_REFERENCE_LEVELS = 100, 1000
REASONS: dict[LeftOut | None, Message] = {
    LeftOut.EMPTY: say("Empty"),
    LeftOut.DATES: say("Dates or times"),
    LeftOut.FREE_TEXT: say("Free text"),
    LeftOut.ALL_DIFFERENT: say("Nearly all values differ"),
    LeftOut.MIXED_UNITS: say("Mixed units"),
    LeftOut.CONSTANT: say("Only one value"),
    LeftOut.CONSTANT_OR_BLANK: say("Only one value"),
    LeftOut.IDENTIFIER_NAME: say("An identifier"),
    LeftOut.RUNNING_COUNT: say("A row number"),
    LeftOut.WEIGHTS: say("Sampling weights"),
    LeftOut.RESTATES_TARGET: say("Restates the outcome"),
    LeftOut.ONE_CLASS_ONLY: say("Gives the outcome away"),
}


@dataclass(frozen=True)
class Inspection:
    """What the Data page's tabs are about. There is no study if the settings do not allow one."""

    table: Table
    settings: Settings
    study: Study | None


def columns(shown: Inspection) -> list[Block]:
    table, settings, data = shown.table, shown.settings, shown.study and shown.study.whole
    notes, offers = defaultdict(list), offers_by_column(shown)
    for note in _notes(shown.study) if shown.study else table.notes:
        name = column_named_in(note)
        notes[name if name in table.columns else None].append(note)
    usual, outcomes = set(default_predictors(table, settings)), data and Outcomes.of(table, data)

    def row(role: Role) -> ColumnRow:
        column, found = table.columns[role.name], profile(table, role.name, role.kind)
        parts = outcomes and breakdown(table, role.name, role.kind, outcomes)
        return ColumnRow(
            name=role.name,
            values=_values(found),
            is_predictor=role.used,
            can_predict=role.can_predict,
            is_default=role.name in usual,
            role=role.shown,
            roles=offered_roles(column),
            kind=role.kind,
            kinds=offered_kinds(column),
            missing=found.missing,
            missing_share=percent(found.missing / table.rows, 0),
            bars=list(_bars(parts, found, data)) if parts and data else [],
            histogram=() if data else found.bars,
            reason=_reason(role),
            notes=notes[role.name],
            offers=offers.get(role.name, []),
        )

    block = ColumnTable(
        file=hashlib.sha256(source_of(table).key.encode()).hexdigest()[:8],
        rows=list(map(row, roles(table, settings))),
        legend=_legend(data) if data else [],
        offers=offers.get("", []),
    )
    # Notes on the model's terms come and go with each tick, and above the table would move it.
    of_file = data.notes if data else table.notes
    above = [Words(note, "item") for note in notes[None] if note in of_file]
    below = [Words(note, "item") for note in notes[None] if note not in of_file]
    blocks: list[Block] = [*above, block, *below]
    if data and (data.weights_of(data.train) is not None or len(data.y) != table.rows):
        remark = say(
            "The pictures show the rows in use, with any counts and weights. The rest takes each"
            " row once."
        )
        blocks.append(Words(remark, "small"))
    return blocks


def _notes(study: Study) -> list[Message]:
    """What is done to the data on its way to either kind of model."""
    try:
        linear = design_for(study.data, LinearOptions())
        trees = tree_rows(study.data, TreeOptions.of(study.settings).validation_fraction)
        return notes_for(study, [linear.schema, trees.schema])
    except DataError as error:
        return [*study.data.notes, error.message]


def offers_by_column(shown: Inspection) -> dict[str, list[Offer]]:
    """Every offer, under the column that it is about, or under "" if it is about no single one."""
    table, settings = shown.table, shown.settings
    found = defaultdict[str, list[Offer]](list)
    if not settings[S.TARGET]:
        return {}
    for offer in study_offers(shown.study) if shown.study else offers_for(table, settings):
        if not offer.changes.keys() & {S.MISSING_CODES, S.CATEGORICAL}:
            found[column_named_in(offer.finding) or ""].append(offer)
    # Those two kinds of offer cover all their columns at once, so they are made again for each.
    unassigned = settings.changed(dict.fromkeys((S.TARGET, S.COUNT, S.TRIALS, S.WEIGHTS)))
    for role in roles(table, settings):
        alone = unassigned.changed({S.FEATURES: (role.name,)})
        if role.used or not role.can_predict:
            found[role.name] += missing_offers(table, alone)
        if role.used:
            found[role.name] += category_offers(table, alone)
    return found


def _legend(data: Dataset) -> list[tuple[Message, str]]:
    """Each class with its number of cases and its share, and its colour."""
    rows = data.rows(np.arange(len(data.y)))
    shares = rows.class_weights(len(data.classes)) / rows.total_weight
    sizes = zip(data.titles, data.class_cases(rows.places), shares, data.class_numbers, strict=True)
    entry = partial(verbatim, "{name}: {cases:,} ({share})")
    return [
        (entry(name=name, cases=cases, share=percent(share, 0)), class_colour(k))
        for name, cases, share, k in sizes
    ]


def _bars(parts: Breakdown, found: Profile, data: Dataset) -> Iterator[StackedBar]:
    ranges = (" – ".join(dict.fromkeys(found.written(*ends))) for ends in parts.ranges)
    labels: list[Phrase] = [*parts.categories, *ranges, say("other categories"), say("missing")]
    for label, cases, weights in zip(labels, parts.cases.tolist(), parts.weights, strict=True):
        if not cases:
            continue
        shares = (weights / weights.sum()).tolist()
        named = data.positive if len(shares) == 2 else int(weights.argmax())
        title = verbatim(
            "{part} (n = {cases:,})\n{name}: {share}",
            part=label,
            cases=cases,
            name=data.titles[named],
            share=percent(shares[named], 0),
        )
        yield StackedBar(title, cases, shares, is_missing=label is labels[-1])


def _values(found: Profile) -> Message:
    if found.extent and found.mean is None:
        low, high = found.written(*found.extent)
        return say("{low} to {high}", low=low, high=high)
    if found.extent and found.mean is not None:
        low, high, mean = found.written(*found.extent, found.mean)
        return say("{low} to {high}, mean {mean}", low=low, high=high, mean=mean)
    if found.commonest:
        shares: list[Phrase] = [f"{name} {percent(share, 0)}" for name, share in found.commonest]
        if others := found.distinct - len(shares):
            shares.append(say("{count:,} more", count=others))
        return joined(shares)
    if found.distinct:
        return say("{count:,} different values", count=found.distinct)
    return say("no values")


def _reason(role: Role) -> Message:
    """Why the column is left out by default, in a few words, if it is left out."""
    return REASONS.get(role.left_out, NOTHING) if role.shown == "left out" else NOTHING


def plain_column_table(table: Table, settings: Settings) -> TextTable:
    rows: list[list[Cell]] = []
    for role in roles(table, settings):
        found, use = profile(table, role.name, role.kind), ROLES[role.shown]
        if detail := ROLES["predictor"] if role.special and role.used else _reason(role):
            use = verbatim("{role} ({detail})", role=use, detail=detail)
        rows.append([role.name, use, KINDS[role.kind], found.missing, found.bars, _values(found)])
    header = [say("Column"), say("Role"), say("Kind"), say("Missing"), say("Distribution")]
    return TextTable([*header, say("Values")], rows)


def column_actions(shown: Inspection) -> Iterator[Control]:
    """The controls above the table."""
    yield from row_controls(shown.table, shown.settings)
    yield from label_controls(shown.table, shown.settings)
    if study := shown.study:
        yield Fold(
            key="references",
            label=say("Reference categories"),
            help=say("Odds ratios compare each category, or class, with its reference."),
            content=lambda: [Line(list(_references(study)))],
        )


def _references(study: Study) -> Iterator[Control]:
    data = study.whole
    yield Caption(say("Odds ratios compare each category, or class, with its reference."))
    if len(data.classes) > 2:
        yield reference_menu(study, data.target, data.classes, data.reference)
    places = [j for j, f in enumerate(data.features) if 0 < len(f.levels) <= MOST_REFERENCE_LEVELS]
    counts = data.counts_of(data.train)
    for place in places[:MOST_REFERENCES]:
        feature, column = data.features[place], data.values[data.train, place]
        menu = reference_menu(study, feature.name, feature.levels, feature.reference)
        # The first level is not the reference if it is pooled, or has no training row.
        groups = grouping_of(feature, column, counts, keeps_blanks=False)[0].names
        yield replace(menu, placeholder=verbatim("{level}", level=next(iter(groups), "")))
