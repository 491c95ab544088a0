"""For lessons that give a category one coefficient: which level that is."""

from collections.abc import Iterator

from logitlab.features.linear.settings import LEVELS
from logitlab.kit.controls import Bound, Control, Menu
from logitlab.kit.study import Study
from logitlab.preparing.schema import Schema
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say


def level_notes(schema: Schema) -> list[Message]:
    """What became of each category that was given a single coefficient."""
    return [
        say(
            "{name} is 1 for that level and 0 for any other, so the other levels are not told"
            " apart.",
            name=quoted(term.name),
        )
        for term in schema.terms
        if term.group is not None and len(schema.groupings[term.feature].names) > 2
    ]


def level_menus(study: Study, schema: Schema) -> Iterator[Control]:
    """For each category that a lesson gives one coefficient: the level that it is for."""
    for term in schema.terms:
        if term.group is not None and len(schema.groupings[term.feature].names) > 2:
            yield _level_menu(study, schema, term.feature, term.group)


def _level_menu(study: Study, schema: Schema, feature: int, current: int) -> Menu:
    column, levels = schema.features[feature].name, schema.groupings[feature].names
    names = [term.name for term in schema.indicators(feature)]
    others = [name for name in study.settings.names(LEVELS) if name not in names]
    bound = Bound(
        key=f"level-{column}",
        label=say("Level of {column}", column=column),
        help=say("This level is set against all the others."),
        value=levels[current],
        changes=lambda level: {LEVELS: (*others, names[levels.index(level)])},
    )
    return Menu(bound, levels)
