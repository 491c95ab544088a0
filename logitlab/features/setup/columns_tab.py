"""The Data page's Columns tab. It needs only a table, so it works when no model can be fitted."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.cases import tally
from logitlab.errors import DataError
from logitlab.features.boosting.training import TreeOptions, tree_rows
from logitlab.features.linear.design_matrix import LinearOptions, design_for
from logitlab.features.setup.columns import Profile, Role, profile, roles
from logitlab.features.setup.labels_view import label_controls
from logitlab.features.setup.notes_view import notes_for
from logitlab.features.setup.rows_view import row_controls
from logitlab.kit import settings as S
from logitlab.kit.blocks import Beside, Block, Charts, Words
from logitlab.kit.charts.bars import bar_figure
from logitlab.kit.charts.theme import class_colour
from logitlab.kit.controls import Button, Caption, Control, Expander, Line, Several, bind
from logitlab.kit.menus import reference_menu
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import Study
from logitlab.reading.column import LeftOut
from logitlab.reading.table import Table
from logitlab.text.lists import joined, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences
from logitlab.text.numbers import date_text, number, percent, with_unit
from logitlab.text.table import Cell, TextTable

MOST_BUTTONS, MOST_REFERENCES, MOST_REFERENCE_LEVELS = 24, 100, 1000
JOBS = {
    "target": say("The target."),
    "count": say("Counts the cases."),
    "weights": say("Weights the rows."),
    "group": say("Says which rows belong together."),
    "time": say("Puts the rows in time order."),
}
KINDS = {
    "number": say("number"),
    "category": say("category"),
    "date": say("date"),
    "text": say("text"),
}


@dataclass(frozen=True)
class Inspection:
    table: Table
    settings: Settings
    study: Study | None


def columns(shown: Inspection) -> list[Block]:
    table = column_table(shown.table, shown.settings)
    if shown.study is None:
        return [table]
    summary = Beside([_class_balance(shown.study), _notes(shown.study)], (2, 3))
    if shown.study.data.counts is None:
        return [summary, table]
    uncounted = say("This table describes the file as it is written, with each of its rows once.")
    return [summary, table, Words(uncounted, "small")]


def _class_balance(study: Study) -> list[Block]:
    data = study.whole
    colours = [class_colour(number) for number in data.class_numbers]
    rows = tally(data.y, data.counts).tolist()
    bars = bar_figure(
        data.classes, rows, say("Rows"), data.target, title=say("Class balance"), colours=colours
    )
    return [Charts([bars])]


def _notes(study: Study) -> list[Block]:
    """What is done to the data on its way to either kind of model."""
    try:
        linear = design_for(study.data, LinearOptions())
        trees = tree_rows(study.data, TreeOptions.of(study.settings).validation_fraction)
        found = notes_for(study, [linear.schema, trees.schema])
    except DataError as error:
        found = [*study.data.notes, error.message]
    items = [Words(note, "item") for note in found]
    nothing_done = Words(say("Nothing had to be skipped, merged or filled in."))
    return [Words(say("What was done to the data"), "heading"), *(items or [nothing_done])]


def column_table(table: Table, settings: Settings) -> TextTable:
    rows: list[list[Cell]] = []
    for role in roles(table, settings):
        found = profile(table, role.name, role.kind)
        kind, values = KINDS[role.kind], _values(found)
        rows.append([role.name, kind, found.missing, found.bars, values, _use(role)])
    header = [say("Column"), say("Kind"), say("Blanks"), say("Distribution"), say("Values")]
    return TextTable([*header, say("Use")], rows)


def _values(found: Profile) -> Message:
    if found.extent and found.mean is None:
        low, high = map(date_text, found.extent)
        return say("{low} to {high}", low=low, high=high)
    if found.extent:
        low, high, mean = (with_unit(number(v), found.unit) for v in (*found.extent, found.mean))
        return say("{low} to {high}, mean {mean}", low=low, high=high, mean=mean)
    if found.commonest:
        shares: list[Phrase] = [f"{name} {percent(share, 0)}" for name, share in found.commonest]
        if others := found.distinct - len(shares):
            shares.append(say("{count:,} more", count=others))
        return joined(shares)
    if found.distinct:
        return say("{count:,} different values", count=found.distinct)
    return say("no values")


def _use(role: Role) -> Message:
    if role.job:
        return sentences(JOBS[role.job], say("Used.") if role.used else NOTHING)
    if role.left_out in (None, LeftOut.DATE_PART):
        return say("Used.") if role.used else say("Not chosen.")
    choice = say("Used, though it would usually be left out.") if role.used else say("Left out.")
    return sentences(choice, role.left_out.value)


def column_actions(shown: Inspection) -> Iterator[Control]:
    table, settings = shown.table, shown.settings
    yield from row_controls(table, settings)
    yield from label_controls(table, settings)
    unused = [role for role in roles(table, settings) if not (role.used or role.job)]
    for role in unused[:MOST_BUTTONS]:
        features = (*settings.names(S.FEATURES), role.name)
        label = say("Use {column}", column=quoted(role.name))
        yield Button(label, {S.FEATURES: features}, _use(role))
    numbers = {name for name, column in table.columns.items() if column.kind == "number"}
    switches = []
    dates = {name for name, column in table.columns.items() if column.kind == "date"}
    for setting, offered in (
        (S.CATEGORICAL, numbers | dates),
        (S.NUMERIC, table.columns.keys() - numbers),
    ):
        chosen = settings.names(setting)
        options = [name for name in table.columns if name in offered or name in chosen]
        switches.append(Several(bind(setting, chosen), options))
    yield Line(switches)
    if shown.study:
        yield Line([Expander(say("Reference levels"), list(_references(shown.study)))])


def _references(study: Study) -> Iterator[Control]:
    data = study.whole
    yield Caption(say("Odds ratios compare each level, or class, with its reference."))
    if len(data.classes) > 2:
        yield reference_menu(study, data.target, data.classes, data.reference)
    categories = [each for each in data.features if 0 < len(each.levels) <= MOST_REFERENCE_LEVELS]
    for feature in categories[:MOST_REFERENCES]:
        yield reference_menu(study, feature.name, feature.levels, feature.reference)
