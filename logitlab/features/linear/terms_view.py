"""Controls and notes for a linear model's terms: added ones, and a small model's single levels."""

from collections.abc import Iterator
from functools import partial

from logitlab.features.linear.settings import LEVELS
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Words, method_fold
from logitlab.kit.controls import Bound, Control, Fold, Menu, Question, Several, bind
from logitlab.kit.study import Study
from logitlab.preparing.schema import Schema
from logitlab.preparing.terms import Term
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say


def additions_fold(study: Study) -> Fold:
    """The “Add terms” controls: interactions, squares, logs and splines."""
    return Fold(
        key="added_terms",
        label=say("Add terms"),
        help=say("An interaction of two predictors, or the square, log or spline of one."),
        content=partial(_addition_controls, study),
        setting=S.INTERACTIONS,
    )


def _addition_controls(study: Study) -> Iterator[Control]:
    features = [each for each in study.whole.features if each.name not in study.noise_features]
    names = [feature.name for feature in features]
    if pairs := study.settings.names(S.INTERACTIONS):
        yield Several(bind(S.INTERACTIONS, pairs), pairs)
    if len(names) > 1:
        yield Question(
            key="interaction_of",
            label=say("Interaction of"),
            help=S.INTERACTIONS.help,
            options=names,
            then=partial(_interaction_partner_menu, names, pairs),
        )
    if numbers := [feature.name for feature in features if not feature.levels]:
        for each in (S.SQUARES, S.LOGS, S.SPLINES):
            yield Several(bind(each, study.settings.names(each)), numbers)


def _interaction_partner_menu(
    names: list[str], pairs: tuple[str, ...], first: str
) -> Iterator[Control]:
    free = [
        name
        for name in names
        if name != first and f"{first}*{name}" not in pairs and f"{name}*{first}" not in pairs
    ]
    bound = Bound(
        key="interaction_with",
        label=say("With"),
        help=say("Choosing the second predictor adds the interaction."),
        value=None,
        changes=lambda second: {S.INTERACTIONS: (*pairs, f"{first}*{second}")} if second else {},
    )
    yield Menu(bound, free, placeholder=say("Choose a predictor"), may_be_empty=True)


def _single_level_terms(schema: Schema) -> Iterator[tuple[Term, int]]:
    """Each term that stands alone for a category of three or more levels, with its level."""
    for term in schema.terms:
        if term.group is not None and len(schema.groupings[term.feature].names) > 2:
            yield term, term.group


def level_menus(study: Study, schema: Schema) -> Iterator[Control]:
    """A menu for each category of a small model, to choose the level that gets the coefficient."""
    for term, group in _single_level_terms(schema):
        yield _level_menu(study, schema, term.feature, group)


def _level_menu(study: Study, schema: Schema, feature: int, current: int) -> Menu:
    column, levels = schema.features[feature].name, schema.groupings[feature].names
    names = [term.name for term in schema.indicators(feature)]
    others = [name for name in study.settings.names(LEVELS) if name not in names]
    bound = Bound(
        key=f"level-{column}",
        label=say("Category of {column}", column=column),
        help=say("This category is compared with all the others."),
        value=levels[current],
        changes=lambda level: {LEVELS: (*others, names[levels.index(level)])},
    )
    return Menu(bound, levels)


def level_notes(schema: Schema) -> Iterator[Message]:
    for term, _ in _single_level_terms(schema):
        yield say(
            "{name} is 1 for that category and 0 for all the others.",
            name=quoted(term.name),
        )


def small_model_blocks(schema: Schema, *notes: Message) -> list[Block]:
    """A line that names a lesson's small model's terms, and a fold with these and other notes."""
    scope = say("This simplified model uses only {terms}.", terms=listed(schema.names))
    ignored = say("The page's λ and class balancing do not apply to this model.")
    return [Words(scope, "small"), *method_fold(*level_notes(schema), ignored, *notes)]
